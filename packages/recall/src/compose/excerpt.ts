import { type Passage, termsOf } from "@minutebook/views";
import type { Plan } from "../plan/plan.js";

const SENTENCE = /[^\n]*?(?:[.!?]\s+|[。！？]|\n+|$)/g;

/**
 * The run of whole sentences of a passage, within `length`, that holds the most of a question. Of equal runs, one that
 * opens with a match is taken, since an answer follows the words that announce it. Undefined if no sentence is so short.
 */
export function excerptOf(
  text: string,
  passage: Passage,
  { terms, related }: Plan,
  length: number,
): Passage | undefined {
  const sentences = Array.from(text.slice(passage.start, passage.end).matchAll(SENTENCE), ({ 0: words, index }) => ({
    start: passage.start + index,
    end: passage.start + index + words.trimEnd().length,
    terms: termsOf(words),
  }));
  const worthOf = (said: string[]): number =>
    [...new Set(said)].reduce((sum, term) => sum + (terms.get(term) ?? (related.get(term)?.likeness ?? 0) / 2), 0);
  let [best, most]: [Passage | undefined, number] = [undefined, -1];
  for (const [at, { start, terms: opening }] of sentences.entries()) {
    const run = sentences.slice(at).filter(({ end }) => end - start <= length);
    const end = Math.max(start, ...run.map((each) => each.end));
    const worth = worthOf(run.flatMap((each) => each.terms)) + 0.01 * Math.sign(worthOf(opening));
    if (end > start && worth > most) [best, most] = [{ start, end }, worth];
  }
  return best;
}
