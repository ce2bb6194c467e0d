import { MinutebookError } from "@minutebook/core";
import type { Key, StoreFile } from "@minutebook/store";
import { bisect } from "../search/best.js";
import type { Field } from "../search/tables.js";
import { type Quantised, rowBytes, sketchOf, vectorIn } from "./block.js";

export const FIELDS: readonly Field[] = ["message", "record", "verdict"];

const KINDS = { rows: { table: 2, perBlock: 64 }, sketches: { table: 5, perBlock: 512 } };
const BLOCK_ROWS = KINDS.rows.perBlock;

type Kind = keyof typeof KINDS;

/** The rows and sketches of one field of one space and model. What it gives is good only until the next read. */
export class Column<File extends Pick<StoreFile, "peek"> = StoreFile> {
  readonly #file: File;
  readonly #prefix: Key;
  readonly #dimensions: number;
  readonly #rows: number;

  constructor(
    file: File,
    set: { space: string; model: string },
    field: Field,
    size: { dimensions: number; rows: Record<Field, number> },
  ) {
    this.#file = file;
    this.#prefix = [set.space, set.model, FIELDS.indexOf(field)];
    this.#dimensions = size.dimensions;
    this.#rows = size.rows[field];
  }

  /** The blocks that hold the first so many rows. */
  *blocks(kind: Kind, rows = this.#rows): Generator<Buffer> {
    for (let index = 0; index * KINDS[kind].perBlock < rows; index++) yield this.#read(kind, index);
  }

  vector(row: number): Quantised {
    return vectorIn(...this.#find(row), this.#dimensions);
  }

  /** How many rows have a seq of at most `position`. */
  rowsAt(position: number): number {
    return bisect(this.#rows, (row) => {
      const [block, at] = this.#find(row);
      return block.readUInt32LE(at) <= position;
    });
  }

  /** Copies of its rows, less those of some seqs, in batches. */
  *rowsWithout(seqs: ReadonlySet<number> | undefined): Generator<Buffer[]> {
    const kept: Buffer[] = [];
    const size = rowBytes(this.#dimensions);
    for (const held of this.blocks("rows")) {
      const block = Buffer.from(held);
      for (let at = 0; at < block.length; at += size) {
        if (!seqs?.has(block.readUInt32LE(at))) kept.push(block.subarray(at, at + size));
      }
      if (kept.length >= KINDS.sketches.perBlock) yield kept.splice(0, KINDS.sketches.perBlock);
    }
    yield kept;
  }

  append(this: Column, rows: readonly Buffer[]): void {
    const sketches = rows.map((row) => sketchOf(row, this.#dimensions));
    this.#append("rows", rows);
    this.#append("sketches", sketches);
  }

  remove(this: Column): void {
    for (const { table, perBlock } of Object.values(KINDS)) {
      for (let index = 0; index * perBlock < this.#rows; index++) this.#file.remove([table, ...this.#prefix, index]);
    }
  }

  #append(this: Column, kind: Kind, items: readonly Buffer[]): void {
    if (!items[0]) return;
    const { table, perBlock } = KINDS[kind];
    const start = Math.floor(this.#rows / perBlock);
    const bytes = Buffer.concat(this.#rows % perBlock ? [this.#read(kind, start), ...items] : items);
    const blockBytes = perBlock * items[0].length;
    for (let at = 0; at < bytes.length; at += blockBytes) {
      this.#file.put([table, ...this.#prefix, start + at / blockBytes], bytes.subarray(at, at + blockBytes));
    }
  }

  #find(row: number): [block: Buffer, at: number] {
    return [this.#read("rows", Math.floor(row / BLOCK_ROWS)), (row % BLOCK_ROWS) * rowBytes(this.#dimensions)];
  }

  #read(kind: Kind, index: number): Buffer {
    const bytes = this.#file.peek([KINDS[kind].table, ...this.#prefix, index]);
    if (bytes) return bytes;
    const message = "The vector cache lacks a block. Delete the vectors folder; it is made again.";
    throw new MinutebookError("corrupt", message);
  }
}
