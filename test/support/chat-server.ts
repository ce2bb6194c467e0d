import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export interface Seen {
  path: string;
  headers: IncomingHttpHeaders;
  body: { messages: { role: string; content: string }[]; response_format?: { json_schema: { name: string } } };
  atMs: number;
}

/** Text or JSON for the model to say, or a function that writes the whole response. */
export type Scripted = string | object | ((response: ServerResponse) => void);

export const completion = (content: unknown, reason = "stop") => ({
  choices: [{ message: { role: "assistant", content }, finish_reason: reason }],
  usage: { prompt_tokens: 11, completion_tokens: 7 },
});

export const respond =
  (status: number, body: unknown, headers = {}) =>
  (response: ServerResponse) =>
    void response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));

/** A scripted OpenAI-compatible server on the loopback interface, closed when the test ends. */
export async function chatServer(script: (seen: Seen, index: number) => Scripted) {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const one = { path: request.url ?? "", headers: request.headers, body, atMs: performance.now() };
    const reply = script(one, seen.push(one) - 1);
    if (typeof reply === "function") reply(response);
    else respond(200, completion(typeof reply === "string" ? reply : JSON.stringify(reply)))(response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(async () => void (await close()));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, seen, close };
}

/** As Ollama does, drops in silence what exceeds its context. A token is a word, and `reply` gets those that are left. */
export function ollama(
  reply: (prompt: string) => string,
  {
    context = 4096,
    keeps = context,
    replyTokens = 7,
    isNamed = true,
  }: Partial<Record<"context" | "keeps" | "replyTokens", number> & { isNamed: boolean }> = {},
) {
  return ({ body }: Seen): Scripted => {
    const all = body.messages.flatMap(({ content }) => content.split(" "));
    const read = all.length > context ? all.slice(-keeps) : all;
    return respond(200, {
      ...completion(reply(read.join(" "))),
      system_fingerprint: isNamed ? "fp_ollama" : undefined,
      usage: { prompt_tokens: read.length, completion_tokens: replyTokens },
    });
  };
}
