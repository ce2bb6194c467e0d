import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fixture, jsonl, saved } from "../packages/formats/test/read.js";
import { newBook, verdict } from "./support/books.js";
import { scratch } from "./support/needs.js";
import { hasRelease1, release1 } from "./support/release-1.js";
import { newServer } from "./support/servers.js";

const CHAT = [
  "14/03/2026, 09:05 - Inês: I sold the wheel",
  "14/03/2026, 09:07 - Ivo: ok",
  "29/03/2026, 02:40 - Inês: ok",
];
const chat = (...lines) => saved(lines.join("\n"));
const seenBy = async (space, viewer) => (await space.messages({ viewer })).map(({ text }) => text);
const everything = async (space, viewer) => {
  const events = [];
  for await (const event of space.events({ viewer })) events.push(event);
  return JSON.stringify(events);
};

describe("who may see an import", () => {
  test("those in it, unless told otherwise", async () => {
    const { book } = await newBook();
    const counts = async (options) => {
      const space = book.space(JSON.stringify(options));
      const { chats } = await space.importFile(chat(...CHAT), options);
      const seen = await Promise.all(["Ivo", "Wren", "Eve"].map((viewer) => seenBy(space, viewer)));
      return [chats[0].access, ...seen.map(({ length }) => length)];
    };
    expect(await counts({})).toEqual(["It is private to Inês, Ivo.", 3, 0, 0]);
    expect(await counts({ audience: ["Wren"] })).toEqual([expect.stringMatching(/private to Wren/), 1, 3, 0]);
    expect(await counts({ public: true })).toEqual([expect.stringMatching(/public/), 3, 3, 3]);
    await expect(counts({ public: true, audience: ["Wren"] })).rejects.toMatchObject({ code: "invalid" });
  });

  test("a model's name opens no chat, also after a round trip through its events", async () => {
    const { book, space } = await newBook();
    await space.importFile(fixture("claude.json"), { user: "Ivo" });
    await space.importFile(fixture("openai.json"), { audience: ["Wren"] });
    const copy = book.space("copy");
    await copy.importFile(saved(await everything(space)));
    for (const each of [space, copy]) {
      const seen = await Promise.all(["assistant", "tool", "Ivo", "Wren"].map((viewer) => seenBy(each, viewer)));
      expect(seen.map(({ length }) => length)).toEqual([0, 0, 6, 5]);
    }
  });

  test("over HTTP too, where only an admin may replace", async () => {
    const { client, space, withKey } = await newServer();
    const file = new Blob([CHAT.join("\n")]);
    await client.space("team").importFile(file, { public: true });
    await client.space("team").import([{ speaker: "Ivo", text: "psst" }], { audience: ["Wren"] });
    expect([(await seenBy(space, "Eve")).length, (await seenBy(space, "Wren")).length]).toEqual([3, 4]);
    const [writer, admin] = [
      await withKey({ role: "writer", spaces: ["team"] }),
      await withKey({ role: "admin", spaces: ["team"] }),
    ];
    await expect(writer.space("team").importFile(file, { replace: true })).rejects.toMatchObject({ code: "forbidden" });
    await admin.space("team").importFile(file, { replace: true, audience: ["Wren"] });
    expect([(await seenBy(space, "Eve")).length, (await seenBy(space, "Wren")).length]).toEqual([0, 4]);
  });

  test("replacing takes it back from every position, with what a Writer drew, and can be done again", async () => {
    const { space } = await newBook({ writer: "rules" });
    const path = chat("14/03/2026, 09:05 - Inês: I am allergic to walnuts.", CHAT[1]);
    await space.importFile(path, { public: true });
    await space.settled();
    expect(await space.state({ viewer: "Eve" })).toHaveLength(1);
    expect((await space.importFile(path)).notices).toEqual([
      expect.stringMatching(/2 of its messages as public.*--replace/),
    ]);

    expect(await space.importFile(path, { replace: true })).toMatchObject({ imported: 2 });
    await space.settled();
    expect(await everything(space, "Eve")).not.toContain("walnuts");
    expect(await space.state({ viewer: "Ivo" })).toHaveLength(1);
    expect(await space.importFile(path, { replace: true })).toMatchObject({ imported: 0, notices: [] });
    await space.importFile(path, { replace: true, audience: ["Eve"] });
    await space.importFile(path, { replace: true, public: true });
    expect([(await seenBy(space, "Bo")).length, (await space.messages()).length]).toEqual([2, 2]);
  });

  test("replacing keeps threads, edits and retractions, and asks before a verdict is lost", async () => {
    const { space } = await newBook();
    const rows = ["a", "b", "c"].map((id) => ({ id, speaker: "Ivo", text: id, replyTo: id === "b" ? "a" : undefined }));
    const path = saved(jsonl(...rows, { id: "b2", speaker: "Ivo", text: "b again", supersedes: "b" }));
    await space.importFile(path);
    await space.say("Ivo", "a by hand", { supersedes: "a" });
    await space.invalidate({ id: "c" }, "retracted");
    await space.append([verdict("v", ["b2"])]);
    const options = { audience: ["Wren"], replace: true };
    await expect(space.importFile(path, { audience: ["Wren"] })).rejects.toThrow(/"audience" differs.*--replace/);
    await expect(space.importFile(path, options)).rejects.toThrow(/"v".*--force/);
    await space.importFile(path, { ...options, force: true });
    expect(await space.messages({ thread: "a~1", viewer: "Wren" })).toMatchObject([
      { text: "a by hand" },
      { text: "b again" },
    ]);
    expect(await space.importFile(path, { audience: ["Wren"] }).catch(({ code }) => code)).toBe("conflict");
    expect([await seenBy(space, "Eve"), (await space.messages()).length]).toEqual([[], 2]);
  });

  test("the same words sent to two chats in one minute reach both", async () => {
    const { space } = await newBook();
    const paths = ["Ivo", "Wren"].map((name) => chat(CHAT[0], `14/03/2026, 09:30 - ${name}: why?`));
    for (const path of [...paths, ...paths]) expect((await space.importFile(path)).notices).toEqual([]);
    expect([await seenBy(space, "Wren"), (await space.messages()).length]).toEqual([["I sold the wheel", "why?"], 4]);
  });
});

test("what was forwarded or quoted gives no record, and yesterday is the sender's own", async () => {
  const { space } = await newBook({ writer: "rules" });
  const row = { type: "message", from: "Ivo", date: "2026-03-14T00:20:00", date_unixtime: "1773436800" };
  const messages = [
    { ...row, forwarded_from: "Wren", text: "I am allergic to lupins. I live in Porto." },
    { ...row, text: [{ type: "blockquote", text: "I am vegan." }] },
    { ...row, text: "I moved to Faro yesterday." },
  ];
  await space.importFile(saved(JSON.stringify({ type: "private_group", messages })));
  await space.settled();
  expect((await space.state()).map(({ text }) => text)).toEqual([expect.stringMatching(/Faro.*2026-03-13/)]);
});

describe("importing again", () => {
  test.each([{ timezone: "Europe/Berlin" }, { timezone: "Asia/Kathmandu" }, { channel: "studio" }, { public: true }])(
    "with %j doubles nothing, says so, and can replace",
    async (options) => {
      const { space } = await newBook();
      await space.importFile(chat(...CHAT));
      const longer = chat(...CHAT, "30/03/2026, 08:00 - Inês: ok");
      expect(await space.importFile(longer, options)).toMatchObject({
        imported: 1,
        notices: [expect.stringMatching(/already holds.*--replace/)],
      });
      await space.importFile(longer, { ...options, replace: true });
      expect(await space.importFile(longer, options)).toMatchObject({ imported: 0, notices: [] });
      expect(await space.messages()).toHaveLength(4);
    },
  );

  test("under a second channel, though one message may go to two", async () => {
    const { space } = await newBook();
    for (const path of [chat(...CHAT), chat("Ivo: hi", "Wren: ok"), chat("role,content", "user,yo", "assistant,hey")]) {
      await space.importFile(path, { channel: "studio" });
      expect(await space.importFile(path, { channel: "shop" })).toMatchObject({
        imported: 0,
        notices: [expect.stringMatching(/already holds.*channel.*--separate/)],
      });
      expect((await space.importFile(path, { channel: "shop", separate: true })).duplicates).toBe(0);
    }
    const posted = chat(CHAT[0], "14/03/2026, 09:30 - Ivo: why?");
    expect((await space.importFile(posted, { channel: "market" })).imported).toBe(2);
  });

  test("a Slack day file after its whole export doubles nothing, and brings back nothing erased", async () => {
    const { space } = await newBook();
    const day = fixture("slack/D01/2026-03-13.json");
    await space.importFile(fixture("slack"));
    expect(await space.importFile(day)).toMatchObject({ imported: 0, duplicates: 1 });
    await space.erase({ ids: (await space.messages({ channel: "D01" })).map(({ id }) => id) });
    expect(await space.importFile(day)).toMatchObject({ imported: 0, erased: 1 });
  });

  test("turns under a name, then in another zone", async () => {
    const { space } = await newBook();
    const path = chat("role,content,time", "user,I keep bees,2026-03-14 09:00", "assistant,Nice,2026-03-14 09:01");
    await space.importFile(path, { user: "Ivo" });
    expect((await space.importFile(path, { user: "Ivo", timezone: "Asia/Tokyo" })).imported).toBe(0);
    expect([await seenBy(space, "user"), await seenBy(space, "Ivo")]).toEqual([[], ["I keep bees", "Nice"]]);
  });

  test("with another date order, unless it is said to be another chat", async () => {
    const { space } = await newBook();
    const path = chat("03/04/26, 09:05 - Inês: here", "03/04/26, 09:06 - Ivo: here too");
    await space.importFile(path, { dateOrder: "dmy" });
    expect((await space.importFile(path, { dateOrder: "mdy" })).imported).toBe(0);
    expect((await space.importFile(path, { dateOrder: "mdy", separate: true })).imported).toBe(2);
  });

  test.each([
    ["times", ["14/03/2026, 09:05 - ", "14/03/2026, 09:06 - ", "14/03/2026, 09:07 - "]],
    ["no times", ["", "", ""]],
  ])("in the right code page, with %s, doubles nothing and can replace what was garbled", async (_, stamps) => {
    const { space } = await newBook();
    const said = ["Ivo: hi", "Micha\xb3: b\xeadzie w \x9crod\xea", "Ivo: ok"];
    const path = saved(Buffer.from(said.map((line, at) => stamps[at] + line).join("\n"), "latin1"));
    await space.importFile(path, { encoding: "windows-1252" });
    const { imported, notices } = await space.importFile(path, { encoding: "windows-1250" });
    expect([imported, notices.at(-1)]).toEqual([0, expect.stringMatching(/1 of its messages, read another way/)]);
    await space.importFile(path, { encoding: "windows-1250", replace: true });
    expect(await seenBy(space, "Michał")).toEqual(["hi", "będzie w środę", "ok"]);
    expect(await space.messages()).toHaveLength(3);
  });

  test("a newcomer to the chat doubles nothing, and sees what was said from then on", async () => {
    const { space } = await newBook();
    await space.importFile(chat(...CHAT));
    expect((await space.importFile(chat(...CHAT, "30/03/2026, 08:00 - Wren: hello"))).imported).toBe(1);
    expect(await seenBy(space, "Wren")).toEqual(["hello"]);
  });

  test("what was erased stays erased, whatever the zone", async () => {
    const { space } = await newBook();
    const path = chat(...CHAT);
    await space.importFile(path);
    await space.erase({ speaker: "Inês" });
    for (const options of [
      {},
      { timezone: "Europe/Rome" },
      { timezone: "Europe/Rome", replace: true },
      { timezone: "Europe/Rome" },
    ]) {
      expect((await space.importFile(path, options)).notices).toContainEqual(expect.stringMatching(/erased.*2 of/));
      expect(await space.messages()).toMatchObject([{ speaker: "Ivo" }]);
    }
  });

  test.each([
    ["the other half of the day", ["14/03/2026, 09:07 - Ivo: ok"], ["14/03/2026, 21:07 - Ivo: ok"]],
    ["the next day", CHAT.slice(0, 2), CHAT.slice(0, 2).map((line) => line.replace("14/", "15/"))],
    ["no times", ["Ivo: hi", "Wren: ok", "Ivo: bye"], ["Wren: yo", "Wren: ok", "Ivo: bye"]],
    [
      "stated zones",
      ...["09:00Z", "09:00+01:00"].map((at) => [jsonl({ speaker: "Ivo", text: "ok", time: `2026-03-14T${at}` })]),
    ],
  ])("the same words with %s are new", async (_, first, second) => {
    const { space } = await newBook();
    await space.importFile(chat(...first));
    expect(await space.importFile(chat(...second))).toMatchObject({ imported: second.length, notices: [] });
  });

  test("two people's exports may give one id to two messages", async () => {
    const { space } = await newBook();
    const paths = [1, 2].map((n) => {
      const row = { id: 7, date_unixtime: `177339270${n}`, from_id: `user${n}`, text: `mine ${n}` };
      return saved(JSON.stringify({ id: 9, type: "personal_chat", messages: [row] }));
    });
    for (const path of [...paths, ...paths]) await space.importFile(path, { replace: true });
    expect([await seenBy(space, "user2"), await seenBy(space, "user9")]).toEqual([["mine 2"], ["mine 1", "mine 2"]]);
  });

  test("a later export adds edits, and an earlier one nothing", async () => {
    const { space } = await newBook();
    const offer = async (content, day) => {
      const message = { id: "1", author: { id: "5" }, content, timestampEdited: day && `2026-03-0${day}T00:00:00Z` };
      await space.importFile(saved(JSON.stringify({ guild: {}, channel: {}, messages: [message] })));
      return (await space.messages()).map(({ id, text }) => `${id} ${text}`).join();
    };
    expect([await offer("a"), await offer("c", 3), await offer("b", 2), await offer("a"), await offer("a", 4)]).toEqual(
      ["1 a", "1#1 c", "1#1 c", "1#1 c", "1#2 a"].map((each) => `discord:${each}`),
    );
  });
});

test.runIf(hasRelease1("importing again what release 1 imported"))(
  "what release 1 imported is not doubled",
  async () => {
    const result = { type: "tool-result", toolCallId: "k1", toolName: "rota", output: { type: "text", value: "free" } };
    const exports = [
      ...["whatsapp.txt", "chatgpt.json", "slack/D01/2026-03-13.json"].map(fixture),
      saved(readFileSync(fixture("messenger.json"), "utf8").replace(/.*is_unsent.*\n/, "")),
      chat(
        "21.06.24, 8:40 vorm. - Noor: Moin",
        "21.06.24, 4:20 nachm. - Kai: Tach",
        "21.06.24, 9:15 abends - Kai: Nacht",
      ),
      chat("21/6/67 08:40 - Ploy: sawasdee", "22/6/67 09:10 - Chai: krap"),
      chat(
        "21/06/24, 08:40 - Noor: Tide table.pdf (file attached)",
        "21/06/24, 08:41 - Kai: IMG-20240621-WA0001.jpg (file attached)\nPier",
      ),
      chat("\u200e[21/06/24, 10:40:00] Noor: Le quai \u200eimage absente", "[21/06/24, 10:41:00] Pim: Fine"),
      saved(
        jsonl(
          { role: "user", content: "Is it free?" },
          { role: "tool", content: [result] },
          { role: "assistant", content: "Yes" },
        ),
      ),
      saved(
        jsonl(
          { id: "x1", role: "user", content: "And Sunday?" },
          { id: "x2", role: "tool", content: [{ ...result, toolCallId: "k2" }] },
          { id: "x3", role: "assistant", content: "Too" },
        ),
      ),
    ];
    const turn = { uuid: "t1", sender: "human", text: "Why does it craze?", created_at: "2026-03-13T09:05:00Z" };
    exports.push(saved(JSON.stringify([{ uuid: "k1", name: "Glazes", chat_messages: [turn] }])));
    const logs = [
      chat("[10:01] <ivo> hello", "=== wren is now known as wren_", "[10:02] <wren_> hi", "[10:02] <ivo> yo"),
    ];
    const [data, cli] = [scratch(), join(await release1(), "cli.js")];
    const flags = ["--data", data, "--space", "team", "--embedder", "none", "--writer", "none"];
    execFileSync(process.execPath, [cli, "import", ...exports, ...logs, ...flags], { stdio: "pipe" });

    const { space } = await newBook({ data });
    const before = (await space.messages()).length;
    for (const path of [...exports, ...logs]) {
      const { imported, notices } = await space.importFile(path);
      const said = expect.stringMatching(exports.includes(path) ? /as public/ : /read another way/);
      expect([imported, notices[0]], readFileSync(path, "utf8")).toEqual([0, said]);
    }
    for (const path of [...exports, ...logs]) await space.importFile(path, { replace: true });
    expect(await space.messages()).toHaveLength(before);
    expect(await seenBy(space, "Eve")).toEqual(["hello", "hi", "yo"]);
    expect(await space.messages({ speaker: "Kai", limit: 3 })).toMatchObject([
      { time: "2024-06-21T16:20:00.000Z" },
      {},
      {},
    ]);
    // The whole export knows the day file's message.
    expect(await space.importFile(fixture("slack"))).toMatchObject({ imported: 5, duplicates: 1 });
  },
);
