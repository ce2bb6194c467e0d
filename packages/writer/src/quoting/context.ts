import { type Sentence, sentencesOf } from "./sentences.js";
import type { Quotation, Spoken } from "./statement.js";

/** What a sentence needs to stand alone. The selector's outputs are in this order. */
export const NEEDS = ["nothing", "sentence", "message1", "message2", "message3", "amended"] as const;
export type Need = (typeof NEEDS)[number];

/** An earlier message up to this long is quoted whole. */
const SHORT_CHARS = 200;

/** A sentence with the earlier words that it needs. `before` is the messages before its own, the latest last. */
export function quotationsOf(
  sentence: Sentence,
  message: Spoken,
  need: Need,
  before: readonly Spoken[],
): { said: Quotation; after?: Quotation } {
  const previous = need === "sentence" ? sentencesOf(message.text).findLast(({ at }) => at < sentence.at) : undefined;
  const said = { message, text: (previous && joined(message, [previous, sentence])) ?? sentence.text };
  const back = need === "sentence" && !previous ? 1 : Number(/\d/.exec(need)?.[0]);
  const earlier = before[before.length - back];
  if (!earlier) return { said };
  const sentences = sentencesOf(earlier.text);
  const whole = joined(earlier, sentences);
  const last = sentences.findLast(({ text }) => text.includes("?")) ?? sentences.at(-1);
  const text = whole !== undefined && whole.length <= SHORT_CHARS ? whole : last?.text;
  return text ? { said, after: { message: earlier, text } } : { said };
}

/** Sentences as one quotation, unless code or quoted lines stand between them. */
function joined({ text }: Spoken, sentences: readonly Sentence[]): string | undefined {
  const [first, last] = [sentences[0], sentences.at(-1)];
  const whole = first && last && text.slice(first.at, last.at + last.text.length);
  return whole && whole.split("\n").length <= 2 ? whole : undefined;
}
