import type { Ranked } from "./runs.js";

export const DENSITIES = [1, 5, 8] as const;

/** For each derived item, given in order with what it cites: that it is the nth drawn from a message. */
export function ordinalsOf(items: Iterable<[id: string, cites: readonly string[]]>): Map<string, number> {
  const drawn = new Map<string, number>();
  const ordinals = new Map<string, number>();
  for (const [id, cites] of items) {
    for (const message of cites) drawn.set(message, (drawn.get(message) ?? 0) + 1);
    ordinals.set(id, Math.min(...cites.map((message) => drawn.get(message) ?? 1)));
  }
  return ordinals;
}

/**
 * The ranking as it would be in a store that kept at most so many derived items a message: the others leave both the
 * target and the list. Without `ordinals`, only the items in `derived` are known, and they are counted by id.
 */
export function thinnedTo(most: number, ranked: Ranked): Ranked {
  const ordinals = ordinalsOf([...ranked.derived].sort(([a], [b]) => a.length - b.length || (a < b ? -1 : 1)));
  const kept = (id: string): boolean => (ranked.ordinals?.get(id) ?? ordinals.get(id) ?? 1) <= most;
  const derived = new Map([...ranked.derived].filter(([id]) => kept(id)));
  return { ...ranked, ranking: ranked.ranking.filter(kept), derived };
}
