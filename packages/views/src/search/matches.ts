import type { Lens } from "../runtime/lens.js";
import { statisticsOf } from "./statistics.js";
import type { Field } from "./tables.js";

export interface TermMatch {
  term: string;
  weight: number;
  /** With the term's weight. */
  idf: number;
  /** The share of all passages that hold the term. */
  share: number;
  /** 1 for each given event that holds it. */
  holds: Uint8Array;
}

export interface WordMatches {
  terms: TermMatch[];
  /** For each given event, the BM25 score of its best passage, and which that is. */
  scores: Float64Array;
  passages: Uint16Array;
}

/** How some events match each of some terms, by the same statistics as `searchWords`. `seqs` are distinct, in any order. */
export function matchWords(
  lens: Lens,
  field: Field,
  terms: ReadonlyMap<string, number>,
  seqs: readonly number[],
  { k1, b }: { k1: number; b: number },
): WordMatches {
  const found: WordMatches = {
    terms: [],
    scores: new Float64Array(seqs.length),
    passages: new Uint16Array(seqs.length),
  };
  if (seqs.length === 0 || terms.size === 0) return found;
  const { passages, meanLength, postingsOf } = statisticsOf(lens, field);
  const rising = [...seqs.keys()].sort((one, other) => (seqs[one] as number) - (seqs[other] as number));
  const byPassage = new Map<number, number>();
  for (const [term, weight] of terms) {
    const { runs, holding, idf: rarity } = postingsOf(term);
    const idf = weight * rarity;
    const holds = new Uint8Array(seqs.length);
    let next = 0;
    for (const run of runs) {
      const last = run[run.length - 2] as number;
      // An event's passages may go on in the next run, so the event at the end of this one is not passed.
      for (let at = 0; next < rising.length; next++) {
        const index = rising[next] as number;
        const seq = seqs[index] as number;
        if (seq > last) break;
        while ((run[at] as number) < seq) at += 2;
        for (; at < run.length && run[at] === seq; at += 2) {
          const posting = run[at + 1] as number;
          const count = posting & 255;
          const norm = k1 * (1 - b + (b * ((posting >>> 8) & 255)) / meanLength);
          const key = (posting >>> 16) * seqs.length + index;
          byPassage.set(key, (byPassage.get(key) ?? 0) + (idf * count * (k1 + 1)) / (count + norm));
          holds[index] = 1;
        }
        if (seq === last) break;
      }
    }
    found.terms.push({ term, weight, idf, share: holding / passages, holds });
  }
  for (const [key, score] of byPassage) {
    const index = key % seqs.length;
    if (score <= (found.scores[index] as number)) continue;
    found.scores[index] = score;
    found.passages[index] = Math.floor(key / seqs.length);
  }
  return found;
}
