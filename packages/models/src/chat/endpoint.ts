import { completionOf } from "./completion.js";
import { ChatFailure, type Completer } from "./contract.js";
import { type Body, Dialect } from "./dialect.js";
import { mayHaveOverflowed, probeOf } from "./overflow.js";
import { failureOf, LARGER_CONTEXT, serverErrorOf } from "./refusals.js";

const MOST_BYTES = 8 * 1024 * 1024;

/** One try at an OpenAI-compatible server. It asks again only when it has learnt to ask differently. */
export function endpointCompleter(url: URL, model: string, key: string | undefined): Completer {
  const dialect = new Dialect(model);
  const where = `The chat model at ${url.origin}`;
  const headers = { "content-type": "application/json", ...(key ? { authorization: `Bearer ${key}` } : {}) };

  const post = async (body: Body, signal: AbortSignal): Promise<[Response, string]> => {
    try {
      // A redirect would take the prompt to a host that nobody named.
      const init = { method: "POST", headers, body: JSON.stringify(body), redirect: "manual", signal } as const;
      const response = await fetch(url, init);
      return [response, await textOf(response, where)];
    } catch (error) {
      if (error instanceof ChatFailure) throw error;
      const code = (error as { cause?: { code?: unknown } }).cause?.code;
      const why = typeof code === "string" ? ` (${code})` : "";
      throw new ChatFailure("transient", `${where} cannot be reached${why}. Check its address, and that it runs.`);
    }
  };

  return async (request, signal, count) => {
    for (;;) {
      const body = dialect.bodyOf(request);
      const hasLearnt = (): boolean => JSON.stringify(dialect.bodyOf(request)) !== JSON.stringify(body);
      const [response, text] = await post(body, signal);
      if (!response.ok) {
        const refusal = serverErrorOf(text, key);
        const isBadRequest = [400, 413, 422].includes(response.status);
        if (isBadRequest) dialect.heed(refusal.detail, body, request);
        if (isBadRequest && hasLearnt()) continue;
        throw failureOf(response, refusal, request, where);
      }
      const reply = count(completionOf(text, where));
      if (mayHaveOverflowed(request, reply)) {
        const [probe, leastTokens] = probeOf(request, reply);
        const [answer, said] = await post(dialect.bodyOf(probe, true), signal);
        // A server that refuses what is too long has cut nothing.
        if (!answer.ok && answer.status !== 400) throw failureOf(answer, serverErrorOf(said, key), probe, where);
        if (answer.ok && count(completionOf(said, where)).inputTokens < leastTokens)
          throw new ChatFailure("truncated", `${where} dropped part of the prompt. ${LARGER_CONTEXT}`);
      }
      if (reply.spentOnReasoning) dialect.allowReasoning();
      if (!reply.spentOnReasoning || !hasLearnt()) return { text: reply.text, truncated: reply.truncated };
    }
  };
}

async function textOf(response: Response, where: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) throw new ChatFailure("refused", `${where} sent more than ${MOST_BYTES} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}
