export interface Hit {
  seq: number;
  score: number;
  /** Its best passage, as an index into `passagesOf` its text. */
  passage: number;
}

const BANDS = 512;

/**
 * Every index of `scores`, best first. Of equals, the one with the greater key wins. One pass deals them into bands by
 * score, and a band is sorted only when it is reached, so the best few of many cost little. It can be read many times.
 */
export function bestFirst(scores: Float32Array, keys: ArrayLike<number>): Iterable<number> {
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
  const better = (a: number, b: number): number =>
    (scores[b] as number) - (scores[a] as number) || (keys[b] as number) - (keys[a] as number);
  const sorted: number[][] = [];
  const sortedBand = (head: number): number[] => {
    const members: number[] = [];
    for (let index = head; index >= 0; index = next[index] as number) members.push(index);
    return members.sort(better);
  };
  return {
    *[Symbol.iterator](): Generator<number> {
      for (let band = 0; band < BANDS; band++) {
        if (heads[band] === -1) continue;
        sorted[band] ??= sortedBand(heads[band] as number);
        yield* sorted[band] as number[];
      }
    },
  };
}

/** The first `limit` events that pass, each by its first hit, among the first `most` hits. So a filter applies before the cut. */
export function firstHits(
  hits: Iterable<Hit>,
  limit: number,
  accepts: (seq: number) => boolean,
  most = Infinity,
): Hit[] {
  const found = new Map<number, Hit>();
  let seen = 0;
  for (const hit of hits) {
    if (found.size >= limit || ++seen > most) break;
    if (!found.has(hit.seq) && accepts(hit.seq)) found.set(hit.seq, hit);
  }
  return [...found.values()];
}
