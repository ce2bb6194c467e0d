/// <reference path="./jstat.d.ts" />
import jStat from "jstat";

/** The one-sided Clopper–Pearson bound on a rate: it is too low with a chance of at most `delta`. */
export function upperBound(violations: number, n: number, delta: number): number {
  if (violations >= n) return 1;
  return violations === 0 ? 1 - delta ** (1 / n) : jStat.ibetainv(1 - delta, violations + 1, n - violations);
}

/** The chance of this few violations if the true rate were the allowance. */
export function pValue(violations: number, n: number, allowance: number): number {
  return violations >= n ? 1 : jStat.ibeta(1 - allowance, n - violations, violations + 1);
}

/** ceil(level · (n + 1)), with the level in percent. In floating point, 0.9 · 70 is not 63. */
export function conformalRank(n: number, level: number): number | undefined {
  const product = level * (n + 1) + 99;
  const rank = (product - (product % 100)) / 100;
  return rank <= n ? rank : undefined;
}

/** The loss that a new memory stays within, `level` percent of the time. */
export function conformalBound(losses: readonly number[], level: number): number | undefined {
  const rank = conformalRank(losses.length, level);
  return rank === undefined ? undefined : losses.toSorted((a, b) => a - b)[rank - 1];
}

const MOST_SAMPLES = 20_000;

/** About the least n at which violations at this rate pass a test. Undefined if no practical one does. */
export function samplesNeeded(rate: number, allowance: number, delta: number): number | undefined {
  if (rate >= allowance) return undefined;
  if (rate === 0) return Math.ceil(Math.log(delta) / Math.log1p(-allowance));
  const passes = (n: number): boolean => pValue(Math.ceil(rate * n), n, allowance) <= delta;
  let [low, high] = [0, MOST_SAMPLES];
  if (!passes(high)) return undefined;
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** The part of delta that a space's attempt may spend: 1/2, 1/6, 1/12… However many there are, they sum to less than 1. */
export function deltaOfAttempt(delta: number, attempt: number): number {
  return delta / (attempt * (attempt + 1));
}

/**
 * Holm's procedure: the level at which each test is made. A test passes if its p-value is within its level. Those after
 * the first that does not pass keep that one's level, and so fail too.
 */
export function holmLevels(pValues: readonly number[], delta: number): number[] {
  const levels = pValues.map(() => 0);
  let left = pValues.length;
  let stopped = false;
  for (const [at, p] of [...pValues.entries()].sort((a, b) => a[1] - b[1])) {
    levels[at] = delta / left;
    stopped ||= p > delta / left;
    if (!stopped) left--;
  }
  return levels;
}
