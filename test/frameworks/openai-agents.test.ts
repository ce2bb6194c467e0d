import { MinutebookSession, minutebookTools } from "@minutebook/adapters/openai-agents";
import { Agent, MemorySession, Runner, setTracingDisabled, tool, Usage } from "@openai/agents";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { all, message, refusal, verdict } from "../support/books.js";
import { FACT, TRANSPORTS, transcript } from "./spaces.js";

setTracingDisabled(true);
const runner = new Runner({ tracingDisabled: true });

const ANA = { conversation: "c1", user: "Ana" };
const said = (content) => ({ type: "message", role: "user", content });
const reply = (text) => ({
  type: "message",
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text }],
});
const call = (name, input, callId = "call-1") => ({
  type: "function_call",
  name,
  callId,
  status: "completed",
  arguments: JSON.stringify(input),
});

/** `script` is given each request and its number, and returns one item. */
function agentOf(script, tools = []) {
  const requests = [];
  const output = async (request) => [
    await script(request, requests.push(structuredClone({ ...request, signal: undefined })) - 1),
  ];
  const model = {
    getResponse: async (request) => ({ usage: new Usage(), output: await output(request) }),
    async *getStreamedResponse(request) {
      const usage = { inputTokens: 1, outputTokens: 1, totalTokens: 2 };
      yield { type: "response_done", response: { id: "r", usage, output: await output(request) } };
    },
  };
  return { agent: new Agent({ name: "Helper", instructions: "Be brief.", model, tools }), requests };
}

const menu = (fields = {}) =>
  tool({ name: "menu", description: "The menu.", parameters: z.object({}), execute: () => "Soup.", ...fields });

describe.each(TRANSPORTS)("the OpenAI Agents SDK over %s", (_, newSpace) => {
  it.each([false, true])("gives the model the history that the SDK's own session does (stream: %s)", async (stream) => {
    const { space, local } = await newSpace();
    const own = new MemorySession();
    const shown = [];
    for (const sessionOf of [() => own, () => new MinutebookSession(space, ANA)]) {
      const { agent, requests } = agentOf((_, at) => (at === 0 ? call("menu", {}) : reply("Done.")), [menu()]);
      for (const text of ["What is there?", "Again.", "Again."]) {
        await (await runner.run(agent, text, { session: sessionOf(), stream })).completed;
      }
      shown.push(requests.map(({ input }) => input));
    }
    expect(shown[1]).toEqual(shown[0]);
    const session = new MinutebookSession(space, ANA);
    for (const limit of [undefined, -1, 0, 1, 3, 99]) {
      expect(await session.getItems(limit)).toEqual(await own.getItems(limit));
    }
    expect(await session.getSessionId()).toBe("c1");
    expect((await transcript(local)).slice(0, 5)).toEqual([
      "Ana: What is there?",
      "assistant (tool_call): menu {}",
      "assistant (tool_result): Soup.",
      "assistant: Done.",
      "Ana: Again.",
    ]);
  });

  it("goes on after a tool's approval with each item stored once", async () => {
    const { space, local } = await newSpace();
    const session = new MinutebookSession(space, ANA);
    const { agent } = agentOf(
      (_, at) => (at === 0 ? call("menu", {}) : reply("Done.")),
      [menu({ needsApproval: true })],
    );
    const { state, interruptions } = await runner.run(agent, "What is there?", { session });
    state.approve(interruptions[0]);
    await runner.run(agent, state, { session });
    expect((await local.messages()).map(({ kind }) => kind)).toEqual(["speech", "tool_call", "tool_result", "speech"]);
  });

  it("scenario 19: twenty turns with memory in the prompt store none of it as speech", async () => {
    const { space, local } = await newSpace({ writer: "rules" });
    await local.append([message("m1", "Cy", FACT)]);
    await local.settled();
    const records = await local.state({ history: true });
    expect(records).not.toEqual([]);
    const session = new MinutebookSession(space, ANA);
    for (let turn = 0; turn < 20; turn++) {
      const question = `What is Bo allergic to, ${turn}?`;
      const { agent, requests } = agentOf(
        ({ systemInstructions }, at) => {
          if (at === 0) return call("recall_memory", { question }, `call-${turn}`);
          return reply(`Reply ${turn}. ${turn % 2 ? FACT : systemInstructions.replace("Be brief.", "")}`);
        },
        minutebookTools(space, ANA),
      );
      const pasted = turn % 3 === 1 ? `${(await space.recall(question, { viewer: "Ana" })).context}\n\n` : "";
      await runner.run(agent, pasted + question, { session, callModelInputFilter: session.recall });
      expect(requests[0].systemInstructions).toContain(FACT);
      expect(requests[1].input.at(-1).output.text).toContain(FACT);
    }
    await local.settled();

    expect(await transcript(local, { channel: "c1", kind: "speech" })).toEqual(
      Array.from({ length: 20 }, (_, turn) => [
        `Ana: What is Bo allergic to, ${turn}?`,
        `assistant: Reply ${turn}.${turn % 2 ? " [m1]" : ""}`,
      ]).flat(),
    );
    const results = (await session.getItems()).filter(({ type }) => type === "function_call_result");
    expect(results.map(({ output }) => /not kept/.test(output.text))).toEqual(Array(20).fill(true));
    expect(await local.state({ history: true })).toEqual(records);
    await local.invalidate({ id: "m1" }, "retracted");
    expect((await local.recall("Bo peanuts injector")).context).not.toContain("peanuts");
  });

  it("pops and clears by invalidation: what rested on an item falls, and the past stays readable", async () => {
    const { space, local } = await newSpace();
    const session = new MinutebookSession(space, ANA);
    const other = new MinutebookSession(space, { ...ANA, conversation: "c10" });
    await other.addItems([said("Elsewhere.")]);
    await session.addItems(["One.", "Two.", "Three.", "Four."].map(said));
    const last = (await local.messages()).at(-1);
    await local.append([verdict("v1", [last.id])]);

    const popped = await Promise.all([session.popItem(), new MinutebookSession(space, ANA).popItem()]);
    expect(popped.map(({ content }) => content).sort()).toEqual(["Four.", "Three."]);
    const { status, causes } = await local.check("v1");
    expect(status).toBe("withdrawn");
    await local.reinstate(causes[0].event);
    expect(await session.popItem()).toEqual(said("Four."));
    await session.clearSession();
    expect([await session.getItems(), await session.popItem()]).toEqual([[], undefined]);
    expect(await other.getItems()).toEqual([said("Elsewhere.")]);
    expect(await local.messages({ channel: "c1", asOf: last.seq })).toHaveLength(4);
  });

  it("keeps an image larger than a commit, a long history, and one user out of another's", async () => {
    const { space, local } = await newSpace();
    const session = new MinutebookSession(space, ANA);
    const image = { type: "input_image", image: `data:image/png;base64,${"QUJD".repeat(300_000)}` };
    const items = [
      said([{ type: "input_text", text: "Look 😀" }, image]),
      ...Array.from({ length: 1100 }, (_, at) => said(`${at}`)),
    ];
    await session.addItems(items);
    expect(JSON.stringify(await session.getItems()) === JSON.stringify(items)).toBe(true);
    expect(await new MinutebookSession(space, { ...ANA, user: "Bo" }).getItems()).toEqual([]);
    await local.erase({ speaker: "Ana" });
    expect(await session.getItems()).toEqual([]);
    expect(JSON.stringify(await all(local.events())).includes("QUJD")).toBe(false);
  });

  it("retracts nothing and repeats no speech when the history is compacted", async () => {
    const { space, local } = await newSpace();
    const session = new MinutebookSession(space, ANA);
    await session.addItems([said("One."), reply("Done.")]);
    const compacted = [{ type: "compaction", encrypted_content: "abc" }, said("One.")];
    await session.replaceHistoryWithCompaction(compacted);
    expect(await session.getItems()).toEqual(compacted);
    expect(await transcript(local, { kind: "speech" })).toEqual(["Ana: One.", "assistant: Done."]);
    await local.erase({ speaker: "Ana" });
    expect(await session.getItems()).toEqual([]);
  });

  it("refuses an item that JSON would change, and stores none of its batch", async () => {
    const { space, local } = await newSpace();
    const adding = new MinutebookSession(space, ANA).addItems([said("One."), said([{ image: new Uint8Array(2) }])]);
    await expect(adding).rejects.toMatchObject(refusal("invalid", /holds a Uint8Array.*base64/));
    expect(await local.head()).toBe(0);
  });
});
