/*
 * A block is a run of rows in seq order, one for each passage:
 *
 *   seq u32 │ passage u32 │ scale f32 │ unused u32 │ the vector as i8, padded with zeros to a multiple of 16
 *
 * A row is its vector's direction in 8 bits a dimension. Sums of whole numbers are exact, so a similarity does not
 * depend on how a scan adds them up.
 *
 * Each row also has a sketch, in blocks of their own, for the coarse pass over a large space:
 *
 *   seq u32 │ unused u32 │ the sign of each dimension as one bit, padded with zeros to a multiple of 64
 */
export const BLOCK_ROWS = 64;
export const HEADER_BYTES = 16;
export const BLOCK_SKETCHES = 512;
export const SKETCH_HEADER_BYTES = 8;

export interface Quantised {
  values: Int8Array;
  /** Makes `values` a unit vector. */
  scale: number;
}

export function rowBytes(dimensions: number): number {
  return HEADER_BYTES + Math.ceil(dimensions / 16) * 16;
}

export function sketchBytes(dimensions: number): number {
  return SKETCH_HEADER_BYTES + Math.ceil(dimensions / 64) * 8;
}

export function quantise(vector: Float32Array): Quantised {
  let [largest, squares] = [0, 0];
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at] as number));
  const values = new Int8Array(vector.length);
  for (let at = 0; at < vector.length; at++) {
    const value = Math.round(((vector[at] as number) / (largest || 1)) * 127);
    values[at] = value;
    squares += value * value;
  }
  return { values, scale: squares && 1 / Math.sqrt(squares) };
}

/** Sets one bit of `bits` for each value that passes. */
export function setBits(bits: Uint8Array, values: Int8Array, passes: (value: number) => boolean): void {
  for (let at = 0; at < values.length; at++) {
    bits[at >> 3] = (bits[at >> 3] as number) | (Number(passes(values[at] as number)) << (at & 7));
  }
}

export function sketchOf(row: Buffer, dimensions: number): Buffer {
  const sketch = Buffer.allocUnsafe(sketchBytes(dimensions)).fill(0);
  sketch.writeUInt32LE(row.readUInt32LE(0));
  const values = new Int8Array(row.buffer, row.byteOffset + HEADER_BYTES, dimensions);
  setBits(sketch.subarray(SKETCH_HEADER_BYTES), values, (value) => value > 0);
  return sketch;
}

export function encodeRow(seq: number, passage: number, vector: Float32Array): Buffer {
  const { values, scale } = quantise(vector);
  const row = Buffer.allocUnsafe(rowBytes(vector.length)).fill(0);
  row.writeUInt32LE(seq, 0);
  row.writeUInt32LE(passage, 4);
  row.writeFloatLE(scale, 8);
  row.set(values, HEADER_BYTES);
  return row;
}

/** The cosine of a query with the row at `at`. */
export function cosineWith(block: Buffer, at: number, { values, scale }: Quantised): number {
  const row = new Int8Array(block.buffer, block.byteOffset + at + HEADER_BYTES, values.length);
  let dot = 0;
  for (let index = 0; index < row.length; index++) dot += (row[index] as number) * (values[index] as number);
  return dot * scale * block.readFloatLE(at + 8);
}

/** The rows of these blocks, less those of some seqs, regrouped into full blocks of sketches. */
export function* rowsWithout(
  blocks: Iterable<Buffer>,
  dimensions: number,
  seqs: ReadonlySet<number> | undefined,
): Generator<Buffer[]> {
  const size = rowBytes(dimensions);
  const kept: Buffer[] = [];
  for (const held of blocks) {
    const block = Buffer.from(held);
    for (let at = 0; at < block.length; at += size) {
      if (!seqs?.has(block.readUInt32LE(at))) kept.push(block.subarray(at, at + size));
    }
    if (kept.length >= BLOCK_SKETCHES) yield kept.splice(0, BLOCK_SKETCHES);
  }
  if (kept.length > 0) yield kept;
}
