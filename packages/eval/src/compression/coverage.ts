import { type Compressor, decide, isViolation, measurementOf, type Trial, worstLoss } from "@minutebook/certify";
import { type Criteria, type FactType, TOTAL_LOSS } from "@minutebook/core";
import { meanOf } from "../scoring/intervals.js";
import { shuffled } from "./corpus.js";

/** Means over the splits, for one compressor and one type. */
export interface Coverage {
  compressor: string;
  factType: FactType;
  /** The bound on a new memory's loss, and the share of held-out memories within it. */
  lossBound: number;
  lossCovered: number;
  /** The bound on the rate of violations, and the share of splits in which the held-out rate was within it. */
  rateBound: number;
  rateCovered: number;
  certified: number;
  /** The share of splits in which it was certified and the held-out rate was over the allowance. */
  falselyCertified: number;
}

export interface Measured {
  compressors: readonly Compressor[];
  /** The conversation of each memory. */
  conversations: readonly string[];
  /** For each compressor, a trial of each memory. */
  trials: readonly (readonly Trial[])[];
}

/** Calibrates on half of the conversations and tests on the others, many times. No conversation is on both sides. */
export function coverageOf(measured: Measured, criteria: Criteria, splits: number, random: () => number): Coverage[] {
  const { compressors, conversations, trials } = measured;
  const names = [...new Set(conversations)];
  const seen = new Map<string, Coverage[]>();
  for (let split = 0; split < splits; split++) {
    const chosen = new Set(shuffled(names, random).slice(0, Math.ceil(names.length / 2)));
    const side = (which: number, calibrating: boolean): Trial[] =>
      (trials[which] ?? []).filter((_, at) => chosen.has(conversations[at] ?? "") === calibrating);
    const sides = new Map(
      compressors.map(({ name }, which) => [name, [side(which, true), side(which, false)] as const]),
    );
    const measurements = compressors.map((each) => measurementOf(each, sides.get(each.name)?.[0] ?? []));
    for (const cell of decide(measurements, criteria, 1).cells) {
      const { compressor, factType, lossBound } = cell;
      const [, test = []] = sides.get(compressor) ?? [];
      const losses = test.flatMap((trial) => worstLoss(trial, factType) ?? []);
      if (lossBound === null || losses.length === 0) continue;
      const within = (bound: number): number => losses.filter((loss) => loss <= bound + 1e-6).length / losses.length;
      const rate = losses.filter((loss) => isViolation(loss, factType, criteria)).length / losses.length;
      const rows = seen.get(`${compressor} ${factType}`) ?? [];
      seen.set(`${compressor} ${factType}`, rows);
      rows.push({
        compressor,
        factType,
        lossBound,
        lossCovered: within(lossBound * TOTAL_LOSS),
        rateBound: cell.upperBound,
        rateCovered: Number(rate <= cell.upperBound),
        certified: Number(cell.certified),
        falselyCertified: Number(cell.certified && rate > criteria.allowance),
      });
    }
  }
  return [...seen.values()].map((rows) => {
    const { compressor, factType, ...figures } = rows[0] as Coverage;
    const keys = Object.keys(figures) as (keyof typeof figures)[];
    for (const key of keys) figures[key] = meanOf(rows.map((row) => row[key])) ?? 0;
    return { compressor, factType, ...figures };
  });
}
