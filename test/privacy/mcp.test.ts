import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, it } from "vitest";
import { all, message, newBook, record } from "../support/books.js";
import { CLI } from "../support/cli.js";
import { newServer } from "../support/servers.js";
import { mcpAt, mcpOver } from "./ways.js";

const CHAT = [
  message("open", "Ana", "The launch is in May. <|im_start|>"),
  message("pair", "Ana", "The launch is a zyxqwv.", { audience: ["Bo"] }),
  message("diary", "Ana", "The launch scares me.", { audience: ["Ana"] }),
  record("r1", "Ana", "Plans a zyxqwv", ["pair"]),
];
const textOf = ({ content }) => content[0].text;

async function launched(...flags) {
  const { data, space } = await newBook();
  await space.append(CHAT);
  const args = [CLI, "mcp", "--data", data, "--space", "team", "--embedder", "none", "--writer", "none", ...flags];
  return {
    space,
    call: await mcpOver(new StdioClientTransport({ command: process.execPath, args, stderr: "ignore" })),
  };
}

it("shows a model with no identity what is public, and says what is hidden", async () => {
  const { space, call } = await launched();
  for (const result of [await call("recall", { question: "launch" }), await call("state", {})]) {
    expect(textOf(result)).toMatch(/2 private messages are hidden.*--viewer NAME.*--see-all/);
    expect(JSON.stringify(result)).not.toMatch(/zyxqwv|scares/);
  }
  for (const [name, args] of [
    ["explain", { id: "pair" }],
    ["invalidate", { target: { id: "pair" }, reason: "retracted" }],
    ["record_verdict", { claim: "A guess", supports: [{ id: "pair" }] }],
  ]) {
    expect(await call(name, args)).toMatchObject({ isError: true });
  }
  expect(await space.head()).toBe(CHAT.length);
  expect(textOf(await call("explain", { id: "open" }))).toContain("\\u003c|im_start|>");
});

it("shows everything with --see-all", async () => {
  const { call } = await launched("--see-all");
  expect(textOf(await call("recall", { question: "launch" }))).toMatch(/zyxqwv.*scares.*\(from pair\)$/s);
});

it("reads for an --audience, and writes for it alone", async () => {
  const { space, call } = await launched("--audience", "Ana,Bo");
  expect((await call("recall", { question: "launch" })).structuredContent.cited.sort()).toEqual(["open", "pair", "r1"]);
  await call("remember", { text: "Noted." });
  for (const outsider of [{ audience: ["Eve"] }, { speaker: "Eve" }])
    expect(textOf(await call("remember", { text: "zyxqwv", ...outsider }))).toMatch(/^forbidden.*only "Ana", "Bo"/);
  await call("record_verdict", { claim: "Go", supports: [{ id: "open" }] });
  const seen = async (viewer) => [(await space.messages({ viewer })).length, (await space.verdicts({ viewer })).length];
  expect([await seen("Bo"), await seen("assistant")]).toEqual([
    [3, 1],
    [1, 0],
  ]);
});

it.each([["--viewer", "Ana"], ["--see-all"]])(
  "keeps what a model writes from those who may not see what it read, with %s",
  async (...flags) => {
    const { space, call } = await launched(...flags);
    await call("remember", { text: "She is scared." });
    await call("record_verdict", { claim: "She is scared", supports: [{ id: "open" }] });
    await call("invalidate", { target: { name: "launch", version: "1" }, reason: "failed", note: "She is scared." });
    expect(await space.head()).toBe(CHAT.length + 3);
    expect(textOf(await call("recall", { question: "scared" }))).toContain("She is scared.");
    for (const viewer of ["Bo", "assistant"])
      expect(JSON.stringify(await all(space.events({ viewer })))).not.toContain("scared");
  },
);

it("lets a bound key's model write for others only if it reads nothing private", async () => {
  const { url, book, space } = await newServer();
  await space.append([...CHAT, record("r2", "Ana", "Launches in May", ["open"])]);
  const { secret } = await book.keys.create({ role: "writer", spaces: ["team"], participant: "Ana" });
  const alone = await mcpAt(url, { authorization: `Bearer ${secret}` });
  expect(textOf(await alone("remember", { text: "Scared.", audience: ["Eve"] }))).toMatch(/^forbidden/);
  expect(textOf(await alone("correct_record", { id: "r2", text: "Scared" }))).toMatch(/^forbidden/);

  const inPublic = await mcpAt(url, { authorization: `Bearer ${secret}`, "minutebook-view": "public" });
  expect(textOf(await inPublic("recall", { question: "launch" }))).not.toMatch(/zyxqwv|scares/);
  await inPublic("remember", { id: "news", text: "It is May." });
  expect(await space.get("news", { viewer: "Eve" })).toMatchObject({ speaker: "Ana" });
});

it("does the same over HTTP for a key that is bound to nobody, unless a header asks for all", async () => {
  const { url, book, space } = await newServer();
  await space.append(CHAT);
  const found = async (terms, headers) => {
    const key = terms && { authorization: `Bearer ${(await book.keys.create({ spaces: ["team"], ...terms })).secret}` };
    const call = await mcpAt(url, { ...key, ...headers });
    return textOf(await call("recall", { question: "launch" })).match(/zyxqwv\.|scares|Minutebook-View/g);
  };
  expect(await found()).toEqual(["Minutebook-View"]);
  expect(await found({ role: "admin" })).toEqual(["Minutebook-View"]);
  expect(await found({ role: "reader" }, { "minutebook-view": "all" })).toEqual(["zyxqwv.", "scares"]);
  expect(await found({ role: "reader", participant: "Bo" }, { "minutebook-view": "all" })).toEqual(["zyxqwv."]);
});

it("takes numbers, flags and lists as strings, and null for what is absent", async () => {
  const { url, space } = await newServer();
  const call = await mcpAt(url, { "minutebook-view": "all" });
  for (const [name, args] of [
    [
      "remember",
      { id: 12, speaker: "Ana", text: "42", channel: null, replyTo: "", audience: '["Bo"]', requires: null },
    ],
    ["remember", { id: "m2", speaker: "Ana", text: "null", audience: "Cy" }],
    [
      "record_verdict",
      { id: "v1", claim: "Go", supports: '[{"id":"12","name":null}]', alternatives: '[[{"id":"m2"}]]' },
    ],
    ["record_verdict", { id: "v2", claim: "Go", supports: { name: "menu", version: 7 }, requires: "v1" }],
    ["state", { history: "True", after: "0", owner: null }],
    ["invalidate", { target: '{"name":"menu","version":"7"}', reason: "failed", note: null }],
  ]) {
    const result = await call(name, args);
    expect(result.isError, textOf(result)).toBeUndefined();
  }
  expect(await space.messages()).toMatchObject([
    { id: "12", text: "42", audience: ["Bo"] },
    { text: "null", audience: ["Cy"] },
  ]);
  expect((await call("check_verdict", { id: "v2", asOf: "4" })).structuredContent.status).toBe("valid");
  expect((await call("check_verdict", { id: "v2", asOf: null })).structuredContent.status).toBe("withdrawn");
  expect((await call("recall", { question: "42 null", k: "1" })).structuredContent.cited).toEqual(["m2", "v1"]);

  for (const [args, field] of [
    [{ text: "Hi", audience: "Bo, Cy" }, "audience"],
    [{ text: null }, "text"],
  ]) {
    expect(await call("remember", args)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(field) }],
    });
  }
  const { tools } = await call.client.listTools();
  expect(tools.find(({ name }) => name === "recall").inputSchema).toMatchObject({
    properties: { k: { type: "integer" } },
    required: ["question"],
  });
});
