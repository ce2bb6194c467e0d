import { expect, test } from "vitest";
import { fixture, read, rowsOf, saved, zip } from "../../test/read.js";

const json = JSON.stringify;
const texts = async (content) => (await rowsOf(content)).map(({ text }) => text);

test("Messenger: mended text, oldest first, private to its participants", async () => {
  const { rows, skipped } = await read(fixture("messenger.json"));
  const chat = { channel: "Kiln équipe", audience: ["Ivo", "Wren", "Zoë"] };
  expect(rows).toEqual([
    { ...chat, speaker: "Zoë", text: "The crème glaze cracked 😬", time: "2026-03-13T09:05:00.000Z" },
    { ...chat, speaker: "Wren", text: "I will bring cones", time: "2026-03-13T09:07:00.000Z" },
  ]);
  expect(skipped).toEqual({ "deleted messages": 1 });
  const messages = [{ senderName: "Zoë", text: "Olá", timestamp: 1773392700000, media: [{ uri: "./media/1.jpg" }] }];
  messages.push({ senderName: "Ivo", text: "Reacted 👍 to your message ", timestamp: 1773392800000 });
  expect(await rowsOf(json({ participants: ["Zoë", "Ivo"], threadName: "Ivo_3", messages }))).toMatchObject([
    { text: "Olá", audience: ["Ivo", "Zoë"], attachments: [{ uri: "./media/1.jpg" }] },
  ]);
});

test("Telegram: forwards and quotations are marked, and the clock keeps its offset", async () => {
  const row = {
    type: "message",
    date: "2026-03-14T00:20:00",
    date_unixtime: "1773436800",
    from: "Ivo",
    from_id: "user7",
  };
  const messages = [
    { ...row, id: 1, forwarded_from: "Wren", text: "I am moving.\nI sold the kiln." },
    { ...row, id: 2, text: ["She said ", { type: "blockquote", text: "I quit" }, "so I stay"] },
  ];
  const rows = await rowsOf(json({ id: 3, type: "private_group", messages }));
  expect(rows.map(({ text }) => text)).toEqual([
    "> Forwarded from Wren:\n> I am moving.\n> I sold the kiln.",
    "She said \n> I quit\nso I stay",
  ]);
  expect(rows[0]).toMatchObject({ time: "2026-03-13T21:20:00.000Z", utcOffsetMinutes: 180 });
});

test("Discord: forwards, embeds and long quotations, in a channel that is not known to be open", async () => {
  const [person, bot] = [{ id: "5" }, { id: "6", isBot: true }];
  const embeds = [{ title: "Firing 12", fields: [{ name: "Peak", value: "1222" }] }];
  const messages = [
    { id: "1", author: person, content: "fyi", reference: { messageId: "9" }, forwardedMessage: { content: "I quit" } },
    { id: "2", author: bot, content: "Done", embeds },
    { id: "3", author: person, content: ">>> I am out\nfor good", embeds },
  ];
  const rows = await rowsOf(json({ guild: {}, channel: { id: "2", type: "GuildTextChat" }, messages }));
  expect(rows.map(({ text, replyTo, audience }) => [text, replyTo, audience])).toEqual([
    ["fyi\n> Forwarded:\n> I quit", undefined, ["5", "6"]],
    ["Done\nFiring 12\nPeak: 1222", undefined, ["5", "6"]],
    ["> I am out\n> for good\n> Firing 12\n> Peak: 1222", undefined, ["5", "6"]],
  ]);
});

test("a crowd is not made an audience unasked", async () => {
  const messages = Array.from({ length: 1025 }, (_, id) => ({ id, author: { id }, content: "hi" }));
  const file = json({ guild: {}, channel: {}, messages });
  await expect(rowsOf(file)).rejects.toThrow(/over 1024 people.*--public/);
  expect(await rowsOf(file, { audience: "everyone" })).toHaveLength(1025);
});

test("Slack: blocks and attachments", async () => {
  const mrkdwn = (text) => ({ type: "mrkdwn", text });
  const typed = [
    { type: "rich_text", elements: [{ type: "rich_text_section", elements: [{ type: "text", text: "see" }] }] },
  ];
  const rows = [
    {
      bot_id: "B",
      text: "Kiln 2",
      blocks: [{ type: "section", text: mrkdwn("Kiln 2 is cooling"), fields: [mrkdwn("800 C")] }],
    },
    { bot_id: "B", text: "Alert", attachments: [{ fallback: "x", fields: [{ title: "Vent", value: "shut" }] }] },
    { user: "U", text: "see", blocks: typed, attachments: [{ is_share: true, author_name: "Wren", text: "I quit" }] },
    { user: "U", text: "", blocks: typed },
    { bot_id: "B", text: "*see*", blocks: typed },
    { bot_id: "B", text: "News", blocks: typed },
  ];
  expect(await texts(json(rows.map((row, n) => ({ type: "message", ts: `1773392700.00010${n}`, ...row }))))).toEqual([
    "Kiln 2 is cooling\n800 C",
    "Alert\nVent: shut",
    "see\n> Wren\n> I quit",
    "see",
    "*see*",
    "News\nsee",
  ]);
});

test("Slack: an organisation's export, with comments on a file", async () => {
  const day = json([{ type: "message", user: "W1", text: "ok", ts: "1773392700.000100" }]);
  const rows = await rowsOf(
    zip([
      ["org_users.json", json([{ id: "W1", real_name: "Ivo Brand" }])],
      ["teams/Studio/channels.json", json([{ id: "C1", name: "kiln" }])],
      ["teams/Studio/kiln/2026-03-13.json", day],
      ["teams/Studio/FC:F07AB:Rota 3/4/2026-03-13.json", day],
    ]),
  );
  expect(rows.map(({ id, speakerName, audience }) => [id.split(":")[1], speakerName, audience])).toEqual([
    ["F07AB", "Ivo Brand", ["W1"]],
    ["C1", "Ivo Brand", undefined],
  ]);
});

test("Slack: a message with no user of its own does not stop the import", async () => {
  const comment = { type: "message", subtype: "file_comment", ts: "1773392700.000100", text: "Nice" };
  const rows = await rowsOf(json([{ ...comment, comment: { user: "U1" } }, comment]));
  expect(rows.map(({ speaker }) => speaker)).toEqual(["U1", "unknown"]);
});

test("Zoom: a chat with a direct message, its older forms, and captions", async () => {
  const { rows, skipped } = await read(fixture("zoom.txt"));
  const all = ["Inês Faria", "Tomás Reis", "Wren"];
  expect(rows.map(({ speaker, text, audience }) => [speaker, text, audience])).toEqual([
    ["Inês Faria", "I fire on Friday\nnote: bring cones", all],
    ["Wren", "> I fire on Friday\n\nWhat time?", all],
    ["Tomás Reis", "I cracked her vase", ["Wren"]],
  ]);
  expect(skipped).toEqual({ reactions: 1 });
  for (const file of [
    "10:01:02\t From  Ivo Brand : at 9: ok",
    "10:01:02 From Ivo Brand to Everyone (in Meeting):\n\tat 9: ok",
    "10:01:02\tIvo Brand:\tat 9: ok",
    "[Ivo Brand] 10:01:02\nat 9: ok\n",
  ]) {
    expect(await rowsOf(file)).toMatchObject([
      { speaker: "Ivo Brand", text: "at 9: ok", metadata: { at: "10:01:02" }, audience: ["Ivo Brand"] },
    ]);
  }
});

test.each(["[10:01] ", "", "[2026-03-13 10:01] "])(
  "IRC's notices are no part of a message, after %j",
  async (stamp) => {
    const log = `${stamp}<ivo> hello\n=== wren is now known as wren_\n*** Quits: bo\nstray\n${stamp}<wren_> ivo: hi\n${stamp}<ivo> yo`;
    const { rows, skipped } = await read(saved(log));
    expect(rows.map(({ text }) => text)).toEqual(["hello", "ivo: hi", "yo"]);
    expect(skipped).toEqual({ "system notices": 2, "text that belongs to no message": 1 });
  },
);

test("an archive of IRC, with the channel and the day before each line", async () => {
  const lines = [
    "[23:59:01] <ivo>\t vent: open  ",
    "=== wren is now known as wren_",
    "[23:59] <wren_> ivo: hi",
    "[23:59] <ivo> yo",
  ];
  const { rows, skipped } = await read(saved(lines.map((line) => `kiln-dev 2026-03-13 ${line}`).join("\n")));
  expect(rows[0]).toEqual({
    speaker: "ivo",
    text: "vent: open",
    channel: "kiln-dev",
    time: "2026-03-13T23:59:01.000Z",
  });
  expect([rows.length, skipped]).toEqual([3, { "system notices": 1 }]);
});

test.each([
  "From ivo@example.com Fri Mar 13 09:05:00 2026\nFrom: Ivo\nTo: Wren\nSubject: Cones\n\nWren: bring some.",
  "From: Ivo\nTo: Wren\nDate: Friday\nSubject: Cones\n\nBring some.",
  "Von: Ivo <ivo@example.com>\nAn: wren@example.com\nBetreff: Kegel\n\nBring welche mit.",
  "# Faults\n\n## Cracks\nCause: haste\nFix: dry it\n\n## Blisters\nCause: heat\nFix: less",
  "From ivo@example.com Fri Mar 13 09:05:00 2026\nSubject: Rota\n\nname, comment\nWren, late",
  "# Changes\n\nFixed: the door\nFixed: the vent\nFixed: the lid\nAdded: a shelf",
  "# Help\n\nQ: How hot?\nA: Cone six.\nQ: How long?\nA: A day.",
  "Delivered-To: wren\nFrom: Ivo\nSubject: Play\n\nKing: Go.\nFool: No.\nKing: Go!\nFool: No!\nKing: Then stay.\nFool: No.",
  "# Setup\n\n```yaml\nkiln: a\ncone: 6\nkiln: b\ncone: 9\n```",
  "# Firing\n\nKiln: the large one\nCone: six\nShelves: four",
  "Note: vent first.\nWarning: it is hot.\nNote: wait.\nWarning: still hot.",
])("a mail or a page is not a chat: %j", (file) => expect(rowsOf(file)).rejects.toThrow(/not in a chat format/));

test("a chat under a heading is one", async () => {
  expect(await texts("# Log\n\n**Ivo:** a\n\n**Wren:** b\n\n**Ivo:** c\n\n**Wren:** d")).toEqual(["a", "b", "c", "d"]);
});

test("names that differ in letter case alone are reported", async () => {
  expect((await read(saved("WREN: hi\nIvo: hello\nWren: bye"))).notes).toEqual([
    expect.stringMatching(/"WREN" and "Wren".*two people/),
  ]);
});

test("a table is a chat in Markdown too, unless it is part of a page", async () => {
  const table = "| Name | Comment |\n|---|:---:|\n| Wren | late |";
  expect((await read(saved(table, "a.md"))).rows).toEqual([{ speaker: "Wren", text: "late" }]);
  await expect(read(saved(`# Rota\n\n${table}`, "a.md"))).rejects.toThrow(/not in a chat format/);
});
