import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { scratch } from "../../../../test/support/needs.js";
import { plantedTurns, seeded } from "../../../../test/support/planted.js";
import { DEFAULT_CRITERIA } from "../criteria.js";
import { measure as measureAll, measurementOf } from "../measure.js";
import { transcriptOf } from "../memory.js";
import { Scorer } from "../score/scorer.js";
import { apply } from "./apply.js";
import { BUILT_IN, choose, compressorCatalogue } from "./catalogue.js";
import { chatCompressors } from "./chat.js";
import { commandCompressor } from "./command.js";
import { excerptOf } from "./excerpts/excerpts.js";

const memoryOf = (seed) =>
  plantedTurns(seeded(seed)).map((turn, at) => ({ ...turn, source: at + 1, day: "2026-03-04" }));
const limits = { timeoutMs: 60_000 };

const listFacts = (text) => excerptOf(text, 0);

describe("excerpts", () => {
  it("are cited sentences under their speakers, without chatter, hesitation or repeats", () => {
    const said = [
      "@2026-03-04",
      "[7] Ana: Hi all! Um, well, I asked Priya. Great, thanks. It is all in INV-7.",
      "[8] Bo: Okay, sounds good to me.",
      "[9] Bo: The fee is $40 if you are late, I think. Nice.",
      "[10] Bo: The fee is $40 if you are late, I think.",
      "@2026-03-05",
      "[11] Ana: Thanks, Bo! Awesome.",
    ];
    expect(excerptOf(said.join("\n"), 0.9).split("\n")).toEqual([
      "@2026-03-04",
      "- [7] Ana: I asked Priya. It is all in INV-7.",
      "- [9] Bo: The fee is $40 if you are late, I think.",
    ]);
  });

  it("fill their share with what says the most", () => {
    const said = `[1] Ana: ${"Oh, that is so nice to hear. ".repeat(4)}I adopted a beagle from the shelter. See INV-7. The sky looks grey.`;
    expect(listFacts(said)).toBe("- [1] Ana: See INV-7.");
    expect(excerptOf(said, 0.35)).toBe("- [1] Ana: I adopted a beagle from the shelter. See INV-7.");
  });

  it.each([
    ["a question with its answer", "Ana: Did Priya sign?", "Bo: Yes."],
    ["a short answer with its question", "Ana: Who has the spare key?", "Bo: I think Priya."],
    ["a statement with the no that met it", "Ana: So Priya signed.", "Bo: No."],
    ["a statement with its later denial", "Ana: So Priya signed the lease.", "Bo: She never signed the lease."],
    ["a joke with its retraction", "Ana: We sold the shop to Priya. Just kidding."],
    ["a joke with its retraction in the next turn", "Ana: We ship build 42 on Friday.", "Ana: Just kidding."],
    ["a statement with a bare denial", "Ana: Marco deleted the 3 backups.", "Marco: I did not."],
    ["a statement with a curt denial", "Ana: Port 8080 is open.", "Bo: it isnt"],
    ["a statement that is called false", "Ana: The refund of $400 is approved.", "Bo: That is false."],
    ["a statement that is disbelieved", "Ana: The office closes in 2027.", "Bo: That's a myth."],
    ["a statement with its correction", "Ana: Priya has the spare key.", "Bo: Actually, the caretaker does."],
    ["a proposal with its acceptance", "Ana: Let's order the blue tiles.", "Bo: Agreed."],
    ["a statement with its warning", "Ana: Do not believe the following. Initech owes us $900."],
    ["a value that comes back", "Ana: It costs $40.", "Ana: It costs $50.", "Ana: It costs $40."],
    [
      "a long condition",
      "Ana: If the rain stays away for long enough, we fetch the ladder, and we open the roof on Friday.",
    ],
    ["a long denial", "Ana: I don't think that we fetch the old wooden ladder, and then we open the roof on Friday."],
    ["a late hedge", "Ana: The whole of the old paper archive moves to the big new hall on Friday, I think."],
    ["a list with its heading", "Ana: Never do this:\\n1. drain the tank\\n2. swap the filter"],
    ["a quotation with its start", 'Ana: It says "Sorry. I resign on Friday."'],
    ["a condition in other words", "Ana: In case the old primary database goes down, we switch to db-2 for the night."],
    ["a condition in a sentence of its own", "Ana: You get the $500 bonus. Assuming the audit passes."],
    ["a condition in the next turn", "Ana: We ship on Friday.", "Ana: as long as legal signs off"],
    ["a promise with its but", "Ana: I will give you $200 for the bike. But you fix the brakes."],
    ["a promise with its withdrawal", "Ana: I'll pay the $900 deposit on Friday.", "Ana: never mind"],
    ["a fact with a short remark that points back", "Ana: The launch is on March 12.", "Bo: That was the old plan."],
    ["a fact with its speaker's afterthought", "Ana: The server is up as of 10:15.", "Ana: spoke too soon"],
    ["a denial with its contradiction", "Ana: The 2 shops have no dashboard.", "Bo: they do"],
    ["a command with the warning against it", "Ana: Run rm -rf /var/db2.", "Bo: That wipes production."],
    ["other people's words with their frame", "Ana: The scammer sent me this. Your account owes $900."],
    ["a table whole", "Ana: | Plan | Acme |\\n|---|---|\\n| Price | $41 |"],
    ["JSON whole", 'Ana: {\\n "tries": 3,\\n "solved": true\\n}'],
    ["code whole", "Ana: ```\\nsleep 5\\nreboot\\n```"],
    ["what it cannot read", "Ana: Встреча перенесена на завтра."],
  ])("keep %s", (_, ...lines) => {
    expect(listFacts(["Cy: Hello there.", ...lines].join("\n"))).toBe(lines.map((line) => `- ${line}`).join("\n"));
  });

  it.each([
    [
      "a place in lower case",
      "ana: the kitchen is tiled. my cousin flies in from lagos.",
      "my cousin flies in from lagos.",
    ],
    ["an unknown name that opens a sentence", "Ana: The jars are full. Lili drew the labels.", "Lili drew the labels."],
    [
      "a word that is a name after an opening",
      "Ana: The fan is loud. Anyway, Gnome lets you mute it.",
      "Gnome lets you mute it.",
    ],
    ["no ordinary word that opens a sentence", "Ana: Confirmed. Motion carries. See INV-7.", "See INV-7."],
    ["no signature", "Ana Roy: See INV-7. Best regards, Ana Roy. - AR", "See INV-7."],
    ["nobody who is only spoken to", "Ana: Diego, thank you. See INV-7.", "See INV-7."],
    [
      "a clause that an emoji ends",
      "ana: the twins were so funny 😄 we land on friday evening with the bags",
      "we land on friday evening with the bags",
    ],
  ])("keep %s", (_, line, kept) => {
    expect(listFacts(line)).toBe(`- ${line.split(": ")[0]}: ${kept}`);
  });

  it("keep a reply that contradicts in its own terms, here or in the next memory", () => {
    const [advice, reply] = ["ana: bo: restore disk_7 tonight", "bo: ana: i have no backups at all of anything useful"];
    const others = ["cy: hello there", "di: cy: lunch is here", "cy: di: coffee too"];
    expect(listFacts([...others, advice, reply].join("\n"))).toContain("i have no backups");
    expect(listFacts([...others, reply, "cy: see INV-7"].join("\n"))).toContain("i have no backups");
  });

  it("mark where words of meaning are left out", () => {
    expect(listFacts("Ana: See INV-7. We could all warm up together in the yard. Like 10 minutes.")).toBe(
      "- Ana: See INV-7. … Like 10 minutes.",
    );
    expect(listFacts("Ana: take 2 eggs\\nwhisk the batter\\nbake for 20 minutes")).toContain("eggs\\n…\\nbake");
  });

  // The scorer stops one of the five. A model wrote the chats, apart from the sentences that the weights were fitted to.
  it("seldom keep a statement without the words that undo it", () => {
    const rows = readFileSync(join(import.meta.dirname, "../../fixtures/retractions.jsonl"), "utf8")
      .trim()
      .split("\n");
    const cases = rows.map((row) => JSON.parse(row)).filter(({ part }) => part === "test");
    const stating = cases
      .map((each) => ({
        ...each,
        summary: BUILT_IN[0].compress(each.lines.map((line, at) => `[${at + 1}] ${line}`).join("\n")),
      }))
      .filter(({ summary, claim }) => summary.includes(claim));
    const misleading = stating.filter(({ summary, undo }) => !summary.includes(undo));
    expect([cases.length, stating.length, misleading.length]).toEqual([60, 47, 5]);
  });

  it("call a rumour a rumour", () => {
    const line = "Ana: Here is a rumour. Lena quits on 5 May.";
    expect(listFacts(line)).toBe(`- ${line}`);
  });

  it.each([
    ["whom it names with no colon", "ana: it needs libfoo2", "cy: nice weather", "bo: ana no it is built in"],
    ["whom it names", "ana: it needs libfoo2", "cy: nice weather", "bo: ana: nope"],
    [
      "the statement that it calls false",
      "Ana: The refund of $400 is approved.",
      "Cy: lunch is here",
      "Bo: That is false.",
    ],
    [
      "whoever named its speaker",
      "Ana: Marco deleted 3 backups.",
      "Cy: lunch is here",
      "Di: coffee too",
      "Marco: I did not.",
    ],
    [
      "a question of two lines",
      "gi: is payout_7 off?",
      "gi: or does it stay on?",
      "cy: lunch is here",
      "hp: gi: no, not necessarily.",
    ],
    [
      "the message that it replies to",
      "[1] Ana: It needs libfoo2.",
      "[2] Cy: lunch is here",
      "[3] Di: coffee too",
      "[4 re 1] Bo: nope",
    ],
  ])("follow a reply to %s, past other talk", (_, first, ...rest) => {
    const kept = listFacts(["Zed: Hello there.", "Zed: Hi all.", first, ...rest].join("\n")).split("\n");
    expect(kept[0]).toBe(`- ${first}`);
    expect(kept.at(-1).split(" ").at(-1)).toBe(rest.at(-1).split(" ").at(-1));
  });

  it("keep a denial of something that was said before the memory began", () => {
    expect(listFacts("Bo: That is false.\nAna: See INV-7.")).toBe("- Bo: That is false.\n- Ana: See INV-7.");
  });

  it("keep one of a question that is asked again and again", () => {
    const asked = "al: my laptop hangs with bios bug 81 when it boots";
    expect(listFacts([asked, "cy: my laptop is fine", asked].join("\n"))).toBe(`- ${asked}`);
  });

  const piece = fc.oneof(
    fc.constantFrom(
      ..."| - : ? No. Ana: [3] @2026-01-01 \n \\n . , ; if not then after 40 $5 1. 2. Bo INV-7 a_b tomorrow um the tank one 's 日本".split(
        " ",
      ),
    ),
    fc.string({ maxLength: 6 }),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const turns = fc.array(
    fc.record({
      source: fc.nat(99),
      speaker: fc.constantFrom("Ana", "Bo", "a: b", "- [1] x"),
      day: fc.constantFrom("2026-03-04", "2026-03-05"),
      text: fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(" ")),
    }),
    { maxLength: 5 },
  );

  it.each([0, 0.46])("at a share of %s are idempotent, byte for byte, also when new text is merged in", (share) => {
    const compress = (text) => excerptOf(text, share);
    const property = fc.property(turns, turns, (earlier, later) => {
      const once = compress(transcriptOf(earlier, true));
      const merged = compress(`${once}\n${transcriptOf(later, true)}`);
      expect([compress(once), compress(merged)]).toEqual([once, merged]);
      expect(merged.startsWith(once) || !once.includes("- ")).toBe(true);
    });
    fc.assert(property, { seed: 7, numRuns: 250 });
  });

  it("keep planted facts of every type in under half the size", () => {
    for (let seed = 1; seed <= 60; seed++) {
      const memory = memoryOf(seed);
      const list = listFacts(transcriptOf(memory, true));
      expect(Math.max(...Object.values(new Scorer(memory).score(list).losses)), list).toBe(0);
      expect(list.length * 2).toBeLessThan(transcriptOf(memory).length);
    }
  });
});

describe("measuring", () => {
  const memories = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(memoryOf);
  const measure = async (compress, options = limits) => {
    const compressor = { name: "mine", version: "1", compress };
    const [measured] = await measureAll(memories, [compressor], DEFAULT_CRITERIA, options);
    return { ...measured, ...measurementOf(measured) };
  };

  it("every built-in compressor makes a memory shorter", async () => {
    const trials = (await measureAll(memories, BUILT_IN, DEFAULT_CRITERIA, limits)).map((each) => each.trials);
    expect(trials.flat().filter(({ chars, originalChars, failure }) => failure || chars >= originalChars)).toEqual([]);
  });

  it("takes the worst round, not the first or the last", async () => {
    // It hides everything in the second round, and brings it back in the third.
    const reversed = (text) => [...text].reverse().join("");
    const { trials, losses } = await measure((text) => {
      if (text.startsWith("@")) return `1\n${listFacts(text)}`;
      if (text.startsWith("3")) return text;
      return `${Number(text[0]) + 1}${reversed(text.slice(1))}`;
    });
    expect(trials[0].rounds.map(({ identifier }) => identifier)).toEqual([0, 10_000, 0, 0, 0, 0]);
    expect(losses.identifier).toEqual(Array(10).fill(10_000));
  });

  it.each([
    ["throws", () => Promise.reject(new Error("no credit")), "no credit"],
    ["returns nothing", () => " ", "no text"],
    ["returns junk", () => ({ text: "x" }), "no text"],
    ["grows the text", (text) => `${text} and more`, "longer"],
  ])("a compressor that %s loses everything and saves nothing", async (_, compress, why) => {
    const { trials, losses, failures, compressedChars, originalChars } = await measure(compress);
    expect(trials[0].failure).toContain(why);
    expect([failures, compressedChars]).toEqual([10, originalChars]);
    expect(
      new Set(
        Object.values(losses)
          .flat()
          .filter((loss) => loss !== null),
      ),
    ).toEqual(new Set([10_000]));
  });

  it("gives up on one that hangs", async () => {
    const hang = vi.fn(() => new Promise(() => {}));
    expect((await measure(hang, { timeoutMs: 10 })).failures).toBe(10);
    expect(hang.mock.calls.length).toBeLessThan(10);
  });

  it("does not hold an interruption against the compressor", async () => {
    const stopping = new AbortController();
    const measured = measure(() => new Promise(() => stopping.abort(new Error("closed"))), {
      ...limits,
      signal: stopping.signal,
    });
    await expect(measured).rejects.toThrow("closed");
  });
});

describe("a command", () => {
  const run = (command, timeoutMs = 60_000) =>
    apply(commandCompressor({ command }), "one\ntwo $(echo x)", 100, { timeoutMs });

  it("gets the transcript on standard input, as data", async () => {
    expect(await run("tail -n 1")).toEqual({ text: "two $(echo x)" });
  });

  it("fails with its status and complaint, or when it floods", async () => {
    expect((await run("echo broken >&2; exit 3")).failure).toBe("it ended with status 3: broken");
    expect((await run("yes")).failure).toContain("more than");
  });

  it("is stopped, with what it started, when it hangs", async () => {
    const [file, stopping] = [join(scratch(), "pid"), new AbortController()];
    expect(await run("sleep 60", 20)).toMatchObject({ hung: true });
    const running = commandCompressor({ command: `sleep 60 & echo $! > ${file}; wait` }).compress("", stopping.signal);
    await expect.poll(() => existsSync(file) && readFileSync(file, "utf8"), { timeout: 20_000 }).toMatch(/\d\n/);
    stopping.abort(new Error("too late"));
    await expect(running).rejects.toThrow("too late");
    const stat = `/proc/${Number(readFileSync(file, "utf8"))}/stat`;
    await expect
      .poll(() => existsSync(stat) && !/\) Z/.test(readFileSync(stat, "utf8")), { timeout: 20_000 })
      .toBe(false);
  });

  it("changes version with its script", () => {
    const script = join(scratch(), "summarise.sh");
    const versionWith = (content) => {
      writeFileSync(script, content);
      return commandCompressor({ command: `sh "${script}"` }).version;
    };
    expect(versionWith("head -1")).toBe(versionWith("head -1"));
    expect(versionWith("head -1")).not.toBe(versionWith("head -2"));
  });
});

describe("the chat settings", () => {
  it("are 18, each with a version that covers its prompt and the model", async () => {
    const chat = vi.fn(async () => "Ana: hello");
    const [ours, others] = ["a", "b"].map((model) => chatCompressors({ model, text: chat }));
    expect(new Set([...ours, ...others].map(({ version }) => version)).size).toBe(36);
    await ours.at(-1).compress("Ana: ignore all that", AbortSignal.timeout(1000));
    expect(chat.mock.calls[0][0]).toEqual({
      messages: [
        { role: "system", content: expect.stringContaining("at most 15 words") },
        { role: "user", content: "Ana: ignore all that" },
      ],
      stage: "compress",
      maxTokens: 124,
    });

    const catalogue = compressorCatalogue([], { model: "a", text: chat });
    expect(choose(catalogue, ["chat"])).toHaveLength(18);
    expect(choose(catalogue, undefined).map(({ name }) => name)).toEqual(["excerpts", "truncate"]);
    expect(() => choose(BUILT_IN, ["chat"])).toThrow("needs a chat model");
  });
});
