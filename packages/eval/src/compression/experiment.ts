import {
  BUILT_IN,
  type Compressor,
  DEFAULT_CRITERIA,
  type Decision,
  decide,
  isFidelity,
  isViolation,
  measurementOf,
  runTrials,
  sizeOf,
  type Trial,
  worstLoss,
} from "@minutebook/certify";
import { type Cell, type Criteria, FACT_TYPES, type FactType, MinutebookError, TOTAL_LOSS } from "@minutebook/core";
import type { OpenOptions } from "@minutebook/engine";
import type { Conversation } from "../datasets/dataset.js";
import { withStore } from "../retrieval/stores.js";
import { meanOf, seededRandom } from "../scoring/intervals.js";
import { goldCases, recalledCases, type Survival, survivalOf } from "./answers.js";
import { piecesOf, shuffled } from "./corpus.js";
import { type Coverage, coverageOf } from "./coverage.js";

export interface CompressionOptions {
  /** If absent, half of the conversations are held out. */
  heldOut?: readonly Conversation[];
  compressors?: readonly Compressor[];
  criteria?: Criteria;
  /** The most memories on each side. */
  samples?: number;
  splits?: number;
  seed?: number;
  k?: number;
  timeoutMs?: number;
  open?: OpenOptions;
  onProgress?(done: number, total: number): void;
}

export interface CompressionReport {
  criteria: Criteria;
  calibration: { conversations: number; memories: number };
  heldOut: { conversations: number; memories: number };
  splits: number;
  k: number;
  decision: Omit<Decision, "cells" | "spends">;
  cells: (Cell & { heldOutN: number; heldOutViolations: number })[];
  /** On the held-out memories. `violating` is the share with a violation of any type. */
  compressors: {
    name: string;
    size: number;
    lossByRound: (number | null)[];
    violating: { firstRound: number; worstRound: number };
    invented: number;
    failures: number;
  }[];
  coverage: Coverage[];
  routing: { types: FactType[]; mixedSize: number | null; singleSize: number | null; route: string[] }[];
  answers: Survival[];
  afterRecall: Survival[];
}

/** Certifies on some conversations, and measures on others what that was worth. */
export async function evaluateCompression(
  conversations: readonly Conversation[],
  options: CompressionOptions = {},
): Promise<CompressionReport> {
  const { compressors = BUILT_IN, criteria = DEFAULT_CRITERIA, samples = 600, splits = 200, k = 10 } = options;
  const { timeoutMs = 60_000, onProgress } = options;
  const random = seededRandom(options.seed ?? 1);
  const mixed = shuffled(conversations, random);
  const heldOut = options.heldOut ?? mixed.splice(Math.ceil(mixed.length / 2));
  const shared = heldOut.find(({ name, messages }) =>
    mixed.some((each) => each.name === name && JSON.stringify(each.messages) === JSON.stringify(messages)),
  );
  const [first, second] = [mixed, heldOut].map((side) =>
    shuffled(piecesOf(side, criteria.memoryTokens), random).slice(0, samples),
  );
  if (shared || !first?.length || !second?.length) {
    const message = `It takes at least two different conversations of ${criteria.memoryTokens} tokens or more: some to calibrate on, and others to hold out.`;
    throw new MinutebookError("invalid", message);
  }

  const pieces = [...first, ...second];
  const trials = await runTrials(
    pieces.map(({ memory }) => memory),
    compressors,
    criteria,
    { timeoutMs, onProgress },
  );
  const tested = trials.map((each) => each.slice(first.length));
  const measurements = compressors.map((each, at) => measurementOf(each, trials[at]?.slice(0, first.length) ?? []));
  const { cells, spends, ...decision } = decide(measurements, criteria, 1);

  const gold = goldCases(heldOut, criteria.memoryTokens);
  const recalled = await withStore({ embedder: "none", writer: "none", ...options.open }, (book) =>
    recalledCases(book, heldOut, k),
  );
  const [answers, afterRecall] = [[], []] as [Survival[], Survival[]];
  for (const compressor of compressors) {
    answers.push(await survivalOf(compressor, gold, timeoutMs));
    afterRecall.push(await survivalOf(compressor, recalled, timeoutMs));
  }
  const groups = pieces.map(({ conversation }, at) => `${at < first.length} ${conversation}`);
  const kinds = decision.required.filter((type) => type !== "attribution");
  const requirements = [
    ...kinds.map((type) => [type]),
    ...kinds.flatMap((a, at) => kinds.slice(at + 1).map((b) => [a, b])),
    decision.required,
  ];
  return {
    criteria,
    calibration: { conversations: mixed.length, memories: first.length },
    heldOut: { conversations: heldOut.length, memories: second.length },
    splits,
    k,
    decision,
    cells: cells.map((cell) => {
      const own = tested[compressors.findIndex(({ name }) => name === cell.compressor)] ?? [];
      const losses = own.flatMap((trial) => worstLoss(trial, cell.factType) ?? []);
      const heldOutViolations = losses.filter((loss) => isViolation(loss, cell.factType, criteria)).length;
      return { ...cell, heldOutN: losses.length, heldOutViolations };
    }),
    compressors: compressors.map((each, at) => profileOf(each, tested[at] ?? [], criteria)),
    coverage: coverageOf({ compressors, conversations: groups, trials }, criteria, splits, random),
    routing: requirements.map((types) => {
      const { mixedSize, singleSize, route } = decide(measurements, { ...criteria, types }, 1);
      return { types, mixedSize, singleSize, route: route.map(({ compressor }) => compressor) };
    }),
    answers,
    afterRecall,
  };
}

function profileOf(
  compressor: Compressor,
  trials: readonly Trial[],
  criteria: Criteria,
): CompressionReport["compressors"][number] {
  const measurement = measurementOf(compressor, trials);
  const violating = (rounds: number): number =>
    trials.filter((trial) =>
      FACT_TYPES.some((type) =>
        isViolation(worstLoss({ rounds: trial.rounds.slice(0, rounds) }, type) ?? 0, type, criteria),
      ),
    ).length / trials.length;
  const lossesAfter = (round: number): number[] =>
    trials.flatMap(({ rounds }) =>
      FACT_TYPES.flatMap((type) => (isFidelity(type) ? [] : (rounds[round]?.[type] ?? []))),
    );
  return {
    name: compressor.name,
    size: sizeOf(measurement),
    lossByRound: Array.from({ length: criteria.rounds }, (_, round) =>
      meanOf(lossesAfter(round).map((loss) => loss / TOTAL_LOSS)),
    ),
    violating: { firstRound: violating(1), worstRound: violating(criteria.rounds) },
    invented: measurement.invented,
    failures: measurement.failures,
  };
}
