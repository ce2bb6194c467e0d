import { z } from "zod";
import type { ChatReply } from "./contract.js";
import { ChatFailure } from "./failure.js";

const REASONING_FIELD = /"reasoning_tokens":\s*[1-9]|"reasoning(?:_content)?":\s*"[^"]/;
/** Counted with a reply, and no part of its text. */
const MARKER_TOKENS = 16;

const tokens = z.int().min(0).optional().catch(undefined);
const completionSchema = z.object({
  choices: z.array(
    z.object({
      message: z.object({
        content: z.union([z.string(), z.array(z.object({ text: z.unknown().optional() }))]).nullish(),
      }),
      finish_reason: z.string().nullish(),
    }),
  ),
  system_fingerprint: z.unknown().optional(),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens, total_tokens: tokens }).nullish(),
});

export interface Completion extends Required<ChatReply> {
  /** It reached its limit, and reasoning, shown or not, took some of that. */
  spentOnReasoning: boolean;
  fromOllama: boolean;
}

export function completionOf(body: string, where: string): Completion {
  let completion: z.infer<typeof completionSchema>;
  try {
    completion = completionSchema.parse(JSON.parse(body));
  } catch {
    throw new ChatFailure("refused", `${where} sent no chat completion. Check that the address is its API's.`);
  }
  const { message, finish_reason: reason } = completion.choices[0] ?? {};
  const content = message?.content ?? "";
  const parts = typeof content === "string" ? [content] : content.map(({ text }) => text);
  const text = parts.filter((part) => typeof part === "string").join("");
  const {
    prompt_tokens: inputTokens = 0,
    completion_tokens: outputTokens = 0,
    total_tokens = 0,
  } = completion.usage ?? {};
  // A token is a byte at least, so any beyond the bytes of the text were hidden. Gemini counts them in the total alone.
  const hidden = Math.max(outputTokens, total_tokens - inputTokens) - Buffer.byteLength(text);
  const reasoned = text === "" || hidden > MARKER_TOKENS || /<\/?think>/.test(text) || REASONING_FIELD.test(body);
  return {
    text,
    truncated: reason === "length" || reason === "content_filter",
    inputTokens,
    outputTokens,
    spentOnReasoning: reason === "length" && reasoned,
    fromOllama: completion.system_fingerprint === "fp_ollama",
  };
}
