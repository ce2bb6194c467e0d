import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { minutebookTools } from "@minutebook/adapters/ai-sdk";
import { MinutebookSession } from "@minutebook/adapters/openai-agents";
import { describe, expect, it } from "vitest";
import { dependency, ids, message, newBook, record, verdict } from "../support/books.js";
import { CLI, jsonLines, shell } from "../support/cli.js";
import { scratch } from "../support/needs.js";
import { filesHolding } from "../support/traces.js";
import { chat, replied, said } from "./ways.js";

const WORDS = "I was treated for zyxqwv in the spring, and nobody at work knows.";
const hows = ({ mentions }) => mentions.map(({ id, how }) => `${id} ${how}`);
const write = ({ messages }) =>
  messages.map(({ id, speaker, text }) => ({
    op: "ADD",
    owner: speaker,
    source: speaker,
    layer: "core",
    text,
    supports: [id],
  }));

describe("others' quotations", () => {
  const CHAT = [
    message("b0", "Bo", "The kiln is booked for Friday."),
    message("a1", "Ana", WORDS),
    message("a2", "Ana", "The kiln is booked for Friday. My badge number is 7731-44. Thanks a lot!"),
    message("b1", "Bo", "> was treated for ZYXQWV in the spring, and nobody\nSo sorry."),
    message("b2", "Bo", "She wrote “my badge number is 7731-44”."),
    message("b3", "Bo", "Thanks a lot! The kiln is booked for Friday, then."),
    verdict("v1", ["b0"], { claim: `Go easy: ${WORDS}` }),
  ];

  it("are listed, and stay, but what the engine drew from them goes and is not drawn again", async () => {
    const { space } = await newBook({ writer: { name: "quoting", write } });
    await space.append([...CHAT, message("b4", "Bo", "Ana lives in Leeds.")]);
    await space.settled();
    const listed = ["b1 quotes", "b2 quotes", "v1 quotes", "b4 names"];
    expect(hows(await space.planErasure({ speaker: "Ana" }))).toEqual(listed);
    expect(hows(await space.erase({ speaker: "Ana" }))).toEqual(listed);
    await space.derive();
    expect((await space.state()).map(({ text }) => text)).toEqual([CHAT[0].text, CHAT[5].text]);
    expect(ids(await space.messages())).toEqual(["b0", "b1", "b2", "b3", "b4"]);
  });

  it("are not read by a Writer that comes later, though new words about her are", async () => {
    const { book, space, data } = await newBook();
    await space.append([...CHAT, message("b4", "Bo", "Ana lives in Leeds.")]);
    await space.erase({ speaker: "Ana" });
    await space.say("Bo", "Ana is back.");
    await book.close();
    const again = await newBook({ data, rebuild: true, writer: { name: "quoting", write } });
    await again.space.settled();
    expect((await again.space.state()).map(({ text }) => text)).toEqual([CHAT[0].text, CHAT[5].text, "Ana is back."]);
    expect((await again.space.verify()).faults).toEqual([]);
  });

  it("go on request", async () => {
    const { save, text, json, data } = shell();
    save("chat.jsonl", CHAT);
    await text("append chat.jsonl");
    const { erased } = await json("erase --speaker Ana --quotations --yes");
    expect(erased.sort()).toEqual(["a1", "a2", "b1", "b2", "v1"]);
    expect(["zyxqwv", "ZYXQWV", "7731"].flatMap((word) => filesHolding(data, word))).toEqual([]);
  });
});

it("takes an agent's side of her private chat, with its verdicts and notes, and no person's side", async () => {
  const { space, data } = await newBook();
  const party = { conversation: "c1", user: "Ana", agent: "Scout" };
  await chat(space, party, "I have news.", "Sorry about the zyxqwv.");
  const tools = minutebookTools(space, party);
  await tools.record_verdict.execute({
    claim: "Avoid zyxqwv",
    evidence: [],
    premises: [{ name: "menu", version: "7" }],
  });
  await tools.invalidate_premise.execute({ name: "menu", version: "6", note: "It had zyxqwv" });
  const old = (id, speaker, text, agent) => message(id, speaker, text, { kind: "speech", audience: ["Ana", agent] });
  await space.append([
    old("o1", "assistant", "More on zyxqwv.", "assistant"),
    old("turn:9.0", "Ana", "Go on.", "Planner"),
    old("o2", "Planner", "Yet more on zyxqwv.", "Planner"),
    old("b1", "Bo", "Get well.", "Bo"),
  ]);
  await chat(space, { conversation: "c2", user: "Cy", agent: "Scout" }, "Hello.", "Hello to you.");
  expect(hows(await space.erase({ speaker: "Ana" }))).toEqual(["b1 audience"]);
  expect(filesHolding(data, "zyxqwv")).toEqual([]);
  expect((await space.messages()).map(({ text }) => text)).toEqual(["Get well.", "Hello.", "Hello to you."]);
});

describe("an imported private chat whose other side is not marked", () => {
  const turns = (other, order = "AOAO") =>
    [...order].map((who, at) => ({
      speaker: who === "A" ? "Ana" : other,
      text: `${who === "A" ? "Mine" : "Zyxqwv"} ${at}`,
    }));
  async function survivors(other, { order, audience = ["Ana", other], before = [], agents } = {}) {
    const { space, data } = await newBook();
    await space.import(before);
    const file = join(scratch(), "chat.jsonl");
    writeFileSync(file, jsonLines(turns(other, order)));
    await space.importFile(file, { audience });
    const { mentions } = await space.erase({ speaker: "Ana", agents });
    expect(filesHolding(data, "Zyxqwv").length > 0).toBe(mentions.length > 0);
    return mentions.length;
  }
  const elsewhere = (fields) => [{ speaker: "Scout", text: "Hello, Cy.", audience: ["Cy"], ...fields }];

  it.each([
    ["Meta AI", { order: "OAOO" }],
    ["SupportBot", {}],
    ["ChatGPT", { audience: ["Ana"] }],
    ["Claude", {}],
    ["Claude 3.5 Sonnet", {}],
    ["Google Assistant", {}],
    ["Claude", { audience: ["Ana"] }],
    ["Scout", { before: elsewhere({ byAgent: true }) }],
    ["Scout", { before: elsewhere({ kind: "tool_call" }) }],
    ["Scout", { agents: ["Scout"] }],
  ])("loses the side of the agent %s (%#)", async (other, options) => {
    expect(await survivors(other, options)).toBe(0);
  });

  it.each([
    ["Talbot", {}],
    ["Ai", {}],
    ["Claude Dupont", {}],
    ["Priya at Acme AI", {}],
    ["Maria Assistant", { order: "OAOA" }],
    ["Claude", { order: "AOOA" }],
    ["Scout", { order: "OAOA", before: elsewhere({ byAgent: true }) }],
    ["Scout", { before: elsewhere({ byAgent: true, audience: ["Scout"] }) }],
  ])("keeps and lists the side of the person %s (%#)", async (other, options) => {
    expect(await survivors(other, options)).toBe(2);
  });
});

it.each(["Slack", "Discord", "Telegram"])("takes a bot's side of a direct chat from %s", async (name) => {
  const rows = [
    { id: 1, name: "Ana", text: "Mine" },
    { id: 2, name: "Scout", text: "Zyxqwv", isBot: true },
  ];
  const date = "2026-03-01T10:00:00";
  const [speaker, exported] = {
    Slack: [
      "U1",
      rows.map(({ id, text, isBot }) => ({
        type: "message",
        user: `U${id}`,
        ts: `177236000${id}.000100`,
        text,
        bot_id: isBot && "B7",
      })),
    ],
    Discord: [
      "1",
      {
        guild: { id: "0" },
        channel: { id: "9", type: "DirectTextChat", name: "Scout" },
        messages: rows.map(({ id, name, text, isBot }) => ({
          id: `${id}`,
          type: "Default",
          timestamp: `${date}Z`,
          content: text,
          author: { id: `${id}`, name, isBot },
        })),
      },
    ],
    Telegram: [
      "user1",
      {
        id: 2,
        type: "bot_chat",
        name: "Scout",
        messages: rows.map(({ id, name, text }) => ({
          id,
          type: "message",
          date,
          from: name,
          from_id: `user${id}`,
          text,
        })),
      },
    ],
  }[name];
  const { space, data } = await newBook();
  const file = join(scratch(), "2026-03-01.json");
  writeFileSync(file, JSON.stringify(exported));
  expect(await space.importFile(file)).toMatchObject({ imported: 2 });
  await space.erase({ speaker });
  expect(filesHolding(data, "Zyxqwv")).toEqual([]);
});

it("leaves the other person's words in a chat of two people and an agent, and in their other chats", async () => {
  const { space } = await newBook();
  await space.say("Bo", "Lunch?", { audience: ["Ana"] });
  for (const [user, other] of ["Ana,Bo", "Bo,Ana", "Ana,Bo"].map((pair) => pair.split(",")))
    await chat(space, { conversation: "c1", user, audience: [other] }, `Turn ${await space.head()}`);
  await space.erase({ speaker: "Ana" });
  expect((await space.messages({ speaker: "Bo" })).map(({ text }) => text)).toEqual(["Lunch?", "Turn 3"]);
});

it("takes her corrections of others' records, and her name from what she reported", async () => {
  const { space, data } = await newBook();
  await space.append([
    message("a1", "Anaxq", "Hello"),
    message("b1", "Bo", "I live in Leeds"),
    record("r1", "Bo", "Lives in Leeds", ["b1"]),
    { type: "version", name: "menu", version: "2", actor: "Anaxq" },
    verdict("v1", ["menu@1"]),
    verdict("v2", ["lib@1"]),
    { ...dependency("v2", "lib@2"), actor: "Anaxq" },
  ]);
  await space.correctRecord("r1", { text: "Lives in Zyxqwv", actor: "Anaxq" });
  expect((await space.erase({ speaker: "Anaxq" })).mentions).toEqual([]);
  expect([filesHolding(data, "Anaxq"), filesHolding(data, "Zyxqwv")]).toEqual([[], []]);
  expect((await space.verdicts()).map(({ status }) => status)).toEqual(["withdrawn", "valid"]);
  await space.invalidate({ name: "lib", version: "2" }, "failed");
  expect((await space.check("v2")).status).toBe("withdrawn");
});

it("takes the copy that another's session keeps for replay, and leaves the session whole", async () => {
  const { space, data } = await newBook();
  await space.append([message("a1", "Ana", WORDS)]);
  const session = new MinutebookSession(space, { conversation: "c1", user: "Bo" });
  await session.recall({ modelData: { input: [said("Who was treated?")] } });
  const items = [said("Who was treated?"), replied(`I read:\n${WORDS}`)];
  await session.addItems(items);
  expect(await session.getItems()).toEqual(items);
  const inline = { adapter: "openai-agents", json: JSON.stringify(items[1]) };
  await space.append([
    message("old", "assistant", "I read: [a1]", { channel: "c0", audience: ["Cy"], metadata: inline }),
  ]);

  expect((await space.erase({ speaker: "Ana" })).mentions).toEqual([]);
  expect(filesHolding(data, "zyxqwv")).toEqual([]);
  expect(await session.getItems()).toEqual([items[0], replied("I read:\n[a1]")]);
});

describe("an alias for another speaker's name", () => {
  const alias = (speaker, name) => ({ type: "alias", id: `${speaker}-${name}`, speaker, name });
  const setUp = async (...aliases) => {
    const { space } = await newBook();
    await space.append([
      message("e1", "Eve", "Hello"),
      ...aliases,
      message("c1", "Cy", "Hi"),
      record("rc", "Cy", "Says hi", ["c1"]),
    ]);
    return async (speaker) => {
      const plan = await space.planErasure({ speaker });
      return [...ids(plan.events), ...hows(plan)].filter((id) => !id.includes("-"));
    };
  };

  it.each(["Cy", "cy"])("such as %s, takes nothing of theirs, either way", async (name) => {
    const planOf = await setUp(alias("Eve", name));
    expect((await planOf("Eve")).filter((each) => each !== "c1 alias")).toEqual(["e1"]);
    expect((await planOf(name)).filter((each) => each !== "e1 alias")).toEqual(["c1", "rc"]);
  });

  it("has their messages listed, and joins the two if each has it for the other", async () => {
    expect(await (await setUp(alias("Eve", "Cy")))("Eve")).toEqual(["e1", "c1 alias"]);
    expect(await (await setUp(alias("Eve", "Cy"), alias("Cy", "Eve")))("Eve")).toEqual(["e1", "c1", "rc"]);
  });
});

it("takes from a receipt only what it repeated, again at each erasure", async () => {
  const { book, space, data } = await newBook();
  await space.append([
    message("a1", "Anaxq", "The kiln gave me zyxqwv."),
    message("b1", "Bo", "The kiln is booked."),
    message("c1", "Cy", "The kiln is qwvzyx."),
  ]);
  const ask = async (question, reader) => (await space.recall(question, { receipt: true, reader })).receipt;
  const [plain, naming, hers] = [
    await ask("kiln", "booker"),
    await ask("Anaxq and the kiln", "booker"),
    await ask("kiln", "Anaxq"),
  ];
  await space.erase({ speaker: "Anaxq" });
  await space.erase({ ids: ["c1"] });
  await book.rebuild();
  const context = expect.stringMatching(/:\n\[erased\]\n\[b1\] .*"The kiln is booked."\n\[erased\]$/m);
  const served = expect.arrayContaining(["a1", "b1", "c1"]);
  expect(await space.receipts()).toMatchObject([
    { id: plain, reader: "booker", question: "kiln", context, served, redacted: true },
    { id: naming, reader: "booker", question: "[erased]", context, redacted: true },
    { id: hers, erased: true },
  ]);
  expect(["zyxqwv", "qwvzyx", "Anaxq"].flatMap((word) => filesHolding(data, word))).toEqual([]);
  await space.erase({ ids: [plain] });
  expect(await space.receipts({ id: plain })).toMatchObject([{ erased: true }]);
  await space.erase({ all: true });
  expect([filesHolding(data, "booker"), (await space.verify()).faults]).toEqual([[], []]);
});

it("keeps the person's name out of the request that stays", async () => {
  const { space, data } = await newBook();
  await space.append([message("a1", "Anaxq", "Hello", { speakerName: "Quillon Vex" })]);
  const { erasures } = await space.erase({ speaker: "Anaxq", actor: "Anaxq", note: "Ticket 7: Quillon asked" });
  expect(await space.get(erasures.at(-1))).toMatchObject({ actor: "[erased]", note: "Ticket 7: [erased] asked" });
  expect([filesHolding(data, "Anaxq"), filesHolding(data, "Quillon")]).toEqual([[], []]);
});

it("tells a caller that new text under an erased id was not stored", async () => {
  const { space, data } = await newBook();
  await space.append([message("a1", "Ana", "Old")]);
  await space.erase({ ids: ["a1"] });
  const again = [message("a1", "Ana", "New"), message("a2", "Ana", "Next")];
  expect(await space.append(again)).toMatchObject([{ status: "erased" }, { status: "accepted" }]);
  expect(await space.import(again)).toMatchObject({ imported: 0, duplicates: 2, erased: 1 });
  const command = `verdict Go --id a1 --supports a2 --space team --data ${data}`;
  expect(await shell().run(command)).toMatchObject({ status: 1, stderr: expect.stringMatching(/not stored.*erased/) });
});

it("leaves no copy of standard input when an import is killed", async () => {
  const TMPDIR = scratch();
  const child = spawn(process.execPath, [CLI, "import", "-", "--data", scratch()], { env: { TMPDIR } });
  // More than a pipe holds, so the write ends only once the command is copying.
  const input = jsonLines(Array(5000).fill({ speaker: "Ana", text: WORDS }));
  await new Promise((resolve) => child.stdin.write(input, resolve));
  child.kill("SIGKILL");
  await once(child, "close");
  expect(readdirSync(TMPDIR)).toEqual([]);
});
