import { minutebookMiddleware, minutebookTools } from "@minutebook/adapters/ai-sdk";
import { MinutebookSession } from "@minutebook/adapters/openai-agents";
import { expect, it } from "vitest";
import { all, message, newBook, verdict } from "../support/books.js";
import { chat, said } from "./ways.js";

const SECRET = "The surprise is a zyxqwv.";

it("keeps a conversation with no user to itself", async () => {
  const { space } = await newBook();
  await chat(space, { conversation: "c1" }, SECRET);
  expect(await chat(space, { conversation: "c2" }, "What is the surprise?")).not.toContain("zyxqwv");
  expect(await chat(space, { conversation: "c1" }, "What is the surprise?")).toContain("zyxqwv");
  const recallWith = (options) => minutebookTools(space, options).recall_memory.execute({ question: "surprise" });
  expect(await recallWith({})).not.toContain("zyxqwv");
  expect(await recallWith({ conversation: "c1" })).toContain("zyxqwv");
});

it('still replays a nameless session that was stored under "user", to that session alone', async () => {
  const { space } = await newBook();
  const metadata = { adapter: "openai-agents", json: JSON.stringify(said(SECRET)) };
  await space.append([message("m1", "user", SECRET, { channel: "c1", audience: ["user", "assistant"], metadata })]);
  expect(await new MinutebookSession(space, { conversation: "c1" }).getItems()).toEqual([said(SECRET)]);
  expect(await new MinutebookSession(space, { conversation: "c1", user: "assistant" }).getItems()).toEqual([]);
  for (const party of [{}, { user: "assistant" }])
    expect(await chat(space, { conversation: "c2", ...party }, "What is the surprise?")).not.toContain("zyxqwv");
});

it.each(["assistant", "Scout"])("shows a person named %s nothing of that agent's chats", async (name) => {
  const { space } = await newBook();
  await chat(space, { conversation: "c1", user: "Ana", agent: name }, SECRET, `Yes: ${SECRET}`);
  for (const agent of [name, "other"])
    expect(await chat(space, { conversation: agent, user: name, agent }, "The surprise?")).not.toContain("zyxqwv");
  expect((await space.recall("surprise", { viewer: name })).context).not.toContain("zyxqwv");
  expect(await space.messages({ channel: "c1", viewer: "Ana" })).toMatchObject([{ speaker: "Ana" }, { speaker: name }]);
});

it("recalls into a group only what the whole group may see, and keeps its turns to the group", async () => {
  const { space } = await newBook();
  await chat(space, { conversation: "dm", user: "Ana" }, SECRET);
  await space.say("Bo", "The surprise is on Friday.", { audience: ["Ana", "Cy"] });
  const memory = await chat(space, { conversation: "g", user: "Ana", audience: ["Bo"] }, "What is the surprise?");
  expect([memory.includes("zyxqwv"), memory.includes("Friday")]).toEqual([false, true]);
  const turnsFor = async (viewer) => (await space.messages({ channel: "g", viewer })).length;
  expect([await turnsFor("Bo"), await turnsFor("Cy")]).toEqual([2, 0]);
  expect(() => minutebookMiddleware(space, { conversation: "g", audience: ["Bo"], shared: true })).toThrow(/shared/);
});

it("gives a tool's verdict, and its note on a premise, the audience of the chat", async () => {
  const { book, space } = await newBook();
  await space.append([message("m1", "Cy", "The hall is free."), verdict("open", ["menu@7"])]);
  const tools = minutebookTools(space, { conversation: "c1", user: "Ana" });
  const recorded = await tools.record_verdict.execute({ claim: SECRET, evidence: ["m1"], premises: [] });
  const { id } = JSON.parse(recorded);
  await space.append([verdict("built", [id], { claim: SECRET })]);
  await tools.invalidate_premise.execute({ name: "menu", version: "7", note: SECRET });
  await book.rebuild();
  const seenBy = async (viewer) =>
    JSON.stringify([await all(space.events({ viewer })), await space.check("open", { viewer })]);
  expect((await seenBy("Ana")).match(/zyxqwv/g)).toHaveLength(4);
  expect(await seenBy("Bo")).not.toMatch(/zyxqwv|Ana/);
  expect((await space.check("open", { viewer: "Bo" })).status).toBe("withdrawn");
});
