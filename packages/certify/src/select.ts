import type { Cell, FactType, Measurement, Selection } from "@minutebook/core";
import { isFidelity } from "./criteria.js";

export function sizeOf({ originalChars, compressedChars }: Measurement): number {
  return originalChars === 0 ? 1 : compressedChars / originalChars;
}

/**
 * Gives each required type its cheapest certified compressor, and prices the whole against the best single one. A
 * summary holds the output of every compressor on its route, so their sizes add up, and each must be faithful.
 */
export function select(
  measurements: readonly Measurement[],
  cells: readonly Cell[],
  required: FactType[],
): Omit<Selection, "untested"> {
  const passes = ({ compressor }: Measurement, type: FactType): boolean =>
    cells.some((cell) => cell.compressor === compressor && cell.factType === type && cell.certified);
  const everywhere = required.filter(isFidelity);
  const routed = required.length > everywhere.length ? required.filter((type) => !isFidelity(type)) : required;
  const usable = measurements
    .filter((each) => !each.measuredOnly && everywhere.every((type) => passes(each, type)))
    .sort((a, b) => sizeOf(a) - sizeOf(b));

  const cheapest = routed.map((type) => usable.find((each) => passes(each, type)));
  const mixed = cheapest.includes(undefined) ? [] : usable.filter((each) => cheapest.includes(each));
  const single = usable.find((each) => routed.every((type) => passes(each, type)));
  const mixedSize = mixed.length > 0 ? mixed.reduce((sum, each) => sum + sizeOf(each), 0) : null;
  const singleSize = single ? sizeOf(single) : null;
  const size = Math.min(mixedSize ?? Infinity, singleSize ?? Infinity);
  const priced = { required, mixedSize, singleSize };

  if (size >= 1) {
    const nothing = `Nothing is saved: the cheapest certified route is ${(size * 100).toFixed(1)}% of the original.`;
    return { ...priced, route: [], size: 1, reasons: size === Infinity ? [] : [nothing] };
  }
  const route = (single && singleSize === size ? [single] : mixed).map((each, _, all) => ({
    compressor: each.compressor,
    version: each.version,
    types: required.filter((type) => all.length === 1 || isFidelity(type) || cheapest[routed.indexOf(type)] === each),
  }));
  return { ...priced, route, size, reasons: [] };
}
