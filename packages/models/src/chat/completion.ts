import { tryJson } from "@minutebook/core";
import { z } from "zod";
import { ChatFailure, type ChatReply } from "./contract.js";

const REASONING_FIELD = /"reasoning_tokens":\s*[1-9]|"reasoning(?:_content)?":\s*"[^"]/;
/** Counted with a reply, and no part of its text. */
const MARKER_TOKENS = 16;

const tokens = z.int().min(0).catch(0);
const parts = z.array(z.object({ text: z.string().catch("") })).transform((all) => all.map((it) => it.text).join(""));
const message = z.object({ content: z.string().or(parts).nullish() });
const completionSchema = z.object({
  choices: z.array(z.object({ message, finish_reason: z.string().nullish() })),
  system_fingerprint: z.unknown().optional(),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens, total_tokens: tokens }).nullish(),
});

export interface Completion extends Required<ChatReply> {
  /** It reached its limit, and reasoning, shown or not, took some of that. */
  spentOnReasoning: boolean;
  fromOllama: boolean;
}

export function completionOf(body: string, where: string): Completion {
  const { choices, usage, system_fingerprint } = completionSchema.safeParse(tryJson(body)).data ?? {};
  if (!choices)
    throw new ChatFailure("refused", `${where} sent no chat completion. Check that the address is its API's.`);
  const [text, reason] = [choices[0]?.message.content ?? "", choices[0]?.finish_reason];
  const { prompt_tokens: inputTokens = 0, completion_tokens: outputTokens = 0, total_tokens = 0 } = usage ?? {};
  // A token is a byte at least, so any beyond the bytes of the text were hidden. Gemini counts them in the total alone.
  const hidden = Math.max(outputTokens, total_tokens - inputTokens) - Buffer.byteLength(text);
  const reasoned = text === "" || hidden > MARKER_TOKENS || /<\/?think>/.test(text) || REASONING_FIELD.test(body);
  return {
    text,
    truncated: reason === "length" || reason === "content_filter",
    inputTokens,
    outputTokens,
    spentOnReasoning: reason === "length" && reasoned,
    fromOllama: system_fingerprint === "fp_ollama",
  };
}
