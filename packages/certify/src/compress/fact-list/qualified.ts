import { HEDGE, NEGATION, OPINION, PROVISO } from "./cues.js";
import type { Phrase } from "./phrases.js";
import type { Word } from "./words.js";

/**
 * The stretches of a message that are denied, hedged or conditional. Part of one would say what the speaker did not, so
 * each is kept whole or left out. It runs to the end of its sentence: "I don't eat nuts, eggs or fish".
 */
export function qualifiedIn(words: readonly Word[]): Phrase[] {
  const stretches: Phrase[] = [];
  let [sentence, clause, from] = [0, 0, Infinity];
  for (const [at, word] of words.entries()) {
    const { key, stop } = word;
    const isAnswer = key === "no" && at === sentence && stop !== "none";
    if (PROVISO.test(key) && !key.startsWith("when")) from = sentence;
    else if ((NEGATION.test(key) && !isAnswer) || isHedge(word, words[at - 1])) {
      // A clause of nothing else, as in "It is Friday, I think", speaks of what came before it.
      const isTag = stop !== "none" && at - clause <= 1;
      from = Math.min(from, isTag ? sentence : clause);
    }
    if (stop !== "none") clause = at + 1;
    if (stop !== "end" && at < words.length - 1) continue;
    if (from <= at) stretches.push({ kind: "clause", from, to: at });
    [sentence, from] = [at + 1, Infinity];
  }
  return stretches;
}

function isHedge({ key, core }: Word, before: Word | undefined): boolean {
  return (HEDGE.test(key) && core !== "May") || (OPINION.test(key) && before?.key === "i");
}
