import type { SeriesReader } from "@minutebook/views";

/** The messages of some lists of an index, such as those of a person under all of their identities. */
export class MessageSet {
  readonly #lists: readonly SeriesReader[];
  readonly #hidden: Uint8Array | undefined;

  /** `hidden` marks the seqs that the viewer may not see. */
  constructor(lists: readonly SeriesReader[], hidden?: Uint8Array) {
    this.#lists = lists;
    this.#hidden = hidden;
  }

  /** How many the viewer may see: a score that counted the rest would tell how much someone writes in private. */
  get size(): number {
    const hidden = this.#hidden;
    let size = 0;
    for (const list of this.#lists) {
      size += list.length;
      for (let at = 0; hidden && at < list.length; at++) size -= hidden[list.seqAt(at) as number] ?? 0;
    }
    return size;
  }

  has(seq: number): boolean {
    for (const list of this.#lists) if (list.seqAt(list.rank(seq) - 1) === seq) return true;
    return false;
  }

  /** So many of each list, taking turns. */
  *newest(count: number): Generator<number> {
    const walks = this.#lists.map((list) => this.#walk(list, count, "backwards"));
    const longest = this.#lists.reduce((most, { length }) => Math.max(most, length), 0);
    for (let back = 1; back <= Math.min(count, longest); back++) {
      for (const walk of walks) {
        const { done, value } = walk.next();
        if (!done) yield value;
      }
    }
  }

  *oldest(count: number): Generator<number> {
    for (const list of this.#lists) yield* this.#walk(list, count, "forwards");
  }

  /** A hidden message is not counted, or what it crowds out would tell that it is on the list. */
  *#walk(list: SeriesReader, count: number, way: "forwards" | "backwards"): Generator<number> {
    for (let step = 0, given = 0; step < list.length && given < count; step++) {
      const seq = list.seqAt(way === "forwards" ? step : list.length - 1 - step) as number;
      if (this.#hidden?.[seq]) continue;
      given++;
      yield seq;
    }
  }
}
