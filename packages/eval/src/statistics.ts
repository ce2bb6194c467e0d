/** A mean with its 95% interval. */
export interface Estimate {
  mean: number;
  low: number;
  high: number;
  /** How many values it is the mean of. */
  n: number;
}

/** A truth value counts as 1 or 0. An item with no value is left out. */
type ValueOf<T> = (item: T, at: number) => number | boolean | null | undefined;

const RESAMPLES = 2000;

/** A Lehmer generator. Seeded, so that the same rankings always give the same report. */
export function seededRandom(seed: number): () => number {
  let state = (Math.imul(seed + 1, 0x9e3779b1) >>> 1) % 2_147_483_647 || 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return (state - 1) / 2_147_483_646;
  };
}

export function shuffled<T>(items: readonly T[], random: () => number): T[] {
  const lots = items.map((item) => ({ item, lot: random() }));
  return lots.sort((a, b) => a.lot - b.lot).map(({ item }) => item);
}

export function sumOf<T>(items: readonly T[], of: ValueOf<T>): number {
  return items.reduce((sum, item, at) => sum + Number(of(item, at) ?? 0), 0);
}

export function meanOf<T>(items: readonly T[], of: ValueOf<T>): number | null {
  const values = items.map(of).filter((value) => value != null);
  return values.length > 0 ? sumOf(values, (value) => value) / values.length : null;
}

/**
 * The percentile bootstrap. Questions about one conversation rise and fall together, so whole groups are resampled.
 * With a single group there is nothing to resample but its questions. Null with no observations.
 */
export function estimate<T extends { group: string }>(items: readonly T[], of: ValueOf<T>): Estimate | null {
  const observations = items
    .map((item, at) => ({ group: item.group, value: of(item, at) }))
    .filter(({ value }) => value != null);
  const mean = meanOf(observations, ({ value }) => value);
  if (mean === null) return null;
  const alone = observations.every(({ group }) => group === observations[0]?.group);
  const totals = new Map<string | number, { sum: number; count: number }>();
  for (const [at, { group, value }] of observations.entries()) {
    const { sum = 0, count = 0 } = totals.get(alone ? at : group) ?? {};
    totals.set(alone ? at : group, { sum: sum + Number(value), count: count + 1 });
  }
  const groups = [...totals.values()];
  const random = seededRandom(1);
  const means = Float64Array.from({ length: RESAMPLES }, () => {
    let [sum, count] = [0, 0];
    for (let draw = 0; draw < groups.length; draw++) {
      const group = groups[Math.floor(random() * groups.length)];
      sum += group?.sum ?? 0;
      count += group?.count ?? 0;
    }
    return sum / count;
  }).sort();
  const [low = mean, high = mean] = [means[RESAMPLES * 0.025], means[RESAMPLES * 0.975 - 1]];
  return { mean, low, high, n: observations.length };
}

/** Wilson's interval for a share of independent trials, which stays honest at 0 of n and n of n. */
export function proportion(successes: number, n: number): Estimate | null {
  if (n === 0) return null;
  const z = 1.959964;
  const centre = (successes + (z * z) / 2) / (n + z * z);
  const half = (z / (n + z * z)) * Math.sqrt((successes * (n - successes)) / n + (z * z) / 4);
  return { mean: successes / n, low: Math.max(0, centre - half), high: Math.min(1, centre + half), n };
}
