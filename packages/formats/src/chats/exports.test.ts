import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dataSet } from "../../../../test/support/needs.js";
import { fixture, read, rowsOf, saved, zip } from "../../test/read.js";
import { openChats } from "../chat/open.js";

const said = (rows) => rows.map(({ speaker, speakerName, text }) => `${speakerName ?? speaker}: ${text}`);
const slackFiles = readdirSync(fixture("slack"), { recursive: true })
  .filter((path) => path.endsWith(".json"))
  .map((path) => [`export/${path}`, readFileSync(fixture(`slack/${path}`))]);

test("Slack: names, threads, edits and audiences, from a folder or an archive", async () => {
  const { rows, format, skipped } = await read(fixture("slack"));
  expect([format, skipped]).toEqual(["slack", { "system notices": 1 }]);
  expect(said(rows)).toEqual([
    "wren: I cracked her vase",
    "Inês Faria: Cobalt went up again",
    "Inês Faria: @here Friday & Saturday, @Tomás Reis: see #kiln and the rota (https://example.com/rota) <3",
    "Tomás Reis: I'll bring glaze",
    "Tomás Reis: I'll bring cones",
    "Kiln: Firing started",
  ]);
  expect(rows.slice(0, 3).map(({ channel, audience }) => [channel, audience])).toEqual([
    ["D01", ["U2", "U3"]],
    ["glaze-orders", ["U1", "U2"]],
    ["kiln", undefined],
  ]);
  expect(rows[2]).toMatchObject({ id: "slack:C01:1773392700.000200", time: "2026-03-13T09:05:00.000Z" });
  expect([rows[2].replyTo, rows[3].replyTo, rows[4].supersedes]).toEqual([undefined, rows[2].id, rows[3].id]);
  expect(await rowsOf(zip([...slackFiles, ["__MACOSX/export/._users.json", "\0\0"]]))).toEqual(rows);
});

test("Slack: a conversation whose members are not known is not made public", async () => {
  const rows = await rowsOf(zip(slackFiles.filter(([path]) => !path.endsWith("dms.json"))));
  expect(rows[0]).toMatchObject({ channel: "D01", audience: [rows[0].speaker] });
  expect((await read(fixture("slack/D01/2026-03-13.json"))).rows).toMatchObject([{ audience: [rows[0].speaker] }]);
});

test("Discord", async () => {
  const { rows, format, skipped } = await read(fixture("discord.json"));
  expect([format, skipped]).toEqual(["discord", { "system notices": 1 }]);
  expect(said(rows)).toEqual(["Inês: Kiln on Friday @Tomás :fire:", "Tomás: I'll bring glaze"]);
  expect(rows[1]).toMatchObject({
    replyTo: rows[0].id,
    channel: "kiln crew",
    audience: ["11", "22", "33"],
    time: "2026-03-13T09:07:00.000Z",
    utcOffsetMinutes: 60,
    attachments: [{ uri: "https://example.com/glaze.jpg", size: 2048 }],
    metadata: { editedAt: "2026-03-13T10:09:00.000+01:00" },
  });
});

test("Telegram", async () => {
  const { rows, format } = await read(fixture("telegram.json"));
  expect(format).toBe("telegram");
  expect(rows.map(({ id, channel, audience, replyTo }) => [id, channel, audience, replyTo])).toEqual([
    ["telegram:500:2", "Studio", undefined, undefined],
    ["telegram:500:3", "Studio", undefined, "telegram:500:2"],
    ["telegram:22:2", "Tomás", ["user11", "user22"], undefined],
  ]);
  expect(said(rows)[0]).toBe("Inês: Kiln on Friday, see the rota (https://example.com/rota)");
  expect(rows[0].time).toBe("2026-03-13T09:05:00.000Z");
});

test("ChatGPT: the branch that was shown", async () => {
  const archive = zip([
    ["conversations.json", readFileSync(fixture("chatgpt.json"))],
    ["user.json", '{"id":"u"}'],
  ]);
  const { rows, skipped } = await read(saved(archive));
  expect(rows.map(({ speaker, kind, text }) => [speaker, kind, text])).toEqual([
    [expect.stringMatching(/^user-\w{10}$/), undefined, "How hot is cone six?"],
    ["assistant", "tool_call", "cone(6)"],
    ["python", "tool_result", "1222"],
    ["assistant", undefined, "About 1222 °C."],
  ]);
  expect(rows[1]).toMatchObject({ channel: "Cone six", time: "2026-03-13T09:05:01.500Z" });
  expect(skipped).toEqual({ "messages on abandoned branches": 1, "messages with no text": 1 });
});

describe("WhatsApp", () => {
  const expected = [
    { speaker: "Inês", text: "The kiln is booked for Friday, don’t be late", time: "2026-03-13T09:05:00.000Z" },
    { speaker: "Tomás", text: "I'll bring:\nglaze: the blue one", time: "2026-03-13T09:07:00.000Z" },
    { speaker: "Wren", text: "Café after?", time: "2026-04-02T18:40:00.000Z" },
  ].map((row) => ({ ...row, audience: ["Inês", "Tomás", "Wren"] }));

  test("Android", async () => {
    const { rows, skipped } = await read(fixture("whatsapp.txt"));
    expect(rows).toEqual(expected);
    expect(skipped).toEqual({ "system notices": 1, "messages with no text": 1, "deleted messages": 1 });
  });

  test("iOS, zipped with its media", async () => {
    const chat = `[3/13/26, 9:00:00\u202fAM] Kiln: \u200eInês created this group
[3/13/26, 9:05:00\u202fAM] Inês: The kiln is booked for Friday, don’t be late
[3/13/26, 9:07:00\u202fAM] ~\u202fTomás: I'll bring:\nglaze: the blue one
\u200e[3/13/26, 9:08:00\u202fAM] Tomás: \u200e<attached: 1.jpg>
[4/2/26, 6:40:00\u202fPM] Wren: Café after?`;
    expect(
      await rowsOf(
        zip([
          ["1.jpg", "\0\0"],
          ["_chat.txt", chat],
        ]),
      ),
    ).toEqual(
      expected.toSpliced(2, 0, {
        ...expected[1],
        text: "",
        time: "2026-03-13T09:08:00.000Z",
        attachments: [{ uri: "1.jpg" }],
      }),
    );
  });

  test("the order of messages can settle the order of dates", async () => {
    const days = async (...dates) =>
      (await rowsOf(dates.map((date) => `${date}, 10:00 - A: x`).join("\n"))).map(({ time }) => time.slice(0, 10));
    expect(await days("12/03/25", "01/04/25")).toEqual(["2025-03-12", "2025-04-01"]);
    await expect(days("03/04/25", "04/04/25")).rejects.toThrow(/--date-order/);
  });
});

test.each(["teams.vtt", "meeting.srt"])("%s", async (name) => {
  const audience = ["Inês Faria", "Tomás Reis"];
  expect((await read(fixture(name))).rows).toEqual([
    {
      speaker: "Inês Faria",
      text: "The kiln is booked for Friday.",
      metadata: { startMs: 1000, endMs: 4500 },
      audience,
    },
    { speaker: "Tomás Reis", text: "Cones & glaze: mine.", metadata: { startMs: 5000, endMs: 7000 }, audience },
  ]);
});

test("neither a file's name nor one line of speech decides the format", async () => {
  const archive = await read(
    saved(
      zip([
        ["result.json", '{"speaker":"Ana","text":"hi"}'],
        ["notes.txt", "Bo: yo"],
      ]),
    ),
  );
  expect([archive.format, archive.notes]).toEqual(["json", [expect.stringMatching(/not read \(1\)/)]]);
  expect((await read(saved("Ana: the columns are id, name, text\nBo: ok"))).format).toBe("text");
});

test("colour codes and no-break spaces do not hide a speaker", async () => {
  expect(said(await rowsOf("Ana: hi\n\u001b[32mBo\u00a0Li:\u00a0yo\u001b[0m"))).toEqual(["Ana: hi", "Bo Li: yo"]);
});

test("a broken cue is not read as speech", async () => {
  await expect(rowsOf("WEBVTT\n\n00:01.000 --> 00:02.000\nA: x\n\n00:03.000 -> 00:04\nB: y")).rejects.toThrow(/line 6/);
});

test("plain logs", async () => {
  expect(said((await read(fixture("log.txt"))).rows)).toEqual([
    "Inês: The kiln is booked for Friday, don’t be late",
    "Tomás Reis: I'll bring these\n  glaze: the blue one\nsee https://example.com/cones at 10:30",
    "Inês: Café after?",
  ]);
  expect(await rowsOf("2026-03-13T09:05:00Z <ana> one\nnote: two\nBo (13 March 2026 09:06): three")).toEqual([
    { speaker: "ana", text: "one\nnote: two", time: "2026-03-13T09:05:00.000Z", audience: ["Bo", "ana"] },
    { speaker: "Bo", text: "three", time: "2026-03-13T09:06:00.000Z", audience: ["Bo", "ana"] },
  ]);
  await expect(rowsOf("Dear all,\nthe kiln is fixed.\nNote: it runs hot.\nBest")).rejects.toThrow(/--format/);
});

test.each([
  ["lines that somebody typed", "Ivo: hi\nWren: yo", /public/],
  ["a messenger's log", "[2026-03-13 09:05] Ivo: hi\n[2026-03-13 09:06] Wren: yo", /private to Ivo, Wren/],
  ["a query on IRC", "[09:05] <ivo> hi\n[09:06] <wren> I left #kiln", /private to ivo, wren/],
  ["a channel on IRC", "[09:04] -!- ivo has joined #kiln\n[09:05] <ivo> hi\n[09:06] <wren> yo", /public/],
  ["a talk with an assistant", "User: hi\nAssistant: hello\nUser: bye", /private to user-\w{10}\./],
  [
    "one copied from its page",
    "You said:\nhi\nChatGPT said:\nhello\nYou said:\nbye\nChatGPT said:\nbye",
    /private to user-/,
  ],
])("who may see %s", async (_, log, access) =>
  expect((await read(saved(log, "log.txt"), { format: "text" })).access).toMatch(access),
);

describe("encodings", () => {
  test("an accent far into a file is found before anything is read", async () => {
    const file = Buffer.from(`${`Ivo: ${"x".repeat(999)}\n`.repeat(80)}Zoë: café`, "latin1");
    await expect(openChats(saved(file))).rejects.toThrow(/line 81: is not valid UTF-8/);
    expect((await rowsOf(file, { encoding: "latin1" })).at(-1)).toEqual({ speaker: "Zoë", text: "café" });
  });

  const encoded = (text, encoding) => {
    const all = new TextDecoder(encoding).decode(
      Uint8Array.from({ length: 256 }, (_, byte) => byte),
      { stream: true },
    );
    return Buffer.from([...text].map((char) => all.indexOf(char)));
  };

  test.each([
    ["windows-1250", "Dziękuję, będę w środę."],
    ["windows-1250", "Ask Michał about it."],
    ["windows-1250", "Přijdu zítra večer."],
    ["windows-1250", "Hétfőn délelőtt jövök."],
    ["windows-1254", "Tamam, kapıyı açık bırak."],
    ["windows-1254", "We fly to İzmir."],
    ["windows-1257", "Ačiū, dar kažką?"],
    ["windows-1250", "Ask Petrović."],
    ["windows-1251", "привет, как дела?"],
    ["windows-1251", "Я"],
    ["windows-1252", "Très bien, où ça? Peut-être après le dîner."],
    ["windows-1252", "It’s £40, or €45, for 20 m³ at the café."],
  ])("%s is refused at its line, until it is named: %s", async (encoding, text) => {
    const file = encoded(`Ivo: hi\nAna: ${text}`, encoding);
    await expect(rowsOf(file)).rejects.toThrow(/line 2: is not valid UTF-8.*Excel.*--encoding: windows-1252/);
    expect((await rowsOf(file, { encoding }))[1].text).toBe(text);
  });

  const wide = Buffer.from("Ana: hi\n", "utf16le");
  test.each([
    ["UTF-16 with no mark", wide, undefined, /line 1: is not valid UTF-8.*utf-16le/],
    ["UTF-16 added to UTF-8", Buffer.concat([Buffer.from("Ivo: hi\n"), wide]), undefined, /line 2: is not valid/],
    ["UTF-32", Buffer.from("\ufeff\0A\0:\0 \0h\0i\0", "utf16le"), undefined, /is not valid UTF-16LE/],
    ["a file cut within a letter", Buffer.from("Ivo: hi\nAna: café").subarray(0, -1), undefined, /line 2: is not/],
    ["a file that is not what it is named", Buffer.from("Ana: café!", "latin1"), "utf-8", /line 1: is not valid/],
    ["UTF-8 under another name", "Ana: café", "windows-1252", /holds UTF-8, not windows-1252/],
  ])("%s is never garbled", (_, file, encoding, fault) => expect(rowsOf(file, { encoding })).rejects.toThrow(fault));

  test("the NULs that pad a text do not make it UTF-16", async () =>
    expect(await rowsOf("Ivo: hi\0\0\0\0\0\0\nAna: ok")).toHaveLength(2));

  test("a byte-order mark outweighs --encoding", async () => {
    const chat = await read(saved("\ufeffAna: café"), { encoding: "windows-1252" });
    expect(chat).toMatchObject({ encoding: "utf-8", rows: [{ speaker: "Ana", text: "café" }] });
  });

  test("UTF-8 stays so, whatever its words say of encodings", async () => {
    const text = '<meta charset="windows-1252"> gives caf\ufffd, not café';
    expect((await rowsOf(`Ivo: ${text}`))[0].text).toBe(text);
  });

  test("a picture is not text", () =>
    expect(rowsOf(Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"))).rejects.toThrow(/not valid UTF-8/));
});

describe("tables", () => {
  test("give what the same rows give as JSON", async () => {
    const { rows, lines } = await read(fixture("table.csv"));
    expect(rows).toEqual((await read(fixture("native.jsonl"))).rows);
    expect(lines).toEqual([2, 3, 5]);
  });

  test.each([";", "\t", "|"])("with %j, a title, empty rows, and date and time apart", async (separator) => {
    const file = 'Minutes of "the club\n\nDate,Time,FROM,Message,Mood\n,,,,\n13/03/2026,9:05 pm, Ana ,a 5" cone,calm\n';
    expect(await rowsOf(file.replaceAll(",", separator))).toEqual([
      { speaker: "Ana", text: 'a 5" cone', time: "2026-03-13T21:05:00.000Z", metadata: { Mood: "calm" } },
    ]);
  });

  test("with a column map", async () => {
    const path = saved("Quem,O quê,Time\nAna,olá,00:10\n", "chat.csv");
    await expect(read(path)).rejects.toThrow(/line 1.*--columns/);
    const { rows } = await read(path, { columns: { speaker: "quem", text: "O quê", time: "" } });
    expect(rows).toEqual([{ speaker: "Ana", text: "olá", metadata: { Time: "00:10" } }]);
  });

  test.each([
    ["speaker,text\nAna,hi\nBo,yes, please\n", /line 3: has 3 cells/],
    ['speaker,text\nAna,hi\nBo,"yes\nCy,no\n', /line 3: a quotation mark/],
    ['speaker,text\nBo,"yes\nCy,say "no" now\n', /line 2: a quotation mark/],
    ["speaker,text\nAna,hi\n,who\n", /line 3: "speaker" is empty/],
  ])("%j is refused", (file, message) => expect(rowsOf(file)).rejects.toThrow(message));
});

test("an archive past the limit, or one that lies about its size, is refused", async () => {
  const huge = ["a", "b", "c"].map((name) => [`${name}.txt`, "A: x", 2 ** 31]);
  await expect(rowsOf(zip(huge))).rejects.toMatchObject({ code: "too_large" });
  await expect(rowsOf(zip([["a.txt", "A: x\n".repeat(1000), 10]]))).rejects.toThrow(/a.txt: cannot be read/);
  await expect(rowsOf(zip([["a.txt", "A: x"]]).subarray(0, 50))).rejects.toMatchObject({ code: "invalid" });
});

const samples = dataSet("public export samples", "exports");
describe.runIf(samples)("public samples", () => {
  const filesOf = (folder) =>
    readdirSync(join(samples, folder))
      .filter((name) => !/^(LICENSE|target)/.test(name))
      .sort();

  test("WhatsApp's match the expected rows that come with them", async () => {
    const target = JSON.parse(readFileSync(join(samples, "whatsapp/target.json"), "utf8")).reverse();
    expect(filesOf("whatsapp").length).toBeGreaterThan(0);
    for (const name of filesOf("whatsapp")) {
      const { rows } = await read(join(samples, "whatsapp", name));
      const flat = rows.map(({ time, speaker, text }) => ({
        timestamp: time.slice(0, 19),
        author: speaker,
        message: text.replaceAll("\n", " "),
      }));
      expect(flat, name).toEqual(target);
    }
  });

  test.each(["test_batch_export.json", "test_single_export.json"])("Telegram's %s", async (name) => {
    expect((await read(join(samples, "telegram", name))).rows).toMatchObject([
      { speaker: "Author 1", text: "Minimal Message", time: "2018-12-05T10:39:10.000Z" },
      { speaker: "Author 2", text: "Link:https://telegram.org/", time: "2018-12-05T10:49:24.000Z" },
    ]);
  });

  test("ChatGPT's, which names no current branch, follows the latest", async () => {
    const { rows } = await read(join(samples, "chatgpt/conversations.json"));
    expect(
      rows.map(({ id, speaker, time }) => [
        id.split(":").at(-1),
        speaker.match(/user|assistant/)[0],
        Date.parse(time) / 1000,
      ]),
    ).toEqual([
      ["msg-1", "user", 1700000001],
      ["msg-2", "assistant", 1700000010],
      ["msg-a", "user", 1700001001],
      ["msg-b-branch2", "assistant", 1700001020],
    ]);
  });

  test.each([
    [
      "telegram",
      "telegram",
      [
        [2, 2],
        [2, 2],
      ],
    ],
    ["chatgpt", "chatgpt", [[4, 2]]],
    [
      "webvtt",
      "vtt",
      [
        [13, 2],
        [5, 3],
        [13, 3],
        [3, 2],
      ],
    ],
  ])("%s: messages and speakers, with no markup left", async (folder, format, counts) => {
    const chats = await Promise.all(filesOf(folder).map((name) => read(join(samples, folder, name))));
    expect(chats.map(({ rows }) => [rows.length, new Set(rows.map(({ speaker }) => speaker)).size])).toEqual(counts);
    expect(new Set(chats.map((chat) => chat.format))).toEqual(new Set([format]));
    expect(said(chats.flatMap(({ rows }) => rows)).join()).not.toMatch(/[<>{}]|NOTE/);
  });
});
