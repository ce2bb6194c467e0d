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
 *   seq u32 │ passage u32 │ the sign of each dimension as one bit, padded with zeros to a multiple of 64
 */
export const HEADER_BYTES = 16;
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
export function setBits(bits: Uint8Array, values: ArrayLike<number>, passes: (value: number) => boolean): void {
  for (let at = 0; at < values.length; at++) {
    bits[at >> 3] = (bits[at >> 3] as number) | (Number(passes(values[at] as number)) << (at & 7));
  }
}

export function sketchOf(row: Buffer, dimensions: number): Buffer {
  const sketch = Buffer.allocUnsafe(sketchBytes(dimensions)).fill(0);
  row.copy(sketch, 0, 0, SKETCH_HEADER_BYTES);
  setBits(sketch.subarray(SKETCH_HEADER_BYTES), vectorIn(row, 0, dimensions).values, (value) => value > 0);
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

/** The row at `at`, as a view of the block. */
export function vectorIn(block: Buffer, at: number, dimensions: number): Quantised {
  const values = new Int8Array(block.buffer, block.byteOffset + at + HEADER_BYTES, dimensions);
  return { values, scale: block.readFloatLE(at + 8) };
}

export function cosineOf({ values, scale }: Quantised, { values: others, scale: otherScale }: Quantised): number {
  let dot = 0;
  for (let at = 0; at < values.length; at++) dot += (values[at] as number) * (others[at] as number);
  return dot * (scale * otherScale);
}
