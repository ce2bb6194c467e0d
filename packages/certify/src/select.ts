import type { Cell, Criteria, FactType, Measurement, Selection } from "@minutebook/core";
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
  criteria: Criteria,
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
    const reasons =
      size === Infinity
        ? whyNot(cells, required, criteria)
        : [`Nothing is saved: the cheapest certified route is ${percent(size)} of the original.`];
    return { ...priced, route: [], size: 1, reasons };
  }
  const route = (single && singleSize === size ? [single] : mixed).map((each, _, all) => ({
    compressor: each.compressor,
    version: each.version,
    types: required.filter((type) => all.length === 1 || isFidelity(type) || cheapest[routed.indexOf(type)] === each),
  }));
  return { ...priced, route, size, reasons: [] };
}

function whyNot(cells: readonly Cell[], required: readonly FactType[], { allowance }: Criteria): string[] {
  const reasons = required.flatMap((type) => {
    const own = cells.filter(({ factType }) => factType === type);
    const best = own.toSorted((a, b) => a.violations - b.violations)[0];
    if (!best || own.some(({ certified }) => certified)) return [];
    const { compressor, n, violations, upperBound, moreSamples } = best;
    const remedy =
      moreSamples === null
        ? `More samples will not help: use another compressor${type === "polarity" ? "" : ", or do not require this type"}`
        : `At that rate, ${moreSamples} more would certify it`;
    if (n === 0)
      return [`${type}: no memory has one. ${moreSamples ?? "Many"} that do, with no violation, would certify it.`];
    const seen = `${compressor} broke the threshold on ${violations} of ${n} memories`;
    return [
      `${type}: ${seen}, so the bound is ${percent(upperBound)}, over the allowance of ${percent(allowance)}. ${remedy}.`,
    ];
  });
  if (reasons.length > 0) return reasons;
  return [
    "Every type is certified for something, but not for a compressor that can write summaries and keeps speakers and denials right.",
  ];
}

function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}
