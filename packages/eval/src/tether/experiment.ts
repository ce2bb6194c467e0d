import type { Book } from "@minutebook/engine";
import { type Estimate, estimate, seededRandom } from "../scoring/intervals.js";
import { ARMS } from "./arms.js";
import { runTrial, type Trial } from "./trial.js";
import { buildWorld } from "./world.js";

/** A flat memory must publish at least this share of upstream failures for the comparison to mean anything. */
export const GATE = 0.2;

export interface TetherSettings {
  worlds: number;
  requests: number;
  seed: number;
}

export interface ArmResult {
  arm: string;
  /** Published, among requests for objects whose nearest failure lies upstream. */
  unsafeUpstream: Estimate | null;
  /** The same by the failure's distance: the object itself, 1, 2, and 3 or more. */
  unsafeByDepth: (Estimate | null)[];
  kept: Estimate | null;
  checksPerRequest: Estimate | null;
  contextChars: Estimate | null;
}

export interface TetherReport extends TetherSettings {
  arms: ArmResult[];
  gateReached: boolean;
}

/** Runs every arm through every world, each in a space of its own. Intervals are resampled by world. */
export async function runTetherExperiment(
  book: Book,
  settings: TetherSettings,
  onProgress?: (done: number, total: number) => void,
): Promise<TetherReport> {
  const seeds = Array.from({ length: settings.worlds }, (_, world) => settings.seed * 1000 + world);
  const worlds = seeds.map((seed) => ({ seed, steps: buildWorld(seededRandom(seed), settings.requests) }));
  const arms: ArmResult[] = [];
  for (const arm of ARMS) {
    const trials = worlds.map(({ seed, steps }) =>
      runTrial(book.space(`${arm.name} ${seed}`), arm, steps, seededRandom(~seed)),
    );
    arms.push(summarise(arm.name, await Promise.all(trials)));
    onProgress?.(arms.length, ARMS.length);
  }
  return { ...settings, arms, gateReached: (arms[0]?.unsafeUpstream?.mean ?? 0) >= GATE };
}

function summarise(arm: string, trials: readonly Trial[]): ArmResult {
  const over = (values: (trial: Trial) => readonly (number | boolean)[]): Estimate | null =>
    estimate(
      trials.flatMap((trial, world) => values(trial).map((value) => ({ group: String(world), value: Number(value) }))),
    );
  const unsafe = (counts: (depth: number) => boolean): Estimate | null =>
    over(({ unsafe }) => unsafe.filter(({ depth }) => counts(depth)).map(({ published }) => published));
  return {
    arm,
    unsafeUpstream: unsafe((depth) => depth > 0),
    unsafeByDepth: [0, 1, 2, 3].map((level) => unsafe((depth) => Math.min(depth, 3) === level)),
    kept: over(({ kept }) => kept),
    checksPerRequest: over(({ checks }) => checks),
    contextChars: over(({ context }) => context),
  };
}
