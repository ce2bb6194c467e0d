import { type Decision, decide, isViolation, type Measured, measurementOf, worstLoss } from "@minutebook/certify";
import { type Cell, type Criteria, type FactType, TOTAL_LOSS } from "@minutebook/core";
import { meanOf, shuffled } from "../statistics.js";

/** A cell of a certificate, and what the memories that were held out say of it. */
export type TestedCell = Cell & { heldOutN: number; heldOutViolations: number; heldOutWithinBound: number };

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

/** Decides on the memories that `calibrate`, and tests each cell on the others. */
export function splitTest(
  measured: readonly Measured[],
  calibrates: (memory: number) => boolean,
  criteria: Criteria,
): Omit<Decision, "cells"> & { cells: TestedCell[] } {
  const calibration = measured.map((each) => ({ ...each, trials: each.trials.filter((_, at) => calibrates(at)) }));
  const decision = decide(calibration.map(measurementOf), criteria, 1);
  const cells = decision.cells.map((cell) => {
    const { trials = [] } = measured.find(({ compressor }) => compressor.name === cell.compressor) ?? {};
    const losses = trials.flatMap((trial, at) => (calibrates(at) ? [] : (worstLoss(trial, cell.factType) ?? [])));
    return {
      ...cell,
      heldOutN: losses.length,
      heldOutViolations: losses.filter((loss) => isViolation(loss, cell.factType, criteria)).length,
      heldOutWithinBound: losses.filter((loss) => loss <= (cell.lossBound ?? 1) * TOTAL_LOSS + 1e-6).length,
    };
  });
  return { ...decision, cells };
}

/** Calibrates on half of the conversations and tests on the others, many times. `groups` has each memory's conversation. */
export function coverageOf(
  measured: readonly Measured[],
  groups: readonly string[],
  { criteria, splits, random }: { criteria: Criteria; splits: number; random(): number },
): Coverage[] {
  const names = [...new Set(groups)];
  const tests = Array.from({ length: splits }, () => {
    const chosen = new Set(shuffled(names, random).slice(0, Math.ceil(names.length / 2)));
    return splitTest(measured, (at) => chosen.has(groups[at] ?? ""), criteria).cells;
  });
  const rateOf = (cell: TestedCell): number => cell.heldOutViolations / cell.heldOutN;
  return (tests[0] ?? []).flatMap(({ compressor, factType }, at) => {
    const cells = tests
      .flatMap((each) => each[at] ?? [])
      .filter((cell) => cell.lossBound !== null && cell.heldOutN > 0);
    const mean = (of: (cell: TestedCell) => number | boolean | null): number => meanOf(cells, of) ?? 0;
    if (cells.length === 0) return [];
    return {
      compressor,
      factType,
      lossBound: mean((cell) => cell.lossBound),
      lossCovered: mean((cell) => cell.heldOutWithinBound / cell.heldOutN),
      rateBound: mean((cell) => cell.upperBound),
      rateCovered: mean((cell) => rateOf(cell) <= cell.upperBound),
      certified: mean((cell) => cell.certified),
      falselyCertified: mean((cell) => cell.certified && rateOf(cell) > criteria.allowance),
    };
  });
}
