/*
 * A table with a row for each event keeps 32 rows under one key, since LMDB's cost is mostly for each key:
 *
 *   [first seq] → where each row ends, in two bytes each │ the rows
 *
 * A long row has a key of its own, [first seq, seq], or each append would write its neighbours again.
 */
import type { Key, StoreFile } from "@minutebook/store";

const ROWS = 32;
const LONG_BYTES = 2000;
const HEAD_BYTES = 2 * ROWS;
/** A text is written up to a whole character, so it needs this much room to show that it is long. */
const ROW_ROOM = LONG_BYTES + 4;
const page = Buffer.alloc(HEAD_BYTES + ROWS * ROW_ROOM);

const firstOf = (seq: number): number => seq - (seq % ROWS);

function rowIn(rows: Buffer | undefined, index: number): Buffer | undefined {
  if (!rows || rows.length < HEAD_BYTES) return undefined;
  const start = index === 0 ? HEAD_BYTES : rows.readUInt16LE(2 * index - 2);
  const end = rows.readUInt16LE(2 * index);
  return end > start ? rows.subarray(start, end) : undefined;
}

/** The bytes are good only until the next read. */
export function readPaged(
  file: Pick<StoreFile, "peek">,
  space: number,
  table: number,
  seq: number,
): Buffer | undefined {
  const first = firstOf(seq);
  return rowIn(file.peek([space, table, first]), seq - first) ?? file.peek([space, table, first, seq]);
}

/** Writes rows, and keeps the others of their pages. Only inside a write transaction. */
export function writePaged(file: StoreFile, prefix: Key, rows: Iterable<[seq: number, row: Buffer | string]>): void {
  let [first, changed] = [0, [] as (Buffer | string)[]];
  for (const [seq, row] of rows) {
    if (firstOf(seq) !== first) {
      if (changed.length > 0) writePage(file, prefix, first, changed);
      [first, changed] = [firstOf(seq), []];
    }
    changed[seq - first] = row;
  }
  if (changed.length > 0) writePage(file, prefix, first, changed);
}

function writePage(file: StoreFile, prefix: Key, first: number, changed: readonly (Buffer | string)[]): void {
  const key = [...prefix, first];
  const stored = file.peek(key);
  const old = stored && Buffer.from(stored);
  let end = HEAD_BYTES;
  for (let index = 0; index < ROWS; index++) {
    const kept = rowIn(old, index);
    const row = changed[index] ?? kept;
    if (row !== undefined) {
      const bytes = typeof row === "string" ? page.write(row, end, ROW_ROOM) : row.copy(page, end, 0, ROW_ROOM);
      if (bytes > LONG_BYTES) file.put([...key, first + index], row);
      else end += bytes;
      // It may take the place of a long row.
      if (old && !kept && bytes <= LONG_BYTES) file.remove([...key, first + index]);
    }
    page.writeUInt16LE(end, 2 * index);
  }
  file.put(key, page.subarray(0, end));
}

/** The earliest seq at which two values under one key of a paged table differ. */
export function differingRow(
  [first, ofLongRow]: Key,
  a: Buffer | undefined,
  b: Buffer | undefined,
): number | undefined {
  if (ofLongRow !== undefined) return Number(ofLongRow);
  for (let index = 0; index < ROWS; index++) {
    const [one, other] = [rowIn(a, index), rowIn(b, index)];
    if (one && other ? !one.equals(other) : one !== other) return Number(first) + index;
  }
  return undefined;
}
