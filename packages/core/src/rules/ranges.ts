import Range from "semver/classes/range.js";
import parse from "semver/functions/parse.js";
import { memo } from "../memo.js";

// Range matching is part of the support rule, and so of the stored format: `semver` is pinned to one version.
const OPTIONS = { loose: false, includePrerelease: true };
const SHORT_VERSION = /^v?(\d+)(?:\.(\d+))?$/;

// Parsing costs a hundred times what a comparison does, and every range of a name meets every version of it.
const rangeOf = memo((range) => {
  try {
    return new Range(range, OPTIONS);
  } catch {
    return null;
  }
}, 1_000_000);

const versionOf = memo((version) => {
  const short = SHORT_VERSION.exec(version);
  return parse(short ? `${Number(short[1])}.${Number(short[2] ?? 0)}.0` : version, OPTIONS);
}, 500_000);

/** A blank range is refused, although semver reads it as "everything". */
export function isRange(range: string): boolean {
  return range.split("||").every((part) => part.trim() !== "") && rangeOf(range) !== null;
}

/** Prereleases count. "7" and "7.1" are read as 7.0.0 and 7.1.0. Only `*` covers a version that is not semver. */
export function inRange(version: string, range: string): boolean {
  const parsed = rangeOf(range);
  if (!parsed) return false;
  if (parsed.range === "" || parsed.range === "*") return true;
  const exact = versionOf(version);
  return exact !== null && parsed.test(exact);
}
