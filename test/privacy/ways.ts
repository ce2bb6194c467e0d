import { minutebookMiddleware } from "@minutebook/adapters/ai-sdk";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { generateText, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { onTestFinished } from "vitest";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** One turn through the AI SDK, with a scripted model. It resolves to the memory that the model was shown. */
export async function chat(space, party, prompt, reply = "Done.") {
  let memory = "";
  const scripted = new MockLanguageModelV3({
    doGenerate: async ({ prompt }) => {
      memory = prompt.find(({ role }) => role === "system")?.content ?? "";
      const content = [{ type: "text", text: typeof reply === "string" ? reply : reply(memory) }];
      return { content, finishReason: { unified: "stop" }, usage, warnings: [] };
    },
  });
  const model = wrapLanguageModel({ model: scripted, middleware: minutebookMiddleware(space, party) });
  await generateText({ model, prompt });
  return memory;
}

export const said = (content) => ({ type: "message", role: "user", content });

export const replied = (text) => ({
  type: "message",
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text }],
});

/** Resolves to a function that calls one tool. */
export async function mcpOver(transport) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return Object.assign((name, args) => client.callTool({ name, arguments: args }), { client });
}

export const mcpAt = (url, headers = {}) =>
  mcpOver(new StreamableHTTPClientTransport(new URL(`${url}/v1/spaces/team/mcp`), { requestInit: { headers } }));
