import { readFileSync } from "node:fs";
import { LIMITS } from "@minutebook/core";
import { describe, expect, test } from "vitest";
import { fixture, jsonl, read, rowsOf, saved } from "../../test/read.js";
import { jsonRows } from "../json/rows.js";
import { READ_LIMITS } from "../limits.js";

const text = readFileSync(fixture("native.jsonl"), "utf8");
const objects = text
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const clean = objects.map((row) => ({ ...row, time: new Date(row.time).toISOString() }));
const ok = { speaker: "Ana", text: "ok" };

describe("a file as people save it", () => {
  test.each([
    ["clean", text],
    ["BOM, CRLF and blank lines", `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["UTF-16 big-endian", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["a Markdown fence", `\`\`\`jsonl\n${text}\`\`\``],
    ["an array", JSON.stringify(objects, null, 2)],
    ["a wrapper", JSON.stringify({ exported: 3, messages: objects })],
    ["rows cut out of an array", text.replaceAll("}\n", "},\n")],
    ["trailing commas", `[${text.replaceAll("}\n", ",},\n")}]`],
    [
      "numeric ids and nulls",
      jsonl(...objects.map((row) => ({ ...row, id: Number(row.id), kind: null, content: null }))),
    ],
    [
      "synonyms",
      text.replaceAll('"speaker"', '"Author"').replaceAll('"text"', '"BODY"').replaceAll('"time"', '"sent_at"'),
    ],
  ])("%s", async (_, content) => expect(await rowsOf(content)).toEqual(clean));
});

test("a 64-bit id is not rounded", async () => {
  const [row] = await rowsOf('{"id":1203456789012345671,"speaker":"A","text":"1203456789012345671, NaN","x":NaN}');
  expect(row).toEqual({ id: "1203456789012345671", speaker: "A", text: "1203456789012345671, NaN" });
});

test("unknown keys become metadata, and printed events lose their stamps", async () => {
  const printed = { seq: 1, recordedAt: "2026-01-01T00:00:00Z" };
  const file = `${jsonl({ ...ok, ...printed, type: "message", mood: [1], metadata: { a: 1 } }, { ...printed, type: "verdict", claim: "x" })}
    {"speaker":"Bo","text":"hi","__proto__":{"x":1},"data":[{"y":2}]}`;
  const { rows, skipped } = await read(saved(file));
  expect(rows[0]).toEqual({ ...ok, metadata: { mood: [1], a: 1 } });
  expect(JSON.stringify(rows[1].metadata)).toBe('{"__proto__":{"x":1},"data":[{"y":2}]}');
  expect(skipped).toEqual({ "events that are not messages": 1 });
});

test("a wrapper's audience covers its messages, wherever it stands", async () => {
  expect(await rowsOf(JSON.stringify({ messages: [ok], audience: ["Bo"], channel: "dm" }))).toEqual([
    { ...ok, audience: ["Bo"], channel: "dm" },
  ]);
});

test("an audience that comes too late to be applied is refused", async () => {
  const rows = Array(40).fill({ ...ok, text: "x".repeat(READ_LIMITS.rowChars / 39) });
  await expect(rowsOf(JSON.stringify({ messages: rows, audience: ["Bo"] }))).rejects.toThrow(/"audience" comes after/);
});

test("OpenAI turns", async () => {
  const agent = { byAgent: true, audience: ["Wren"] };
  expect((await read(fixture("openai.json"))).rows).toEqual([
    { ...agent, speaker: "system", kind: "system", text: "You schedule the kiln." },
    {
      speaker: "Wren",
      text: "Is Friday free?",
      attachments: [{ uri: "https://example.com/rota.png" }],
      metadata: { role: "user" },
      audience: ["Wren"],
    },
    { ...agent, speaker: "assistant", kind: "tool_call", callId: "call_1", text: 'rota({"day":"fri"})' },
    { ...agent, speaker: "tool", kind: "tool_result", callId: "call_1", text: "booked by Inês" },
    { ...agent, speaker: "assistant", text: "No, Inês has it." },
  ]);
  const items = [
    { type: "function_call", call_id: "c", name: "rota", arguments: "{}" },
    { type: "function_call_output", call_id: "c", output: "free" },
  ];
  expect(await rowsOf(jsonl(...items))).toEqual([
    { speaker: "assistant", kind: "tool_call", callId: "c", text: "rota({})" },
    { speaker: "tool", kind: "tool_result", callId: "c", text: "free" },
  ]);
});

test("Anthropic turns", async () => {
  const agent = { byAgent: true, audience: ["Ivo"] };
  expect((await read(fixture("anthropic.json"), { user: "Ivo" })).rows).toEqual([
    { ...agent, speaker: "system", kind: "system", text: "You schedule the kiln." },
    { speaker: "Ivo", text: "Is Friday free?", audience: ["Ivo"] },
    { ...agent, id: "a1", speaker: "assistant", text: "Checking." },
    { ...agent, id: "a1#1", speaker: "assistant", kind: "tool_call", callId: "toolu_1", text: 'rota({"day":"fri"})' },
    { ...agent, speaker: "tool", kind: "tool_result", callId: "toolu_1", text: "booked by Inês" },
  ]);
});

describe("who may see turns", () => {
  const talk = (...texts) => texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }));
  const audiences = async (content) => (await rowsOf(content)).map(({ audience }) => audience?.join());

  test.each([
    ["an array", JSON.stringify(talk("hi", "hello"))],
    ["a table", "role,content\nUser,hi\nAssistant,hello"],
    ["ShareGPT's", jsonl({ from: "human", value: "hi" }, { from: "gpt", value: "hello" })],
  ])("those of %s are private to a user of their own", async (_, content) => {
    const { rows, access } = await read(saved(content));
    const user = rows[0].speaker;
    expect([user, access]).toEqual([expect.stringMatching(/^user-\w{10}$/), `It is private to ${user}.`]);
    expect(rows).toMatchObject([{ audience: [user] }, { audience: [user], byAgent: true }]);
    expect((await rowsOf(content, { audience: "everyone" })).filter(({ audience }) => audience)).toEqual([]);
  });

  test("so is a turn in a role that is not known", async () => {
    const seen = await audiences(jsonl(...talk("hi", "hello"), { role: "critic", content: "curt" }));
    expect(seen).toEqual([expect.stringMatching(/^user-/), seen[0], seen[0]]);
  });

  test("conversations that open alike have two users, and one that grows keeps its own", async () => {
    const [first, second] = ["I keep bees", "I keep goats"].map((text) => ({ messages: talk("hi", "hello", text) }));
    expect(new Set(await audiences(jsonl(first, second))).size).toBe(2);
    const long = ["bees ".repeat(30), "hives ".repeat(30), "thanks"];
    expect((await audiences(jsonl(...talk(...long))))[0]).toBe((await audiences(jsonl(...talk(...long, "ok"))))[0]);
  });

  test("each person in one table sees their own", async () => {
    const rows = ["u1", "u2"].flatMap((user_id) => talk("hi", "hello").map((turn) => ({ ...turn, user_id })));
    expect(await audiences(jsonl(...rows))).toEqual(["u1", "u1", "u2", "u2"]);
  });

  test.each([
    jsonl({ author: "Ana", role: "user", text: "hi" }, { author: "Bo", role: "admin", text: "hello" }),
    jsonl({ author: "Ana", text: "hi" }, { author: "bot", text: "hello" }),
    jsonl({ speaker: "Ana", role: "user", text: "hi" }, { speaker: "Scout", role: "assistant", text: "hello" }),
  ])("a team's rows stay public: %j", async (content) =>
    expect(await audiences(content)).toEqual([undefined, undefined]),
  );
});

test("lines are counted across chunks", async () => {
  const rows = Array.from({ length: 3000 }, (_, n) => ({ speaker: "Zoë", text: `\\"}é ${"x".repeat(n % 90)}` }));
  const chat = await read(saved(JSON.stringify({ messages: rows }, null, 1).replaceAll("\n", "\r\n")));
  expect(chat.rows).toEqual(rows);
  expect(chat.lines).toEqual(rows.map((_, n) => 3 + 4 * n));
});

describe("a fault names the file, line and field", () => {
  const line = JSON.stringify(ok);
  test.each(
    [
      [`${line}\n\n{"text":"hi"}`, "invalid", /chat, line 3: "speaker" is missing/],
      [`${line}\n{"speaker":"Bo","words":"hi"}`, "invalid", /line 2: "text" is missing.*"words".*--columns/],
      [`${line}\n{"speaker":["Bo"],"text":"hi"}`, "invalid", /line 2: "speaker" must be a string/],
      [`${line}\n{"speaker":"Bo","text":{"a":1}}`, "invalid", /line 2: "text" must be a string or/],
      [`${line}\n{"speaker":"Bo","text":"hi","sent":"soon"}`, "invalid", /line 2: "sent" is "soon"/],
      [`${line}\n{"speaker":"Bo","text":"hi","audience":[]}`, "invalid", /line 2: "audience" must not be empty/],
      [`${line}\n{"speaker":"Bo","text":"hi\n${line}`, "invalid", /line 2: is not valid JSON \(a string is not closed/],
      [`${line}\n{"speaker":"Bo","text":"hi"\n${line}`, "invalid", /line 3: is not valid JSON.*begins on line 2/],
      [`${line}\n"hi"`, "invalid", /line 2: must be a JSON object/],
      [`[\n${line},\n${line}`, "invalid", /line 1: .*ends before this \[ is closed/],
      [`{"messages":[\n${line},\n{"speaker":Bo}]}`, "invalid", /line 3: is not valid JSON/],
      [
        Buffer.concat([Buffer.from(`${text}{"text":"`), Buffer.from([0xff, 0x22])]),
        "invalid",
        /line 4: is not valid UTF-8/,
      ],
      [jsonl(ok, { ...ok, text: "x".repeat(LIMITS.textBytes + 1) }), "too_large", /line 2: "text" is longer/],
      [`${line}\n{"a":${"[".repeat(100_000)}`, "too_large", /line 2: is nested deeper/],
      ["[".repeat(100_000), "too_large", /line 1: is nested deeper/],
    ].map(([content, code, message]) => ({ content, code, message })),
  )("$message", async ({ content, code, message }) => {
    await expect(rowsOf(content)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});

test("an endless line is refused after a bounded read", async () => {
  let chars = 0;
  async function* chunks() {
    yield '{"text":"';
    for (; ; chars += 65_536) yield "x".repeat(65_536);
  }
  const rows = jsonRows({ name: "endless", encoding: "utf-8", chunks }, { holdsRows: () => false });
  await expect(rows.next()).rejects.toMatchObject({ code: "too_large" });
  expect(chars).toBeLessThan(2 * READ_LIMITS.rowChars);
});

test("a wrapper too large to hold is streamed", async () => {
  async function* chunks() {
    yield '{"name":"big","messages":[';
    for (;;) yield '{"text":"hi"},';
  }
  const rows = jsonRows(
    { name: "big", encoding: "utf-8", chunks },
    { holdsRows: (key) => key === "messages", maxChars: 100 },
  );
  expect((await rows.next()).value).toMatchObject({ fields: { text: "hi" }, wrapper: { name: "big" } });
});

test.each([30, 70, 150, 10_000])(
  "wrappers within wrappers give the same rows when %i characters are held",
  async (maxChars) => {
    const chat = (id) => ({ id, messages: [1, 2, 3, 4, 5, 6].map((n) => ({ n })) });
    async function* chunks() {
      yield JSON.stringify({ chats: { list: [chat("a"), chat("b")] }, list: [chat("c")] }, null, 1);
    }
    const layout = { holdsRows: (key) => ["chats", "list", "messages"].includes(key), maxChars: maxChars + 60 };
    let seen = "";
    for await (const { fields, wrapper } of jsonRows({ name: "nested", chunks }, layout)) seen += wrapper.id + fields.n;
    expect(seen).toBe("a1a2a3a4a5a6b1b2b3b4b5b6c1c2c3c4c5c6");
  },
);
