export interface Hit {
  seq: number;
  score: number;
  /** Its best passage, as an index into `passagesOf` its text. */
  passage: number;
}

const BANDS = 512;

/** What stands at a rank, counting from 0. Undefined past the end. */
export type Order<T> = (rank: number) => T | undefined;

/**
 * The rows of some scores, best first, and equals by `tiebreak`. One pass deals them into bands by score, and a band is
 * sorted only when it is reached, so the best few of many cost little.
 */
export function bestFirst(scores: Float32Array, tiebreak: (a: number, b: number) => number): Order<number> {
  let [least, most] = [Infinity, -Infinity];
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index] as number;
    if (score < least) least = score;
    if (score > most) most = score;
  }
  const scale = (BANDS - 1) / (most - least || 1);
  // Each band is a linked list.
  const [heads, next] = [new Int32Array(BANDS).fill(-1), new Int32Array(scores.length)];
  for (let index = 0; index < scores.length; index++) {
    const band = ((most - (scores[index] as number)) * scale) | 0;
    next[index] = heads[band] as number;
    heads[band] = index;
  }
  const better = (a: number, b: number): number => (scores[b] as number) - (scores[a] as number) || tiebreak(a, b);
  const sorted: number[] = [];
  let band = 0;
  return (rank) => {
    for (; rank >= sorted.length && band < BANDS; band++) {
      if (heads[band] === -1) continue;
      const members: number[] = [];
      for (let index = heads[band] as number; index >= 0; index = next[index] as number) members.push(index);
      for (const index of members.sort(better)) sorted.push(index);
    }
    return sorted[rank];
  };
}

/** The first `limit` events that pass, each by its first hit, among the first `most` hits. So a filter applies before the cut. */
export function firstHits(
  hits: Order<Hit> | undefined,
  limit: number,
  accepts: (seq: number) => boolean,
  most = Infinity,
): Hit[] {
  const found = new Map<number, Hit>();
  for (let rank = 0; found.size < limit && rank < most; rank++) {
    const hit = hits?.(rank);
    if (!hit) break;
    if (!found.has(hit.seq) && accepts(hit.seq)) found.set(hit.seq, hit);
  }
  return [...found.values()];
}

/** How many of the indexes below `count` pass a test, if all that do come first. */
export function bisect(count: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
