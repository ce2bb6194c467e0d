import type { Lens } from "../runtime/lens.js";
import { rankIn } from "../runtime/series.js";
import { bestFirst, type Hit, type Order } from "./best.js";
import { statisticsOf } from "./statistics.js";
import type { Field } from "./tables.js";

/** Each term, with its weight. */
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

/** For each seq, the row of its passage that a search found last. All -1 between searches. */
let lastFound = new Int32Array(0);

/** `perTerm` is what each term of a passage counts against it: `B` over the mean length. */
function gainOf(posting: number, perTerm: number): number {
  const count = posting & 255;
  return (count * (K1 + 1)) / (count + K1 * (1 - B + perTerm * ((posting >>> 8) & 255)));
}

/**
 * Every passage that holds a term and that the viewer may see, best first by BM25.
 *
 * Pruning, such as MaxScore, is left out. Most postings of a question are of words that may well decide it, and filters
 * read far down the order, so it saves only about a hundredth of a recall.
 */
export function hitsByWords(lens: Lens, field: Field, terms: Terms): Order<Hit> {
  const { passages, meanLength, hidden, postingsOf } = statisticsOf(lens, field);
  const lists = passages > 0 ? [...terms].map(([term, weight]) => ({ weight, postings: postingsOf(term) })) : [];
  const most = lists.reduce((sum, { postings }) => sum + postings.holding, 0);
  if (most === 0) return () => undefined;
  if (lastFound.length <= lens.position) lastFound = new Int32Array(Math.ceil(1.5 * lens.position) + 1).fill(-1);
  // Each passage that is found gets a row of these. `others` leads on to the row before it of the same event.
  const [rows, size] = [lastFound, Math.min(most, passages)];
  const [seqs, others] = [new Uint32Array(size), new Int32Array(size)];
  const [numbers, scores] = [new Uint16Array(size), new Float32Array(size)];
  const perTerm = B / meanLength;
  let found = 0;
  for (const { weight, postings } of lists) {
    const worth = weight * postings.idf;
    for (const run of postings.runs) {
      for (let at = 0; at < run.length; at += 2) {
        const seq = run[at] as number;
        if (hidden?.[seq]) continue;
        const posting = run[at + 1] as number;
        let row = rows[seq] as number;
        while (row >= 0 && numbers[row] !== posting >>> 16) row = others[row] as number;
        if (row < 0) {
          row = found++;
          seqs[row] = seq;
          numbers[row] = posting >>> 16;
          others[row] = rows[seq] as number;
          rows[seq] = row;
        }
        scores[row] = (scores[row] as number) + worth * gainOf(posting, perTerm);
      }
    }
  }
  for (let row = 0; row < found; row++) rows[seqs[row] as number] = -1;
  const laterFirst = (a: number, b: number): number =>
    (numbers[b] as number) - (numbers[a] as number) || (seqs[b] as number) - (seqs[a] as number);
  const order = bestFirst(scores.subarray(0, found), laterFirst);
  return (rank) => {
    const row = order(rank);
    if (row === undefined) return undefined;
    return { seq: seqs[row] as number, score: scores[row] as number, passage: numbers[row] as number };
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
          const score = (byPassage.get(key) ?? 0) + weight * idf * gainOf(posting, B / meanLength);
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
