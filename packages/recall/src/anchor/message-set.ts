import type { SeriesReader } from "@minutebook/views";

/** The messages of some lists of an index, such as those of a person under all of their identities. */
export class MessageSet {
  readonly size: number;
  readonly #lists: readonly SeriesReader[];

  constructor(lists: readonly SeriesReader[]) {
    this.#lists = lists;
    this.size = lists.reduce((sum, { length }) => sum + length, 0);
  }

  has(seq: number): boolean {
    return this.#lists.some((list) => list.seqAt(list.rank(seq) - 1) === seq);
  }

  /** So many of each list, taking turns. */
  *newest(count: number): Generator<number> {
    for (let back = 1; back <= Math.min(count, this.size); back++) {
      for (const list of this.#lists) if (back <= list.length) yield list.seqAt(list.length - back) as number;
    }
  }

  *oldest(count: number): Generator<number> {
    for (const list of this.#lists)
      for (let at = 0; at < Math.min(count, list.length); at++) yield list.seqAt(at) as number;
  }
}
