import {
  BUILT_IN,
  type Compressor,
  choose,
  DEFAULT_CRITERIA,
  type Decision,
  decide,
  isFidelity,
  isViolation,
  leadOf,
  measurementOf,
  runTrials,
  sizeOf,
  type Trial,
  worstLoss,
} from "@minutebook/certify";
import { type Cell, type Criteria, FACT_TYPES, MinutebookError, TOTAL_LOSS } from "@minutebook/core";
import type { Conversation } from "../datasets/dataset.js";
import { meanOf, seededRandom } from "../scoring/intervals.js";
import { type AnswerScore, scoreAnswers } from "./answers.js";
import { piecesOf, shuffled } from "./corpus.js";
import { type Coverage, coverageOf } from "./coverage.js";
import type { Reader } from "./readers.js";

export interface CompressionOptions {
  /** If absent, half of the conversations are held out. */
  heldOut?: readonly Conversation[];
  compressors?: readonly Compressor[];
  criteria?: Criteria;
  /** The most memories on each side. */
  samples?: number;
  splits?: number;
  seed?: number;
  /** With none, no question is asked. */
  reader?: Reader;
  /** The most that are asked. */
  questions?: number;
  timeoutMs?: number;
  onProgress?(done: number, total: number): void;
}

export interface CompressionReport {
  criteria: Criteria;
  calibration: { conversations: number; memories: number };
  heldOut: { conversations: number; memories: number };
  splits: number;
  decision: Omit<Decision, "cells" | "spends">;
  cells: (Cell & { heldOutN: number; heldOutViolations: number })[];
  /** On the held-out memories. `violating` is the share with a violation of any type. */
  compressors: {
    name: string;
    size: number;
    lossByRound: (number | null)[];
    violating: number;
    invented: number;
    failures: number;
  }[];
  coverage: Coverage[];
  /** Of the route that was deployed or, after a refusal, of the lead as an override would serve it. */
  answers?: { reader: string; scores: AnswerScore[] };
}

/** Certifies on some conversations, and measures on others what that was worth. */
export async function evaluateCompression(
  conversations: readonly Conversation[],
  options: CompressionOptions = {},
): Promise<CompressionReport> {
  const { compressors = choose(BUILT_IN, undefined), samples = 600, splits = 200, questions = 300 } = options;
  const { reader, timeoutMs = 60_000, onProgress } = options;
  const criteria = { ...(options.criteria ?? DEFAULT_CRITERIA), lead: leadOf(compressors) };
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

  const isDeployed = decision.route.length > 0;
  const route = (isDeployed ? decision.route : [{ compressor: criteria.lead, types: [] }]).flatMap(
    ({ compressor, types }) => choose(compressors, [compressor]).map((each) => ({ compressor: each, types })),
  );
  const recipe = { route, criteria, gated: isDeployed ? [...decision.required, ...decision.untested] : [] };
  const answers = reader && {
    reader: reader.name,
    scores: await scoreAnswers(heldOut, recipe, { reader, questions, random, timeoutMs, onProgress }),
  };
  const groups = pieces.map(({ conversation }, at) => `${at < first.length} ${conversation}`);
  return {
    criteria,
    calibration: { conversations: mixed.length, memories: first.length },
    heldOut: { conversations: heldOut.length, memories: second.length },
    splits,
    decision,
    cells: cells.map((cell) => {
      const own = tested[compressors.findIndex(({ name }) => name === cell.compressor)] ?? [];
      const losses = own.flatMap((trial) => worstLoss(trial, cell.factType) ?? []);
      const heldOutViolations = losses.filter((loss) => isViolation(loss, cell.factType, criteria)).length;
      return { ...cell, heldOutN: losses.length, heldOutViolations };
    }),
    compressors: compressors.map((each, at) => profileOf(each, tested[at] ?? [], criteria)),
    coverage: coverageOf({ compressors, conversations: groups, trials }, criteria, splits, random),
    answers,
  };
}

function profileOf(
  compressor: Compressor,
  trials: readonly Trial[],
  criteria: Criteria,
): CompressionReport["compressors"][number] {
  const measurement = measurementOf(compressor, trials);
  const violates = (trial: Trial): boolean =>
    FACT_TYPES.some((type) => isViolation(worstLoss(trial, type) ?? 0, type, criteria));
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
    violating: trials.filter(violates).length / trials.length,
    invented: measurement.invented,
    failures: measurement.failures,
  };
}
