import { MinutebookError, quote } from "@minutebook/core";
import { type Estimate, estimate, meanOf } from "../statistics.js";
import { auditOf, type Labelled } from "./audit.js";
import { DENSITIES, thinnedTo } from "./density.js";
import { keyOf, type Ranked, type Run } from "./runs.js";
import { byTarget, type Metric, type Rules, type Scores, scoreOf, TARGETS, type Target } from "./targets.js";

const TIE = 1e-9;
const TARGET_PAIRS = TARGETS.flatMap((first, at) => TARGETS.slice(at + 1).map((second) => [first, second] as const));

/** Each metric under each target: the mean over the queries for which that target is defined, or null if none. */
export type Means = Record<Metric, Record<Target, number | null>>;

/** Two runs whose order depends on the target. */
export interface Flip {
  runs: [string, string];
  targets: readonly [Target, Target];
  /** Under each of the two targets. */
  winners: [string, string];
  /** The first run's nDCG less the second's, paired by query, under each. */
  differences: [Estimate, Estimate];
  /** Both intervals exclude zero. */
  firm: boolean;
}

export type Rescoring = ReturnType<typeof rescore>;
export type RunScores = Rescoring["runs"][number];
type Scored = { group: string } & Record<Target, Scores | undefined>;

/** Scores saved rankings under all three targets. Nothing is retrieved again, so only the target differs. */
export function rescore(runs: readonly Run[], rules: Rules, labels: readonly Labelled[] = []) {
  const unknown = labels.find(({ run }) => !runs.some(({ name }) => name === run));
  if (unknown)
    throw new MinutebookError("invalid", `The labels name the run ${quote(unknown.run)}. Give its file too.`);
  const score = (ranked: Ranked): Scored => ({
    // A question with no group is resampled by itself.
    group: ranked.group ?? keyOf(ranked),
    ...byTarget((target) => scoreOf(ranked, target, rules)),
  });
  const scored = runs.map((run) => ({ run, byKey: new Map(run.queries.map((each) => [keyOf(each), score(each)])) }));
  const sharedKeys = [...(scored[0]?.byKey.keys() ?? [])].filter((key) =>
    scored.every(({ byKey }) => TARGETS.every((target) => byKey.get(key)?.[target])),
  );
  const parts = scored.map(({ run, byKey }) => ({
    ...run,
    all: [...byKey.values()],
    shared: sharedKeys.map((key) => byKey.get(key) as Scored),
  }));
  return {
    ...rules,
    /** How many queries have every target defined in every run. */
    sharedQueries: sharedKeys.length,
    runs: parts.map(({ name, queries, all, shared }) => ({
      name,
      queries: all.length,
      ...meansOf(all),
      intervals: byTarget((target) => estimate(all, (each) => each[target]?.ndcg)),
      /** The share of queries for which each target is defined. */
      coverage: byTarget((target) => meanOf(all, (each) => each[target] !== undefined)),
      shared: meansOf(shared),
      changed: changedOf(shared),
      density: DENSITIES.map((most) => ({
        most,
        ndcg: meansOf(queries.map((each) => score(thinnedTo(most, each)))).ndcg,
      })),
      audit: auditOf({ name, queries }, rules.k, labels),
    })),
    flips: parts.flatMap((first, at) => parts.slice(at + 1).flatMap((second) => flipsOf(first, second))),
  };
}

function meansOf(queries: readonly Scored[]): Means {
  const of = (metric: Metric): Means[Metric] => byTarget((target) => meanOf(queries, (each) => each[target]?.[metric]));
  return { ndcg: of("ndcg"), mrr: of("mrr"), recall: of("recall"), hitRate: of("hitRate") };
}

const ndcgOf = (query: Scored | undefined, target: Target): number => query?.[target]?.ndcg ?? 0;

/** The share of queries whose nDCG differs between two targets, keyed as `raw-canonical`; `any` is any two. */
function changedOf(queries: readonly Scored[]): Record<string, number | null> {
  const shareOf = (pairs: typeof TARGET_PAIRS): number | null =>
    meanOf(queries, (each) => pairs.some(([a, b]) => Math.abs(ndcgOf(each, a) - ndcgOf(each, b)) > TIE));
  const byPair = Object.fromEntries(TARGET_PAIRS.map((pair) => [pair.join("-"), shareOf([pair])]));
  return { ...byPair, any: shareOf(TARGET_PAIRS) };
}

/** Both runs list the shared queries in the same order. */
function flipsOf(first: { name: string; shared: Scored[] }, second: typeof first): Flip[] {
  const differences = byTarget((target) =>
    estimate(first.shared, (each, at) => ndcgOf(each, target) - ndcgOf(second.shared[at], target)),
  );
  return TARGET_PAIRS.flatMap((targets): Flip[] => {
    const [one, other] = targets.map((target) => differences[target]);
    if (!one || !other || Math.min(Math.abs(one.mean), Math.abs(other.mean)) < TIE || one.mean * other.mean > 0)
      return [];
    const runs: Flip["runs"] = [first.name, second.name];
    // One query resamples only to itself, which proves nothing.
    const firm = [one, other].every(({ low, high, n }) => n > 1 && (low > 0 || high < 0));
    return [
      { runs, targets, winners: one.mean > 0 ? runs : [second.name, first.name], differences: [one, other], firm },
    ];
  });
}
