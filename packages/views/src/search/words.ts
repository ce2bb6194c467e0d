import type { Lens } from "../runtime/lens.js";
import { bestFirst, firstHits, type Hit } from "./best.js";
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
  holds: number[];
}

/** BM25 for chat. A longer message usually says more rather than the same at length, so `B` is low. */
const [K1, B] = [0.9, 0.3];
/** A passage's key is its seq, plus its number times this. */
const PASSAGE = 2 ** 32;

/** For each seq, one more than its first passage's index in the result being built. All zeros between searches. */
let slots = new Uint32Array(0);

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

/** Every passage that holds a term and that the viewer may see, best first by BM25. It can be read many times. */
export function hitsByWords(lens: Lens, field: Field, terms: Terms): Iterable<Hit> {
  const { passages, meanLength, hidden, postingsOf } = statisticsOf(lens, field);
  const lists = passages > 0 ? Array.from(terms, ([term, weight]) => ({ ...postingsOf(term), weight })) : [];
  const most = lists.reduce((sum, { holding }) => sum + holding, 0);
  if (most === 0) return [];
  const [keys, scores] = [new Float64Array(Math.min(most, passages)), new Float32Array(Math.min(most, passages))];
  if (slots.length <= lens.position) slots = new Uint32Array(Math.ceil(1.5 * lens.position) + 1);
  const [firstSlots, laterSlots] = [slots, new Map<number, number>()];
  let found = 0;
  for (const { runs, weight, idf } of lists) {
    for (const run of runs) {
      for (let at = 0; at < run.length; at += 2) {
        const seq = run[at] as number;
        if (hidden?.[seq]) continue;
        const posting = run[at + 1] as number;
        const passage = posting >>> 16;
        let slot = passage === 0 ? (firstSlots[seq] as number) : (laterSlots.get(seq + passage * PASSAGE) ?? 0);
        if (slot === 0) {
          keys[found] = seq + passage * PASSAGE;
          slot = ++found;
          if (passage === 0) firstSlots[seq] = slot;
          else laterSlots.set(seq + passage * PASSAGE, slot);
        }
        scores[slot - 1] = (scores[slot - 1] as number) + weight * idf * gainOf(posting, meanLength);
      }
    }
  }
  for (let at = 0; at < found; at++) firstSlots[(keys[at] as number) >>> 0] = 0;
  const order = bestFirst(scores.subarray(0, found), keys);
  return {
    *[Symbol.iterator](): Generator<Hit> {
      for (const index of order) {
        const key = keys[index] as number;
        yield { seq: key >>> 0, score: scores[index] as number, passage: Math.floor(key / PASSAGE) };
      }
    },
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
  const byPassage = new Map<number, number>();
  const matches = Array.from(terms, ([term, weight]): TermMatch => {
    const { runs, holding, idf } = postingsOf(term);
    const holds = seqs.map(() => 0);
    let next = 0;
    for (const run of runs) {
      const last = run[run.length - 2] as number;
      for (let at = 0; next < rising.length; next++) {
        const index = rising[next] as number;
        const seq = seqs[index] as number;
        if (seq > last) break;
        while ((run[at] as number) < seq) at += 2;
        for (; at < run.length && run[at] === seq; at += 2) {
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
