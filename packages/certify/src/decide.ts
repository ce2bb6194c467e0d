/*
 *   measurements ─► cells (counts, a level, both bounds) ─► selector ─► deploy or refuse
 *
 * 1. It is a pure function of what a certificate stores, so anyone can work a decision out again with no model.
 * 2. Which types must pass, and whether an attempt spends delta, depend on counts of samples and never on losses.
 * 3. The lead's cells are a fixed sequence: those that must pass, then the rarer ones until one fails. To pass any wrongly,
 *    the first bad one has to pass, so they need no correction for their number. The rest of delta goes to Holm's
 *    procedure, over every cell. A certificate of release 1 has no lead, and gave it all to Holm.
 */
import { type Cell, type Criteria, FACT_TYPES, type Measurement, type Selection, TOTAL_LOSS } from "@minutebook/core";
import { isFalsehood, isFidelity, isViolation } from "./criteria.js";
import { select } from "./select.js";
import { conformalBound, deltaOfAttempt, holmLevels, pValue, samplesNeeded, upperBound } from "./stats/bounds.js";

export interface Decision extends Selection {
  decision: "deploy" | "refuse";
  cells: Cell[];
  /** False when no cell could have passed whatever its losses, so that no false certificate was risked. */
  spends: boolean;
}

const LEAD_SHARE = 0.75;
/** A type of fact must pass only once it could do so with this many violations. Else one slip would refuse a small space. */
const MARGIN = 2;

/** How many memories certify the lead, if so many of them are violations. */
export function samplesToCertify({ allowance, delta }: Criteria, attempt: number, violations = 0): number {
  const level = deltaOfAttempt(delta, attempt) * LEAD_SHARE;
  let samples = samplesNeeded(0, allowance, level) ?? Infinity;
  while (samples < Infinity && pValue(violations, samples, allowance) > level) samples++;
  return samples;
}

/** `attempt` is the number that this one has if it spends delta. */
export function decide(measurements: readonly Measurement[], criteria: Criteria, attempt: number): Decision {
  const { allowance, level, lead } = criteria;
  // A certificate is worked out on the types of its own release.
  const types = FACT_TYPES.filter((type) => criteria.thresholds[type] !== undefined);
  const counts = measurements.flatMap(({ compressor, losses: byType }) =>
    types.map((factType) => {
      const losses = (byType[factType] ?? []).filter((loss) => loss !== null);
      const violations = losses.filter((loss) => isViolation(loss, factType, criteria)).length;
      const n = losses.length;
      return { compressor, factType, n, violations, losses, p: pValue(violations, n, allowance) };
    }),
  );
  const tests = counts.filter(({ n }) => n > 0);
  const delta = deltaOfAttempt(criteria.delta, attempt);
  const [leadLevel, holmDelta] = lead ? [delta * LEAD_SHARE, delta * (1 - LEAD_SHARE)] : [0, delta];
  const firstLevel = holmDelta / (tests.length || counts.length);
  const couldPass = (violations: number, n: number): boolean =>
    pValue(violations, n, allowance) <= (leadLevel || firstLevel);
  const spends = tests.some(({ n }) => couldPass(0, n));

  const memories = Math.max(0, ...tests.map(({ n }) => n));
  const testable = types.filter((type) => {
    const n = tests.find(({ factType }) => factType === type)?.n ?? 0;
    // A change is a fact that a memory may have, where the other falsehoods can befall any.
    const isEverywhere = isFidelity(type) && type !== "change" && n * 2 > memories;
    return couldPass(!lead || isEverywhere ? 0 : MARGIN, n);
  });
  // With a lead, a type that is too rare to test still refuses a compressor that plainly loses it.
  const vouches = testable.some((type) => !isFidelity(type) || (lead && type === "attribution"));
  const needed = criteria.types ?? (vouches ? testable : types);

  const own = counts.filter(({ compressor }) => compressor === lead);
  const leading = own.filter(({ factType }) => needed.includes(factType));
  const blocking = leading.filter(({ p }) => p > leadLevel);
  // Names come last, since they are the hardest to tell from other words.
  for (const count of own.filter((each) => !leading.includes(each) && couldPass(0, each.n)).reverse()) {
    if (criteria.types || blocking.length > 0 || count.p > leadLevel) break;
    leading.push(count);
  }
  const required = types.filter((type) => needed.includes(type) || leading.some(({ factType }) => factType === type));
  const untested = types.filter((type) => !required.includes(type) && (!criteria.types || isFalsehood(type)));

  const pValues = tests.map(({ p }) => p);
  const levels = holmLevels(pValues, holmDelta);
  // More samples mean another attempt, which has less delta to spend.
  const next = deltaOfAttempt(criteria.delta, attempt + Number(spends)) / delta;
  const cells = counts.map((count): Cell => {
    const { losses, p, ...cell } = count;
    const isLeading = (blocking.length > 0 ? blocking : leading).includes(count);
    const used = isLeading ? leadLevel : (levels[tests.indexOf(count)] ?? firstLevel);
    const certified = p <= used;
    const rate = cell.violations / (cell.n || 1);
    const enough = certified ? cell.n : samplesNeeded(rate, allowance, next * (isLeading ? leadLevel : firstLevel));
    const lossBound = conformalBound(losses, level);
    return {
      ...cell,
      delta: used,
      upperBound: upperBound(cell.violations, cell.n, used),
      lossBound: lossBound === undefined ? null : lossBound / TOTAL_LOSS,
      certified,
      moreSamples: enough === undefined ? null : Math.max(enough - cell.n, Number(!certified)),
    };
  });

  const isPlainlyBad = ({ factType, violations, n }: Cell): boolean =>
    untested.includes(factType) &&
    violations > n * allowance &&
    (couldPass(0, n) || 1 - pValue(violations - 1, n, allowance) <= criteria.delta);
  const barred = lead ? cells.filter(isPlainlyBad) : [];
  const usable = measurements.filter((each) => !barred.some(({ compressor }) => compressor === each.compressor));
  const selection = select(usable, cells, required);
  const blocks = (cell: Cell): boolean => spends && blocking.some(({ factType }) => factType === cell.factType);
  const obstacles = cells.filter((cell) => cell.compressor === lead && (barred.includes(cell) || blocks(cell)));
  const lacking = `Too little history: ${memories} memories of ${criteria.memoryTokens} tokens or more. With no violation, ${samplesToCertify(criteria, attempt) - memories} more would be enough, from this space or pooled from others.`;
  const reasons = [...obstacles.map((cell) => explain(cell, allowance)), ...(spends ? [] : [lacking])];
  const refusal = selection.route.length === 0 && { reasons: [...selection.reasons, ...reasons] };
  return { decision: refusal ? "refuse" : "deploy", cells, untested, ...selection, ...refusal, spends };
}

function explain({ factType, compressor, n, violations, upperBound, moreSamples }: Cell, allowance: number): string {
  if (n === 0)
    return `${factType}: no memory has one. ${moreSamples ?? "Many"} that do, with no violation, would certify it.`;
  const remedy =
    moreSamples === null
      ? `More samples will not help: use another compressor${isFalsehood(factType) ? "" : ", or do not require this type"}`
      : `At that rate, ${moreSamples} more would certify it`;
  const [bound, allowed] = [upperBound, allowance].map((share) => `${(share * 100).toFixed(1)}%`);
  return `${factType}: ${compressor} broke the threshold on ${violations} of ${n} memories, so the bound is ${bound}, over the allowance of ${allowed}. ${remedy}.`;
}
