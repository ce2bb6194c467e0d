import { MinutebookError } from "@minutebook/core";
import type { Key, StoreFile } from "@minutebook/store";
import type { Field } from "../search/tables.js";
import { BLOCK_ROWS, BLOCK_SKETCHES, cosineWith, type Quantised, rowBytes, sketchOf } from "./block.js";

export const FIELDS: readonly Field[] = ["message", "record", "verdict"];

interface Kind {
  table: number;
  perBlock: number;
}

const ROWS: Kind = { table: 2, perBlock: BLOCK_ROWS };
const SKETCHES: Kind = { table: 5, perBlock: BLOCK_SKETCHES };

/** The rows and sketches of one field of one shelf. A block that it gives is good only until the next read. */
export class Column<File extends Pick<StoreFile, "peek"> = StoreFile> {
  readonly dimensions: number;
  readonly #file: File;
  readonly #prefix: Key;
  readonly #rows: number;
  readonly #firstSeqs = new Map<number, number>();

  constructor(
    file: File,
    shelf: { space: string; model: string },
    field: Field,
    size: { dimensions: number; rows: Record<Field, number> },
  ) {
    this.dimensions = size.dimensions;
    this.#file = file;
    this.#prefix = [shelf.space, shelf.model, FIELDS.indexOf(field)];
    this.#rows = size.rows[field];
  }

  block(index: number): Buffer {
    return this.#read(ROWS, index);
  }

  /** The blocks that hold the first so many rows. */
  *blocks(rows = this.#rows): Generator<Buffer> {
    for (let index = 0; index * BLOCK_ROWS < rows; index++) yield this.block(index);
  }

  *sketchBlocks(rows: number): Generator<Buffer> {
    for (let index = 0; index * BLOCK_SKETCHES < rows; index++) yield this.#read(SKETCHES, index);
  }

  /** How many rows have a seq of at most `position`. */
  rowsAt(position: number): number {
    const stride = rowBytes(this.dimensions);
    const lastBlock = Math.ceil(this.#rows / BLOCK_ROWS) - 1;
    if (lastBlock < 0 || this.#firstSeqOf(0) > position) return 0;
    let [low, high] = [0, lastBlock];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (this.#firstSeqOf(middle) <= position) low = middle;
      else high = middle - 1;
    }
    const block = this.block(low);
    let rows = Math.min(BLOCK_ROWS, this.#rows - low * BLOCK_ROWS);
    while (block.readUInt32LE((rows - 1) * stride) > position) rows--;
    return low * BLOCK_ROWS + rows;
  }

  /** Undefined if that passage has no row. */
  cosineOf(seq: number, passage: number, query: Quantised): number | undefined {
    for (let row = this.rowsAt(seq) - 1; row >= 0; row--) {
      const block = this.block(Math.floor(row / BLOCK_ROWS));
      const at = (row % BLOCK_ROWS) * rowBytes(this.dimensions);
      if (block.readUInt32LE(at) !== seq) break;
      if (block.readUInt32LE(at + 4) === passage) return cosineWith(block, at, query);
    }
    return undefined;
  }

  append(this: Column, rows: readonly Buffer[]): void {
    this.#append(ROWS, rows);
    this.#append(
      SKETCHES,
      rows.map((row) => sketchOf(row, this.dimensions)),
    );
  }

  remove(this: Column): void {
    for (const { table, perBlock } of [ROWS, SKETCHES]) {
      for (let index = 0; index * perBlock < this.#rows; index++) this.#file.remove([table, ...this.#prefix, index]);
    }
  }

  #firstSeqOf(index: number): number {
    if (!this.#firstSeqs.has(index)) this.#firstSeqs.set(index, this.block(index).readUInt32LE(0));
    return this.#firstSeqs.get(index) as number;
  }

  #append(this: Column, kind: Kind, items: readonly Buffer[]): void {
    if (!items[0]) return;
    const start = Math.floor(this.#rows / kind.perBlock);
    const bytes = Buffer.concat(this.#rows % kind.perBlock ? [this.#read(kind, start), ...items] : items);
    const blockBytes = kind.perBlock * items[0].length;
    for (let at = 0; at < bytes.length; at += blockBytes) {
      this.#file.put([kind.table, ...this.#prefix, start + at / blockBytes], bytes.subarray(at, at + blockBytes));
    }
  }

  #read({ table }: Kind, index: number): Buffer {
    const bytes = this.#file.peek([table, ...this.#prefix, index]);
    if (bytes) return bytes;
    throw new MinutebookError(
      "corrupt",
      "The vector cache lacks a block. Delete the vectors folder; it is made again.",
    );
  }
}
