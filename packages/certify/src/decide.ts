/*
 *   measurements ─► cells (counts, Holm, both bounds) ─► selector ─► deploy or refuse
 *
 * 1. It is a pure function of what a certificate stores, so anyone can work a decision out again with no model.
 * 2. Which types are required, and whether an attempt spends delta, depend on counts of samples and never on losses.
 */
import { type Cell, type Criteria, FACT_TYPES, type Measurement, type Selection, TOTAL_LOSS } from "@minutebook/core";
import { isFidelity, isViolation } from "./criteria.js";
import { select } from "./select.js";
import { conformalBound, deltaOfAttempt, holmLevels, pValue, samplesNeeded, upperBound } from "./stats/bounds.js";

export interface Decision extends Selection {
  decision: "deploy" | "refuse";
  cells: Cell[];
  /** False when no cell could have passed whatever its losses, so that no false certificate was risked. */
  spends: boolean;
}

/** `attempt` is the number that this one has if it spends delta. */
export function decide(measurements: readonly Measurement[], criteria: Criteria, attempt: number): Decision {
  const { allowance, level } = criteria;
  // A certificate is worked out on the types of its own release.
  const types = FACT_TYPES.filter((type) => criteria.thresholds[type] !== undefined);
  const counts = measurements.flatMap(({ compressor, losses: byType }) =>
    types.map((factType) => {
      const losses = (byType[factType] ?? []).filter((loss) => loss !== null);
      const violations = losses.filter((loss) => isViolation(loss, factType, criteria)).length;
      return { compressor, factType, n: losses.length, violations, losses };
    }),
  );
  const tests = counts.filter(({ n }) => n > 0);
  const delta = deltaOfAttempt(criteria.delta, attempt);
  const family = tests.length || counts.length;
  const isEnough = (n: number): boolean => pValue(0, n, allowance) <= delta / family;
  const spends = tests.some(({ n }) => isEnough(n));
  const levels = holmLevels(
    tests.map(({ violations, n }) => pValue(violations, n, allowance)),
    delta,
  );
  // More samples mean another attempt, which has less delta to spend.
  const nextLevel = deltaOfAttempt(criteria.delta, attempt + Number(spends)) / family;

  const cells = counts.map((count): Cell => {
    const { losses, ...cell } = count;
    const used = levels[tests.indexOf(count)] ?? delta / family;
    const bound = upperBound(cell.violations, cell.n, used);
    const certified = pValue(cell.violations, cell.n, allowance) <= used;
    const needed = certified ? cell.n : samplesNeeded(cell.violations / (cell.n || 1), allowance, nextLevel);
    const lossBound = conformalBound(losses, level);
    return {
      ...cell,
      delta: used,
      upperBound: bound,
      lossBound: lossBound === undefined ? null : lossBound / TOTAL_LOSS,
      certified,
      moreSamples: needed === undefined ? null : Math.max(needed - cell.n, Number(!certified)),
    };
  });

  const testable = types.filter((type) => cells.some(({ factType, n }) => factType === type && isEnough(n)));
  const vouches = testable.some((type) => !isFidelity(type));
  const required = types.filter((type) => (criteria.types ?? (vouches ? testable : types)).includes(type));
  // Whoever chooses the types accepts that other facts go missing, not that they are reversed.
  const untested = types.filter((type) => !required.includes(type) && (!criteria.types || type === "polarity"));
  const selection = select(measurements, cells, required, criteria);
  return { decision: selection.route.length > 0 ? "deploy" : "refuse", cells, untested, ...selection, spends };
}
