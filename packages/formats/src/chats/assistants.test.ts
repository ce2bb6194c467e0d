import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, jsonl, read, rowsOf, saved, zip } from "../../test/read.js";

const textOf = (name) => readFileSync(fixture(name), "utf8");
const turns = (rows) =>
  rows.map(({ speaker, byAgent, kind = "speech", text }) => `${byAgent ? speaker : "user"} ${kind} ${text}`);

test("Claude: a channel for each conversation, and a file's text is not its sender's", async () => {
  const archive = zip([
    ["conversations.json", textOf("claude.json")],
    ["users.json", '[{"uuid":"acct-1"}]'],
  ]);
  const { rows, format } = await read(saved(archive));
  expect([format, turns(rows)]).toEqual([
    "claude",
    [
      "user speech Why does celadon craze?",
      "attachment tool_result I use 30 parts feldspar.",
      'assistant tool_call lookup({"q":"crazing"})',
      "lookup tool_result Expansion mismatch",
      "assistant speech It shrinks more than the clay.",
      "user speech Convert 1222 C",
    ],
  ]);
  expect([...new Set(rows.map(({ channel }) => channel))]).toEqual(["Glazes", "k2"]);
  expect(rows.filter(({ kind }) => !kind).map(({ id }) => id)).toEqual([
    "claude:k1:t1",
    "claude:k1:t2",
    "claude:k2:t3",
  ]);
});

test("Claude Code: what the program adds is not the user's speech", async () => {
  const { rows, format } = await read(fixture("claude-code.jsonl"));
  expect([format, turns(rows)]).toEqual([
    "claude-code",
    [
      "user speech Count the firings",
      "system system <system-reminder>I live in /srv.</system-reminder>",
      'assistant tool_call Bash({"command":"wc -l log"})',
      "tool tool_result 41 log",
      "assistant speech There were 41.",
    ],
  ]);
  expect([rows[2].callId, rows[3].callId]).toEqual(["t1", "t1"]);
});

test("Claude: two conversations with one title are two channels", async () => {
  const talk = (uuid) => ({ uuid, name: "Untitled", chat_messages: [{ uuid: "1", sender: "human", text: "hi" }] });
  const rows = await rowsOf(JSON.stringify([talk("k1"), talk("k2")]));
  expect(rows.map(({ channel }) => channel)).toEqual(["Untitled", "Untitled (k2)"]);
});

test("Claude Code: a session may open with a hook's progress, or come from the SDK", async () => {
  const session = textOf("claude-code.jsonl");
  const hook = jsonl({ type: "progress", sessionId: "s9", uuid: "h", data: { type: "hook_progress" } });
  expect(await rowsOf(`${hook}\n${session}`)).toEqual(await rowsOf(session));
  expect(await rowsOf(session.replaceAll("sessionId", "session_id"))).toEqual(await rowsOf(session));
});

test("Claude Code: a project's folder holds other files too", async () => {
  const folder = zip([
    ["s9.jsonl", textOf("claude-code.jsonl")],
    ["s9/tool-results/b1.txt", "41 log"],
    ["sessions-index.json", '{"version":1,"entries":[]}'],
  ]);
  const { rows, notes } = await read(saved(folder));
  expect(rows).toEqual(await rowsOf(textOf("claude-code.jsonl")));
  expect(notes).toContainEqual(expect.stringMatching(/not read \(2\)/));
});

test("Codex: each message once, from events or else from the model's items", async () => {
  const expected = [
    "user speech Count the firings",
    "assistant tool_call shell(wc -l log)",
    "tool tool_result 41 log",
    "assistant speech There were 41.",
  ];
  const without = (type) => textOf("codex.jsonl").replace(new RegExp(`.*${type}.*\n`, "g"), "");
  expect(turns(await rowsOf(textOf("codex.jsonl")))).toEqual(expected);
  expect(turns(await rowsOf(without("event_msg")))).toEqual([
    expect.stringMatching(/^system system <env/),
    ...expected,
  ]);
  expect(turns(await rowsOf(without("(?:response_item|session_meta)")))).toEqual([expected[0], expected[3]]);
  const unanswered = textOf("codex.jsonl").replace(/.*agent_message.*\n/, "");
  expect(turns(await rowsOf(unanswered))).toEqual(expected);
  const items = without("(?:event_msg|session_meta)")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).payload);
  const earliest = jsonl({ id: "r7", timestamp: null, instructions: null }, { record_type: "state" }, ...items);
  expect(turns(await rowsOf(earliest)).slice(1)).toEqual(expected);
  const item = { type: "UserMessage", content: [{ type: "text", text: "And glazes?" }] };
  const resumed = textOf("codex.jsonl") + jsonl({ type: "event_msg", payload: { type: "item_completed", item } });
  expect(turns(await rowsOf(resumed))).toEqual([...expected, "user speech And glazes?"]);
});

test.each([
  ["claude.json", "acct-1"],
  ["claude-code.jsonl", "s9"],
  ["codex.jsonl", "r7"],
  ["chatgpt.json", "c1"],
])("%s is private to its own user, whom no other export has", async (name, mark) => {
  const [own, other] = [await rowsOf(textOf(name)), await rowsOf(textOf(name).replaceAll(`"${mark}"`, '"another"'))];
  expect(own[0].speaker).not.toBe(other[0].speaker);
  for (const { audience } of own) expect(audience).toEqual([own[0].speaker]);
  expect((await rowsOf(textOf(name), { user: "Wren" }))[0]).toMatchObject({
    speaker: "Wren",
    audience: ["Wren"],
  });
});

test.each([
  ["Cone six is 1222 °C. \ue200cite\ue202turn1search0\ue202turn1view2\ue201", "Cone six is 1222 °C."],
  ['Ask \ue200entity\ue202["people","Bernard Leach",0]\ue201 first.', "Ask Bernard Leach first."],
  ["\ue203It crazes\ue204【4:0†glazes.pdf】 when 【cold】.", "It crazes when 【cold】."],
  ["Fire slowly. citeturn0search2turn0news1 Vent. :contentReference[oaicite:0]{index=0}", "Fire slowly. Vent."],
])("ChatGPT's marks go: %j", async (marked, text) => {
  const message = { author: { role: "assistant" }, content: { parts: [marked] } };
  expect(await rowsOf(JSON.stringify([{ id: "c", mapping: { n: { message } } }]))).toMatchObject([{ text }]);
});

test("the AI SDK's results are tied to their calls", async () => {
  const result = (toolCallId, output) => ({ type: "tool-result", toolCallId, toolName: "rota", output });
  const used = { type: "tool-rota", toolCallId: "k3", state: "output-available", input: {}, output: "full" };
  const rows = await rowsOf(
    jsonl(
      {
        role: "tool",
        content: [result("k1", { type: "text", value: "free" }), result("k2", { type: "json", value: { n: 1 } })],
      },
      { id: "a", role: "assistant", parts: [used, { type: "text", text: "No." }] },
      { role: "assistant", content: "", toolInvocations: [{ ...used, toolCallId: "k4", toolName: "rota" }] },
    ),
  );
  expect(rows.map(({ kind, callId, text }) => [kind, callId, text])).toEqual([
    ["tool_result", "k1", "free"],
    ["tool_result", "k2", '{"n":1}'],
    ["tool_call", "k3", "rota({})"],
    ["tool_result", "k3", "full"],
    [undefined, undefined, "No."],
    ["tool_call", "k4", "rota({})"],
    ["tool_result", "k4", "full"],
  ]);
  expect(rows.slice(2, 5).map(({ id }) => id)).toEqual(["a#tool0", "a#tool1", "a"]);
});
