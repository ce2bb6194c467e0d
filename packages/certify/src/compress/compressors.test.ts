import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { scratch } from "../../../../test/support/needs.js";
import { DEFAULT_CRITERIA } from "../criteria.js";
import { measurementOf, runTrials } from "../measure.js";
import { transcriptOf } from "../memory.js";
import { plantedTurns, seeded } from "../planted.test-support.js";
import { Scorer } from "../score/scorer.js";
import { apply } from "./apply.js";
import { BUILT_IN, choose, compressorCatalogue } from "./catalogue.js";
import { chatCompressors } from "./chat.js";
import { commandCompressor } from "./command.js";
import { listFacts } from "./fact-list/fact-list.js";

const memoryOf = (seed) =>
  plantedTurns(seeded(seed)).map((turn, at) => ({ ...turn, source: at + 1, day: "2026-03-04" }));
const patience = { timeoutMs: 5000 };

describe("the fact list", () => {
  it("lists typed facts with their speaker and source", () => {
    const text =
      "@2026-03-04\n[7] Ana: Um, well, I asked Priya. It is all in INV-7. Yes.\n[8] Bo: Okay.\n[9] Bo: Hm. The fee is $40 if you are late, I think. Great.";
    expect(listFacts(text)).toBe(
      "- [7] Ana: name: Priya | id: INV-7\n@2026-03-04\n- [9] Bo: clause: The fee is $40 if you are late, I think",
    );
  });

  it("keeps a speaker's name that is written in lower case", () => {
    expect(listFacts("[1] Ana: I told priya about it\n[2] Priya: yes")).toBe("- [1] Ana: name: priya");
  });

  it("keeps every telling word of someone who writes without capitals, since any may be a name", () => {
    expect(listFacts("[1] Ana: so i met funmi in ibadan\n[2] Bo: I met her too, in town.")).toBe(
      "- [1] Ana: topic: met funmi ibadan",
    );
  });

  it("names the words that recur, where there is room", () => {
    const talk = "[1] Ana: Well, so it is that the battery is just what we would need to see about, you know. ";
    expect(listFacts(talk)).toBe("(no facts)");
    expect(listFacts(`${talk}\n`.repeat(6))).toBe("- [1] Ana: topic: battery");
  });

  it.each([
    "It is one and a half times as fast.",
    "The hall is ~$11k flat.",
    "We have a power supply here. After that we just have the panel.",
    "Dawn, before you ask your question, I have got a couple of remarks.",
    "Send the next one to me before you watch it.",
  ])("loses nothing of %j", (text) => {
    const memory = [{ source: 1, speaker: "Ana", text }];
    const { losses } = new Scorer(memory).score(listFacts(transcriptOf(memory, true)));
    expect(Math.max(...Object.values(losses))).toBe(0);
  });

  it.each([
    "We are not going to hold the long spring review with the whole board in Oslo on Friday",
    "I don't eat the nuts, eggs or Brie that they always put out",
    "Maybe the whole of the old paper archive should then move to Oslo",
    "If the rain stays away for long enough, we open the roof on Friday",
    "The whole of the old paper archive moves on Friday, I think",
    "i am not allergic to peanuts",
  ])("keeps what qualifies a fact: %s", (sentence) => {
    expect(listFacts(`[1] Ana: ${sentence}. well, that is what it is, you know.`)).toBe(
      `- [1] Ana: clause: ${sentence}`,
    );
  });

  it("lists no word that was only denied as a topic", () => {
    const talk = "[1] Ana: Well, it is not the battery that is just what we would need to see about, you know.\n";
    expect(listFacts(talk.repeat(6))).toBe("(no facts)");
  });

  it("keeps a clause whole when it cannot read it", () => {
    expect(listFacts("[1] Ana: Okay. Встреча перенесена на завтра. Fine.")).toContain(
      "clause: Встреча перенесена на завтра",
    );
  });

  const piece = fc.oneof(
    fc.constantFrom(
      ..."| - : name: id: topic: clause: amount: [3] @2026-01-01 \n \\n . , ; if not then after 40 $5 1. 2. Bo INV-7 a_b tomorrow um the tank one 's 日本".split(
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

  it("is idempotent, byte for byte, also when new text is merged into it", () => {
    const property = fc.property(turns, turns, (earlier, later) => {
      const [x, y] = [transcriptOf(earlier, true), transcriptOf(later, true)];
      const [once, merged] = [listFacts(x), listFacts(`${listFacts(x)}\n${y}`)];
      expect(listFacts(once)).toBe(once);
      expect(listFacts(merged)).toBe(merged);
      expect(merged.startsWith(once) || once === "(no facts)").toBe(true);
      expect(merged === "(no facts)").toBe(once === "(no facts)" && listFacts(y) === once);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it("keeps planted facts of every type in under a third of the size", () => {
    for (let seed = 1; seed <= 60; seed++) {
      const memory = memoryOf(seed);
      const list = listFacts(transcriptOf(memory, true));
      expect(new Scorer(memory).score(list), list).toEqual({
        losses: { name: 0, date: 0, identifier: 0, number: 0, quantity: 0, order: 0, attribution: 0, polarity: 0 },
        invented: 0,
      });
      expect(list.length * 3).toBeLessThan(transcriptOf(memory).length);
    }
  });
});

describe("measuring", () => {
  const memories = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(memoryOf);
  const measure = async (compress, options = patience) => {
    const compressor = { name: "mine", version: "1", compress };
    const [trials] = await runTrials(memories, [compressor], DEFAULT_CRITERIA, options);
    return { trials, ...measurementOf(compressor, trials) };
  };

  it("every built-in compressor makes a memory shorter", async () => {
    const trials = await runTrials(memories, BUILT_IN, DEFAULT_CRITERIA, patience);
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
    expect(new Set(Object.values(losses).flat())).toEqual(new Set([10_000]));
  });

  it("gives up on one that hangs", async () => {
    const hang = vi.fn(() => new Promise(() => {}));
    expect((await measure(hang, { timeoutMs: 10 })).failures).toBe(10);
    expect(hang.mock.calls.length).toBeLessThan(10);
  });

  it("does not hold an interruption against the compressor", async () => {
    const stopping = new AbortController();
    const measured = measure(() => new Promise(() => stopping.abort(new Error("closed"))), {
      ...patience,
      signal: stopping.signal,
    });
    await expect(measured).rejects.toThrow("closed");
  });
});

describe("a command", () => {
  const run = (command, timeoutMs = 5000) =>
    apply(commandCompressor({ command }), "one\ntwo $(echo x)", 100, { timeoutMs });

  it("gets the transcript on standard input, as data", async () => {
    expect(await run("tail -n 1")).toEqual({ text: "two $(echo x)" });
  });

  it("fails with its status and complaint, or when it floods", async () => {
    expect((await run("echo broken >&2; exit 3")).failure).toBe("it ended with status 3: broken");
    expect((await run("yes")).failure).toContain("more than");
  });

  it("is stopped, with what it started, when it hangs", async () => {
    const file = join(scratch(), "pid");
    expect(await run(`sleep 60 & echo $! > ${file}; wait`, 500)).toMatchObject({ hung: true });
    const stat = `/proc/${Number(readFileSync(file, "utf8"))}/stat`;
    await expect.poll(() => existsSync(stat) && !/\) Z/.test(readFileSync(stat, "utf8"))).toBe(false);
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
    expect(choose(catalogue, undefined)).toEqual(BUILT_IN);
    expect(() => choose(BUILT_IN, ["chat"])).toThrow("needs a chat model");
  });
});
