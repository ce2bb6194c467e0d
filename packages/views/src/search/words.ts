import type { Lens } from "../runtime/lens.js";
import { rankIn } from "../runtime/series.js";
import { bestFirst, firstHits, type Hit, type Order } from "./best.js";
import { statisticsOf } from "./statistics.js";
import type { Field } from "./tables.js";

/** Each term, with its weight, which is above 0. */
export type Terms = ReadonlyMap<string, number>;

export interface TermMatch {
  term: string;
  weight: number;
  /** With the term's weight. */
  idf: number;
  /** The share of all passages that hold the term. */
  share: number;
  /** 1 for each given event that holds it, and 0 for any other. */
  holds: Float64Array;
}

/** BM25 for chat. A longer message usually says more rather than the same at length, so `B` is low. */
const [K1, B] = [0.9, 0.3];
/** A passage's key is its seq, plus its number times this. */
const PASSAGE = 2 ** 32;

/** For each seq, the score so far of its first passage. All zeros between searches. */
let firstScores = new Float32Array(0);

function gainOf(posting: number, meanLength: number): number {
  const count = posting & 255;
  return (count * (K1 + 1)) / (count + K1 * (1 - B + (B * ((posting >>> 8) & 255)) / meanLength));
}

/** The best events by BM25 that pass a test. */
export function searchWords(
  lens: Lens,
  field: Field,
  { terms, limit, accepts }: { terms: Terms; limit: number; accepts(seq: number): boolean },
): Hit[] {
  return firstHits(hitsByWords(lens, field, terms), limit, accepts);
}

/**
 * Every passage that holds a term and that the viewer may see, best first by BM25.
 *
 * No list is skipped, as MaxScore would. Most of the postings of a question belong to words that may well decide it, so
 * the tests cost as much as they saved, and loops that test next to nothing are faster.
 */
export function hitsByWords(lens: Lens, field: Field, terms: Terms): Order<Hit> {
  const { passages, meanLength, hidden, postingsOf } = statisticsOf(lens, field);
  const lists = passages > 0 ? [...terms].map(([term, weight]) => ({ weight, postings: postingsOf(term) })) : [];
  const most = lists.reduce((sum, { postings }) => sum + postings.holding, 0);
  if (most === 0) return () => undefined;
  if (firstScores.length <= lens.position) firstScores = new Float32Array(Math.ceil(1.5 * lens.position) + 1);
  const [sums, laterScores] = [firstScores, new Map<number, number>()];
  const [keys, scores] = [new Float64Array(Math.min(most, passages) + 1), new Float32Array(Math.min(most, passages))];
  let found = 0;
  for (const { weight, postings } of lists) {
    const worth = weight * postings.idf;
    for (const run of postings.runs) {
      for (let at = 0; at < run.length; at += 2) {
        const seq = run[at] as number;
        if (hidden?.[seq]) continue;
        const posting = run[at + 1] as number;
        const key = seq + (posting >>> 16) * PASSAGE;
        const before = key === seq ? (sums[seq] as number) : (laterScores.get(key) ?? 0);
        const score = Math.fround(before + worth * gainOf(posting, meanLength));
        if (key === seq) sums[seq] = score;
        else laterScores.set(key, score);
        // A key that was known is written too, and then overwritten: a test would be mispredicted half of the time.
        keys[found] = key;
        found += Number(before === 0);
      }
    }
  }
  for (let at = 0; at < found; at++) {
    const key = keys[at] as number;
    scores[at] = (key < PASSAGE ? sums[key >>> 0] : laterScores.get(key)) as number;
    if (key < PASSAGE) sums[key >>> 0] = 0;
  }
  const order = bestFirst(scores.subarray(0, found), keys);
  return (rank) => {
    const index = order(rank);
    if (index === undefined) return undefined;
    const key = keys[index] as number;
    return { seq: key >>> 0, score: scores[index] as number, passage: (key / PASSAGE) | 0 };
  };
}

/** How some events match each of some terms, and each one's best passage. `seqs` are distinct, in any order. */
export function matchWords(
  lens: Lens,
  field: Field,
  terms: Terms,
  seqs: readonly number[],
): { terms: TermMatch[]; best: Hit[] } {
  const best = seqs.map((seq) => ({ seq, score: 0, passage: 0 }));
  if (seqs.length === 0 || terms.size === 0) return { terms: [], best };
  const { passages, meanLength, postingsOf } = statisticsOf(lens, field);
  const rising = [...seqs.keys()].sort((one, other) => (seqs[one] as number) - (seqs[other] as number));
  const allHolds = new Float64Array(terms.size * seqs.length);
  const byPassage = new Map<number, number>();
  const matches = [...terms].map(([term, weight], row): TermMatch => {
    const { runs, holding, idf } = postingsOf(term);
    const holds = allHolds.subarray(row * seqs.length, (row + 1) * seqs.length);
    let next = 0;
    for (const run of runs) {
      const last = run[run.length - 2] as number;
      for (; next < rising.length; next++) {
        const index = rising[next] as number;
        const seq = seqs[index] as number;
        if (seq > last) break;
        for (let at = 2 * rankIn(run, seq - 1, run.length / 2); at < run.length && run[at] === seq; at += 2) {
          const [posting, hit] = [run[at + 1] as number, best[index] as Hit];
          const key = (posting >>> 16) * seqs.length + index;
          const score = (byPassage.get(key) ?? 0) + weight * idf * gainOf(posting, meanLength);
          byPassage.set(key, score);
          if (score > hit.score) [hit.score, hit.passage] = [score, posting >>> 16];
          holds[index] = 1;
        }
        // An event's passages may go on in the next run, so the event at the end of this one is not passed.
        if (seq === last) break;
      }
    }
    return { term, weight, idf: weight * idf, share: holding / passages, holds };
  });
  return { terms: matches, best };
}
