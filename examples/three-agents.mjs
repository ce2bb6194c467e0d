// Three agents, in three frameworks, share one space. Ana approves a release, and the first records a verdict. She takes
// it back, in plain words, to the second. The third, which was told that all was well, is stopped from acting on it.
//
// The frameworks are real. Their chat models are scripted, so it needs no key and no network: put your own in their place.
// Minutebook's Writer is real too, and it is what notices that Ana has changed her mind.
//
//   npm run build && node examples/three-agents.mjs
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { Agent, run, setTracingDisabled, Usage } from "@openai/agents";
import { generateText, stepCountIs, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { open } from "minutebook";
import * as aiSdk from "minutebook/ai-sdk";
import { MinutebookStore } from "minutebook/langgraph";
import * as openaiAgents from "minutebook/openai-agents";

// These frameworks send traces to their makers unless told otherwise. The AI SDK sends none unless asked to.
setTracingDisabled(true);
for (const name of Object.keys(process.env)) if (/^LANG(?:CHAIN|SMITH)_/.test(name)) delete process.env[name];

/** The AI SDK. It finds the approval in its prompt, and records a verdict that cites it. */
async function reviewer(space) {
  const party = { conversation: "review", user: "Bo", agent: "reviewer", shared: true };
  const scripted = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const [, approval] = /^\[(\S+)\] .*is approved/m.exec(prompt[0].content);
      const input = JSON.stringify({ claim: "Release 12 may ship", evidence: [approval], premises: [] });
      const content = [{ type: "tool-call", toolCallId: "call-1", toolName: "record_verdict", input }];
      return { content, finishReason: { unified: "tool-calls" }, usage: { inputTokens: {}, outputTokens: {} } };
    },
  });
  const { toolResults } = await generateText({
    model: wrapLanguageModel({ model: scripted, middleware: aiSdk.minutebookMiddleware(space, party) }),
    tools: aiSdk.minutebookTools(space, party),
    prompt: "May release 12 ship?",
    stopWhen: stepCountIs(1),
  });
  return JSON.parse(toolResults[0].output).id;
}

/** The OpenAI Agents SDK. It has never heard of the verdict, and calls no tool: its session only keeps what is said. */
async function helpdesk(space, words) {
  const party = { conversation: "support", user: "Ana", agent: "helpdesk", shared: true };
  const content = [{ type: "output_text", text: "Understood." }];
  const reply = { type: "message", role: "assistant", status: "completed", content };
  const model = { getResponse: async () => ({ usage: new Usage(), output: [reply] }) };
  const session = new openaiAgents.MinutebookSession(space, party);
  return (await run(new Agent({ name: "Helpdesk", model }), words, { session })).finalOutput;
}

/** LangGraph. It trusts its own note of the approval, but each action `requires` the verdict. */
function deployer(space) {
  const State = Annotation.Root({ target: Annotation(), approval: Annotation(), outcome: Annotation() });
  return new StateGraph(State)
    .addNode("remember", async ({ approval }, { store }) => {
      if (approval) await store.put(["releases"], "12", { approval });
      return (await store.get(["releases"], "12")).value;
    })
    .addNode("ship", async ({ target, approval }) => {
      const action = { type: "message", kind: "tool_call", speaker: "deployer", text: `ship release 12 to ${target}` };
      try {
        // The log accepts this only if the verdict stands at that very point. Act after it has.
        await space.append([action], { requires: [approval] });
        return { outcome: `shipped to ${target}` };
      } catch (error) {
        if (error.code !== "conflict") throw error;
        const [{ note }] = (await space.check(approval)).causes;
        return { outcome: `stopped before ${target}: ${note}` };
      }
    })
    .addEdge(START, "remember")
    .addEdge("remember", "ship")
    .compile({ store: new MinutebookStore(space, { speaker: "deployer" }) });
}

const data = mkdtempSync(join(tmpdir(), "minutebook-"));
const book = await open({ data, embedder: "none" });
try {
  const space = book.space("release");
  const [yes, no] = ["Release 12 is approved, go ahead.", "Actually, hold release 12, it charges customers twice."];
  await space.say("Ana", yes);
  console.log(`Ana       ${yes}`);

  const approval = await reviewer(space);
  console.log(`reviewer  recorded "${(await space.get(approval)).claim}": ${(await space.check(approval)).status}`);
  console.log(`deployer  ${(await deployer(space).invoke({ target: "staging", approval })).outcome}`);
  console.log(`Ana       ${no}`);
  console.log(`helpdesk  ${await helpdesk(space, no)}`);
  console.log(`deployer  ${(await deployer(space).invoke({ target: "production" })).outcome}`);

  const actions = await space.messages({ speaker: "deployer", kind: "tool_call" });
  console.log(`\nActions in the log: ${actions.map(({ text }) => text).join("; ")}`);
} finally {
  await book.close();
  rmSync(data, { recursive: true, force: true });
}
