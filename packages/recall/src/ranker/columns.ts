/**
 * A value for each candidate. A plain array would change its layout with the numbers that it is given, and the engine
 * would compile each loop over it again and again.
 */
export type Column = Float64Array;

const SLAB_BYTES = 65_536;
let slab = new ArrayBuffer(0);
let used = 0;

/** Cut from a shared slab, since a buffer for each of a recall's hundred columns costs more than filling them. */
export function zeros(length: number): Column {
  const bytes = length * Float64Array.BYTES_PER_ELEMENT;
  if (used + bytes > slab.byteLength) [slab, used] = [new ArrayBuffer(Math.max(SLAB_BYTES, bytes)), 0];
  used += bytes;
  return new Float64Array(slab, used - bytes, length);
}

export function columnOf<T>(items: ArrayLike<T>, valueFor: (item: T, at: number) => number): Column {
  const column = zeros(items.length);
  for (let at = 0; at < column.length; at++) column[at] = valueFor(items[at] as T, at);
  return column;
}

/** The values at some indexes, and 0 for an index of -1. */
export function pick(values: Column, indexes: readonly number[]): Column {
  const column = zeros(indexes.length);
  for (let at = 0; at < column.length; at++) {
    const index = indexes[at] as number;
    if (index >= 0) column[at] = values[index] as number;
  }
  return column;
}

/** Adds each value, times `weight`, to its sum. */
export function add(sums: Column, values: Column, weight: number): Column {
  for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] as number) + weight * (values[at] as number);
  return sums;
}

/** Raises each of `greatest` to its value times `weight`, if that is more. */
export function raise(greatest: Column, values: Column, weight: number): void {
  for (let at = 0; at < greatest.length; at++) {
    greatest[at] = Math.max(greatest[at] as number, weight * (values[at] as number));
  }
}

/** At least 0. */
export function greatestOf(values: Column): number {
  let greatest = 0;
  for (let at = 0; at < values.length; at++) greatest = Math.max(greatest, values[at] as number);
  return greatest;
}

/** Each as a share of the greatest. */
export function relative(values: Column): Column {
  return add(zeros(values.length), values, 1 / (greatestOf(values) || 1));
}
