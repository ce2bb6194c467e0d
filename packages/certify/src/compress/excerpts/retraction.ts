/*
 * No list of words knows the ways to take something back: "I may have jumped the gun", "over my dead body", "that's each
 * way". So a logistic regression on runs of words tells whether a sentence undoes what was said just before it.
 * `npm run train:retractions` makes its weights.
 */
import learnt from "./learnt/retraction.json" with { type: "json" };

const WEIGHTS = new Map<string, number>(Object.entries(learnt));
/** A retraction shows itself early, and a long sentence would add up chance likenesses. */
const MOST_WORDS = 24;

/** Its words, pairs and triples, with its two ends as words, and its rough length. */
export function featuresOf(sentence: string): string[] {
  const plain = sentence.toLowerCase().replace(/['’`]/g, "");
  const found = plain.match(/\p{L}+|\d+|[?*]|\p{Extended_Pictographic}/gu) ?? [];
  const words = [
    "<",
    ...found
      .slice(0, MOST_WORDS)
      .map((word) => (/\d/.test(word) ? "0" : word.replace(/(?<=\p{L}{3})(?:ing|e?d|e?s|e)$/u, ""))),
    ">",
  ];
  const runs = words.flatMap((_, at) => [1, 2, 3].map((length) => words.slice(at, at + length).join(" ")));
  return [...new Set(runs), `#${Math.round(Math.log2(words.length) * 2)}`];
}

/** The log-odds that it denies, withdraws, corrects, doubts or limits something. */
export function retractionOdds(sentence: string): number {
  return featuresOf(sentence).reduce((sum, feature) => sum + (WEIGHTS.get(feature) ?? 0), 0);
}
