import * as certify from "@minutebook/certify";
import { type Criteria, FACT_TYPES, MinutebookError, TOTAL_LOSS } from "@minutebook/core";
import type { Conversation } from "../datasets/dataset.js";
import { meanOf, seededRandom, shuffled } from "../statistics.js";
import { type AnswerScore, scoreAnswers } from "./answers.js";
import { type Coverage, coverageOf, splitTest, type TestedCell } from "./coverage.js";
import { memoriesOf } from "./memories.js";
import type { Reader } from "./readers.js";

export interface CompressionOptions {
  /** If absent, half of the conversations are held out. */
  heldOut?: readonly Conversation[];
  compressors?: readonly certify.Compressor[];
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
  decision: Omit<certify.Decision, "cells" | "spends">;
  cells: TestedCell[];
  compressors: Profile[];
  coverage: Coverage[];
  /** Of the route that was deployed or, after a refusal, of the lead as an override would serve it. */
  answers?: { reader: string; scores: AnswerScore[] };
}

/** A compressor on the held-out memories. */
interface Profile {
  name: string;
  size: number;
  lossByRound: (number | null)[];
  /** The share with a violation of any type. */
  violating: number | null;
  invented: number;
  failures: number;
}

/** Certifies on some conversations, and measures on others what that was worth. */
export async function evaluateCompression(
  conversations: readonly Conversation[],
  options: CompressionOptions = {},
): Promise<CompressionReport> {
  const { compressors = certify.choose(certify.BUILT_IN, undefined), samples = 600, splits = 200 } = options;
  const { reader, questions = 300, timeoutMs = 60_000, onProgress } = options;
  const criteria = { ...(options.criteria ?? certify.DEFAULT_CRITERIA), lead: certify.leadOf(compressors) };
  const random = seededRandom(options.seed ?? 1);
  const mixed = shuffled(conversations, random);
  const heldOut = options.heldOut ?? mixed.splice(Math.ceil(mixed.length / 2));
  const shared = heldOut.find(({ name, messages }) =>
    mixed.some((each) => each.name === name && JSON.stringify(each.messages) === JSON.stringify(messages)),
  );
  const [first = [], second = []] = [mixed, heldOut].map((side, which) => {
    const cutUp = (each: Conversation) => memoriesOf(each, criteria.memoryTokens).filter(({ full }) => full);
    const pieces = side.flatMap((each) => cutUp(each).map(({ turns }) => ({ group: `${which} ${each.name}`, turns })));
    return shuffled(pieces, random).slice(0, samples);
  });
  if (shared || first.length === 0 || second.length === 0) {
    const message = `It takes at least two different conversations of ${criteria.memoryTokens} tokens or more: some to calibrate on, and others to hold out.`;
    throw new MinutebookError("invalid", message);
  }

  const memories = [...first, ...second].map(({ turns }) => turns);
  const groups = [...first, ...second].map(({ group }) => group);
  const measured = await certify.measure(memories, compressors, criteria, { timeoutMs, onProgress });
  const { cells, spends, ...decision } = splitTest(measured, (at) => at < first.length, criteria);
  const overridden = { ...decision, route: [{ compressor: criteria.lead, types: [] }] };
  const recipe = certify.recipeOf(
    { ...(decision.decision === "deploy" ? decision : overridden), criteria },
    compressors,
  );
  const asking = reader && { reader, questions, random, timeoutMs, onProgress };
  const answers = asking && { reader: asking.reader.name, scores: await scoreAnswers(heldOut, recipe, asking) };
  return {
    criteria,
    calibration: { conversations: mixed.length, memories: first.length },
    heldOut: { conversations: heldOut.length, memories: second.length },
    splits,
    decision,
    cells,
    compressors: measured.map((each) => profileOf({ ...each, trials: each.trials.slice(first.length) }, criteria)),
    coverage: coverageOf(measured, groups, { criteria, splits, random }),
    answers,
  };
}

function profileOf(measured: certify.Measured, criteria: Criteria): Profile {
  const measurement = certify.measurementOf(measured);
  const { compressor: name, invented, failures } = measurement;
  const kept = FACT_TYPES.filter((type) => !certify.isFidelity(type));
  const lossByRound = Array.from({ length: criteria.rounds }, (_, round) => {
    const losses = measured.trials.flatMap(({ rounds }) => kept.flatMap((type) => rounds[round]?.[type] ?? []));
    return meanOf(losses, (loss) => loss / TOTAL_LOSS);
  });
  const violating = meanOf(measured.trials, (trial) =>
    FACT_TYPES.some((type) => certify.isViolation(certify.worstLoss(trial, type) ?? 0, type, criteria)),
  );
  return { name, size: certify.sizeOf(measurement), lossByRound, violating, invented, failures };
}
