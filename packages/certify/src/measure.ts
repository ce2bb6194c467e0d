import { setImmediate } from "node:timers/promises";
import { type Criteria, FACT_TYPES, type FactType, type Measurement, TOTAL_LOSS } from "@minutebook/core";
import { apply, type CallLimits } from "./compress/apply.js";
import type { Compressor } from "./compress/compressor.js";
import { type Memory, transcriptOf } from "./memory.js";
import { type Losses, type Score, Scorer } from "./score/scorer.js";

/** What one compressor did to one memory. */
export interface Trial {
  /** The losses after each round. */
  rounds: Losses[];
  originalChars: number;
  /** After the first round. */
  chars: number;
  invented: number;
  failure?: string;
  hung?: true;
}

/** A compressor's trials, one for each memory. */
export interface Measured {
  compressor: Compressor;
  trials: Trial[];
}

export interface MeasureOptions extends CallLimits {
  onProgress?(done: number, total: number): void;
}

const AT_ONCE = 4;
/** After this many hangs in a row, the rest count as failures unasked. That can only count against the compressor. */
const MOST_HANGS = 4;

/** Runs every compressor on every memory. */
export async function measure(
  memories: readonly Memory[],
  compressors: readonly Compressor[],
  criteria: Criteria,
  options: MeasureOptions,
): Promise<Measured[]> {
  const measured = compressors.map((compressor) => ({ compressor, trials: [] as Trial[], hangs: 0 }));
  const queue = memories.entries();
  let done = 0;
  const work = async (): Promise<void> => {
    for (const [at, memory] of queue) {
      const scorer = new Scorer(memory, criteria.scorer);
      for (const each of measured) {
        const compressor = each.hangs < MOST_HANGS ? each.compressor : undefined;
        const trial = await runTrial(memory, scorer, compressor, criteria, options);
        if (compressor) each.hangs = trial.hung ? each.hangs + 1 : 0;
        each.trials[at] = trial;
      }
      options.onProgress?.(++done, memories.length);
      await setImmediate();
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return measured;
}

async function runTrial(
  memory: Memory,
  scorer: Scorer,
  compressor: Compressor | undefined,
  { rounds }: Criteria,
  limits: CallLimits,
): Promise<Trial> {
  const originalChars = transcriptOf(memory).length;
  const trial: Trial = { rounds: [], originalChars, chars: originalChars, invented: 0 };
  const fail = (why: Pick<Trial, "failure" | "hung">): Trial => {
    while (trial.rounds.length < rounds) trial.rounds.push(totalLoss(scorer));
    return { ...trial, ...why };
  };
  if (!compressor) return fail({ failure: "it was given up on, having hung several times in a row" });
  let text = transcriptOf(memory, compressor.cites);
  let score: Score | undefined;
  for (let round = 0; round < rounds; round++) {
    const output = await apply(compressor, text, originalChars, limits);
    if ("failure" in output) return fail(output);
    if (round === 0) trial.chars = output.text.length;
    if (!score || output.text !== text) score = scorer.score(output.text);
    text = output.text;
    trial.rounds.push(score.losses);
    trial.invented = Math.max(trial.invented, score.invented);
  }
  return trial;
}

/** A failure loses every fact. */
export function totalLoss(scorer: Scorer): Losses {
  return Object.fromEntries(Object.keys(scorer.score("").losses).map((type) => [type, TOTAL_LOSS]));
}

export function worstLoss({ rounds }: Pick<Trial, "rounds">, type: FactType): number | null {
  const losses = rounds.flatMap((round) => round[type] ?? []);
  return losses.length === 0 ? null : Math.max(...losses);
}

function meanLosses(trials: readonly Trial[], type: FactType): number[] {
  const curves = trials.flatMap((trial) => (worstLoss(trial, type) === null ? [] : [trial.rounds]));
  const total = (round: number): number => curves.reduce((sum, curve) => sum + (curve[round]?.[type] ?? 0), 0);
  return (curves[0] ?? []).map((_, round) => Math.ceil(total(round) / curves.length));
}

/** What the log keeps of a compressor's trials. */
export function measurementOf({ compressor, trials }: Measured): Measurement {
  const sum = (of: (trial: Trial) => number): number => trials.reduce((total, trial) => total + of(trial), 0);
  const losses = FACT_TYPES.map((type) => [type, trials.map((trial) => worstLoss(trial, type))]);
  const means = FACT_TYPES.map((type) => [type, meanLosses(trials, type)] as const);
  return {
    compressor: compressor.name,
    version: compressor.version,
    originalChars: sum(({ originalChars }) => originalChars),
    compressedChars: sum(({ chars }) => chars),
    losses: Object.fromEntries(losses) as Measurement["losses"],
    meanLosses: Object.fromEntries(means.filter(([, curve]) => curve.length > 0)),
    failures: sum(({ failure }) => Number(failure !== undefined)),
    invented: sum(({ invented }) => invented),
  };
}
