import type { Lens } from "../runtime/lens.js";
import { bestFirst } from "./best.js";
import { statisticsOf } from "./statistics.js";
import { type Field, INDEXES } from "./tables.js";

export interface Hit {
  seq: number;
  score: number;
  /** Its best passage, as an index into `passagesOf` its text. */
  passage: number;
}

export interface WordQuery {
  /** Each term, with its weight. */
  terms: ReadonlyMap<string, number>;
  limit: number;
  /** Asked of the best first, until `limit` have passed: filters apply before the cut. */
  accepts(seq: number): boolean;
  k1?: number;
  b?: number;
}

/** Every passage that holds a term. A key is the seq, plus the passage's number times `PASSAGE`. */
interface Scored {
  keys: Float64Array;
  scores: Float64Array;
}

const PASSAGE = 2 ** 32;

/** One recall searches for the same terms under several filters. */
const scoredBefore = new WeakMap<Lens, Map<string, Scored>>();
/** For each seq, one more than its first passage's index in the result being built. All zeros between searches. */
let slots = new Uint32Array(0);

/** BM25 at the lens's position, best first. Statistics count every passage that the viewer could see by then. */
export function searchWords(lens: Lens, field: Field, query: WordQuery): Hit[] {
  const { terms, limit, accepts, k1 = 1.2, b = 0.75 } = query;
  if (terms.size === 0 || statisticsOf(lens, field).passages === 0) return [];
  const known = scoredBefore.get(lens) ?? new Map<string, Scored>();
  const name = JSON.stringify([field, k1, b, ...terms]);
  const { keys, scores } = known.get(name) ?? score(lens, field, terms, k1, b);
  scoredBefore.set(lens, known.set(name, { keys, scores }));

  const seen = new Set<number>();
  const hits: Hit[] = [];
  for (const index of limit > 0 ? bestFirst(scores, keys, 2 * limit) : []) {
    const key = keys[index] as number;
    const seq = key % PASSAGE;
    if (!seen.has(seq) && accepts(seq))
      hits.push({ seq, score: scores[index] as number, passage: Math.floor(key / PASSAGE) });
    if (hits.length >= limit) break;
    seen.add(seq);
  }
  return hits;
}

function score(lens: Lens, field: Field, terms: WordQuery["terms"], k1: number, b: number): Scored {
  const { view, position } = lens;
  const { meanLength, hidden, postingsOf } = statisticsOf(lens, field);
  const lists = Array.from(terms, ([term, weight]) => ({ ...postingsOf(term), weight }));
  const most = Math.min(
    INDEXES[field].lengths.count(view, [], position),
    lists.reduce((sum, { inAll }) => sum + inAll, 0),
  );
  const [keys, scores] = [new Float64Array(most), new Float64Array(most)];
  if (slots.length <= position) slots = new Uint32Array(Math.ceil(1.5 * position) + 1);
  const firstSlots = slots;
  const laterSlots = new Map<number, number>();
  let found = 0;
  for (const { runs, weight, idf: rarity } of lists) {
    const idf = weight * rarity;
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
        const count = posting & 255;
        const norm = k1 * (1 - b + (b * ((posting >>> 8) & 255)) / meanLength);
        scores[slot - 1] = (scores[slot - 1] as number) + (idf * count * (k1 + 1)) / (count + norm);
      }
    }
  }
  for (let at = 0; at < found; at++) if ((keys[at] as number) < PASSAGE) firstSlots[keys[at] as number] = 0;
  return { keys: keys.subarray(0, found), scores: scores.subarray(0, found) };
}
