/*
 * Ollama drops what does not fit its context, from the prompt or while it replies, and answers 200 all the same. The
 * count of tokens that it reports does not say so, and its size of context cannot be asked through this protocol. So
 * the prompt is sent again, padded by the length of the reply: the count grows by as much only if both fitted.
 */
import type { Completion } from "./completion.js";
import type { ChatMessage, ChatRequest } from "./contract.js";

const SMALLEST_CONTEXT = 1000;
const SPARE_TOKENS = 8;

/** Behind a gateway Ollama is not named, but its count stops at a round size or falls short of the prompt's words. */
export function mayHaveOverflowed({ messages }: ChatRequest, reply: Completion): boolean {
  const { inputTokens, outputTokens, fromOllama } = reply;
  if (fromOllama) return inputTokens + outputTokens >= SMALLEST_CONTEXT;
  const words = messages.reduce((sum, { content }) => sum + content.split(/\s+/).length, 0);
  return inputTokens >= SMALLEST_CONTEXT && (inputTokens < words || (inputTokens + 4) % 1024 <= 8);
}

/** The request that settles it, and the fewest prompt tokens that it must be said to have. */
export function probeOf({ messages, ...request }: ChatRequest, reply: Completion): [ChatRequest, number] {
  const last = messages.at(-1) as ChatMessage;
  const padded = { ...last, content: last.content + " x".repeat(reply.outputTokens + SPARE_TOKENS) };
  const probe = { ...request, messages: [...messages.slice(0, -1), padded], maxTokens: 1 };
  return [probe, reply.inputTokens + reply.outputTokens + 1];
}
