import TinyQueue from "tinyqueue";
import { bestFirst, bisect, type Hit, type Order } from "../search/best.js";
import { cosineOf, type Quantised, quantise, rowBytes, sketchBytes } from "./block.js";
import type { Column } from "./column.js";
import { distanceKernel, dotKernel } from "./kernel.js";

/** Before any row is given, so many are compared, or this share of all. After that, so many for each that is given. */
const SHORTLIST = { least: 1000, share: 1 / 500, margin: 8 };
const SAMPLE_ROWS = 512;

/**
 * How near one query is to the events of one kind at one position. An event scores as its best passage.
 *
 * An exact search compares every row. A coarse one orders the rows by their sketches, which are a seventh of their size,
 * and compares only the nearest. Every score that it gives is exact; what is approximate is the order of its hits.
 */
export class Similarities {
  readonly #column: Column;
  readonly #query: Quantised;
  readonly #seqs: Uint32Array;
  readonly #passages: Uint16Array;
  /** For each row its cosine or, in a coarse search, how near its sketch is. */
  readonly #nearness: Float32Array;
  /** In a coarse search, the cosines of the rows that have been compared. */
  readonly #compared: Map<number, number> | undefined;
  /** Each costs the read of a whole block, and most are wanted again as a neighbour's. */
  readonly #vectors = new Map<number, Quantised>();
  #order: Order<number> | undefined;

  constructor(column: Column, rows: number, query: Float32Array, isExact: boolean) {
    const [seqs, passages, nearness] = [new Uint32Array(rows), new Uint16Array(rows), new Float32Array(rows)];
    const quantised = quantise(query);
    const kernel = isExact ? dotKernel(quantised) : distanceKernel(quantised);
    const stride = isExact ? rowBytes(query.length) : sketchBytes(query.length);
    let first = 0;
    for (const block of column.blocks(isExact ? "rows" : "sketches", rows)) {
      const results = kernel(block).subarray(0, rows - first);
      const headers = new DataView(block.buffer, block.byteOffset);
      for (let row = first, at = 0, end = first + results.length; row < end; row++, at += stride) {
        const scale = isExact ? quantised.scale * headers.getFloat32(at + 8, true) : -1;
        seqs[row] = headers.getUint32(at, true);
        passages[row] = headers.getUint32(at + 4, true);
        nearness[row] = (results[row - first] as number) * scale;
      }
      first += results.length;
    }
    this.#column = column;
    this.#query = quantised;
    this.#seqs = seqs;
    this.#passages = passages;
    this.#nearness = nearness;
    this.#compared = isExact ? undefined : new Map();
  }

  /** Undefined for an event that has no vector. */
  of(seq: number): Hit | undefined {
    const row = this.#bestRowOf(seq);
    return row === undefined ? undefined : this.#hit(row);
  }

  /** The cosine of two events with each other, each by the passage that is nearest to the query. */
  between(seq: number, otherSeq: number): number | undefined {
    const [row, otherRow] = [this.#bestRowOf(seq), this.#bestRowOf(otherSeq)];
    if (row === undefined || otherRow === undefined) return undefined;
    for (const each of [row, otherRow]) {
      if (this.#vectors.has(each)) continue;
      const { values, scale } = this.#column.vector(each);
      this.#vectors.set(each, { values: values.slice(), scale });
    }
    return cosineOf(this.#vectors.get(row) as Quantised, this.#vectors.get(otherRow) as Quantised);
  }

  /** Every passage, best first, down to a cosine of `least`. */
  hits(least = -Infinity): Order<Hit> {
    const byNearness = (): Order<number> => bestFirst(this.#nearness, (a, b) => b - a);
    return (rank) => {
      this.#order ??= this.#compared ? this.#shortlisted(byNearness()) : byNearness();
      const row = this.#order(rank);
      return row === undefined || this.#cosine(row) < least ? undefined : this.#hit(row);
    };
  }

  /** Over the passages of all events but the `hidden`. Models differ widely in both, so a cosine means little without them. */
  spread(hidden?: Uint8Array): { mean: number; deviation: number } {
    const step = this.#compared ? Math.ceil(this.#seqs.length / SAMPLE_ROWS) : 1;
    let [count, sum, squares] = [0, 0, 0];
    for (let row = 0; row < this.#seqs.length; row += step) {
      if (hidden?.[this.#seqs[row] as number]) continue;
      const cosine = this.#cosine(row);
      count++;
      sum += cosine;
      squares += cosine * cosine;
    }
    const mean = sum / (count || 1);
    return { mean, deviation: Math.sqrt(Math.max(0, squares / (count || 1) - mean * mean)) };
  }

  /** Takes rows in the order of their sketches, and gives the best of a shortlist that keeps well ahead of what is given. */
  #shortlisted(rows: Order<number>): Order<number> {
    const least = Math.max(SHORTLIST.least, this.#seqs.length * SHORTLIST.share);
    const shortlist = new TinyQueue<{ row: number; cosine: number }>(
      [],
      (a, b) => b.cosine - a.cosine || b.row - a.row,
    );
    const given: (number | undefined)[] = [];
    return (rank) => {
      while (given.length <= rank) {
        const row = rows(given.length + shortlist.length);
        if (row !== undefined) shortlist.push({ row, cosine: this.#cosine(row) });
        const isAhead = shortlist.length >= Math.max(least, SHORTLIST.margin * given.length);
        if (isAhead || row === undefined) given.push(shortlist.pop()?.row);
      }
      return given[rank];
    };
  }

  #bestRowOf(seq: number): number | undefined {
    let row = bisect(this.#seqs.length, (each) => (this.#seqs[each] as number) < seq);
    let best: number | undefined;
    for (; this.#seqs[row] === seq; row++) if (best === undefined || this.#cosine(row) > this.#cosine(best)) best = row;
    return best;
  }

  #cosine(row: number): number {
    if (!this.#compared) return this.#nearness[row] as number;
    const cosine = this.#compared.get(row) ?? Math.fround(cosineOf(this.#query, this.#column.vector(row)));
    this.#compared.set(row, cosine);
    return cosine;
  }

  #hit(row: number): Hit {
    return { seq: this.#seqs[row] as number, score: this.#cosine(row), passage: this.#passages[row] as number };
  }
}
