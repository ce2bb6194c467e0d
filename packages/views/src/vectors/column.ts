import { MinutebookError } from "@minutebook/core";
import type { Key, StoreFile } from "@minutebook/store";
import type { Field } from "../search/tables.js";
import { BLOCK_ROWS, BLOCK_SKETCHES, rowBytes, sketchOf } from "./block.js";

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
    const seqOf = (row: number): number =>
      this.block(Math.floor(row / BLOCK_ROWS)).readUInt32LE((row % BLOCK_ROWS) * rowBytes(this.dimensions));
    if (this.#rows === 0 || seqOf(this.#rows - 1) <= position) return this.#rows;
    let [low, high] = [0, this.#rows];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (seqOf(middle) <= position) low = middle + 1;
      else high = middle;
    }
    return low;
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
