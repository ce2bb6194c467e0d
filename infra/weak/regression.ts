export interface Example {
  signals: Record<string, number>;
  label: boolean;
  weight: number;
}

const STEPS = 5000;
const RATE = 0.5;
const PENALTY = 0.2;

export function scoreOf(weights: Record<string, number>, { signals }: Example): number {
  return Object.entries(signals).reduce((sum, [name, value]) => sum + value * (weights[name] ?? 0), 0);
}

/** A logistic regression by gradient descent with momentum. The intercept is left out of the result. */
export function fit(examples: readonly Example[]): Record<string, number> {
  const names = Object.keys(examples[0]?.signals ?? {});
  const rows = examples.map(({ signals }) => [...names.map((name) => signals[name] ?? 0), 1]);
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  const weights = new Float64Array(names.length + 1);
  let velocity = new Float64Array(weights.length);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((each, at) => (at < names.length ? PENALTY * each : 0));
    for (const [index, { label, weight }] of examples.entries()) {
      const row = rows[index] as number[];
      const score = row.reduce((sum, value, at) => sum + value * (weights[at] as number), 0);
      const error = weight * (1 / (1 + Math.exp(-score)) - Number(label));
      for (let at = 0; at < row.length; at++) gradient[at] = (gradient[at] as number) + error * (row[at] as number);
    }
    velocity = velocity.map((each, at) => 0.95 * each - (RATE * (gradient[at] as number)) / total);
    weights.set(weights.map((each, at) => each + (velocity[at] as number)));
  }
  return Object.fromEntries(names.map((name, at) => [name, Number((weights[at] as number).toFixed(2))]));
}
