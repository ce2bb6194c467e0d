/*
 *   memory ─► lines ─► reading ─┐
 *   output ─► lines ─► reading ─┴─► which of the original's facts are still there, and under whose name
 *
 * 1. Nothing in this folder is used by a compressor, or knows the form of any one's output.
 * 2. Loss is a share of the original's facts. What the output adds is counted apart, and never offsets a loss.
 */
import { type Criteria, type FactType, TOTAL_LOSS } from "@minutebook/core";
import type { Memory } from "../memory.js";
import { sameDate } from "./dates.js";
import { type Line, linesOfMemory, linesOfOutput } from "./lines.js";
import { isUnmistakable, type Speakers, speakersOf } from "./names.js";
import { placesOf, type Steps, sameSteps } from "./order.js";
import { distorted } from "./polarity.js";
import { keepsQuantity } from "./quantities.js";
import { type Reading, read, type Said } from "./reading.js";

/** Raise it when any text would score otherwise: certificates rest on it. */
export const SCORER_VERSION = "2";

/** In ten-thousandths, for each type of which the original has a fact. Polarity is always there. */
export type Losses = Partial<Record<FactType, number>>;

export interface Score {
  losses: Losses;
  /** Names, dates, identifiers and numbers that the original does not have. */
  invented: number;
}

/** What became of one fact. */
type Fate = "lost" | "kept" | "misattributed";

/** Scores any number of outputs against one memory. */
export class Scorer {
  /** What it found in the memory. */
  readonly original: Reading;
  readonly #lines: Line[];
  readonly #speakers: Speakers;
  readonly #aware: boolean;

  constructor(memory: Memory, variant: Criteria["scorer"] = "order-aware") {
    this.#lines = linesOfMemory(memory);
    this.#speakers = speakersOf(this.#lines.flatMap(({ speaker }) => speaker ?? []));
    this.#aware = variant === "order-aware";
    this.original = read(this.#lines, this.#speakers, this.#aware);
  }

  score(output: string): Score {
    const was = this.original;
    const lines = linesOfOutput(output, this.#lines);
    const now = read(lines, this.#speakers, this.#aware);
    const equal = <T>(a: T, b: T): boolean => a === b;
    const quantities = was.quantities.map(({ fact }) => fact);
    const fates = {
      name: fatesOf(was.names, now.words, sameName, was.words),
      date: fatesOf(was.dates, now.dates, sameDate),
      identifier: fatesOf(was.identifiers, now.identifiers, equal),
      number: fatesOf(was.numbers, now.numbers, equal),
      quantity: fatesOf(was.quantities, now.quantities, (a, b) => keepsQuantity(a, b, quantities)),
      order: was.steps.map((steps): Fate => (this.#keepsOrder(steps, now) ? "kept" : "lost")),
    };
    const losses: Losses = {};
    for (const [type, each] of Object.entries(fates)) {
      if (each.length > 0) losses[type as FactType] = share(each, "lost");
    }
    const owned = Object.values({ ...fates, order: [] }).flat();
    const kept = owned.filter((fate) => fate !== "lost");
    if (owned.length > 0) losses.attribution = kept.length === 0 ? TOTAL_LOSS : share(kept, "misattributed");
    const twisted = distorted(was.statements, now.statements).size;
    losses.polarity = Math.ceil((twisted * TOTAL_LOSS) / (was.statements.length || 1));

    const words = new Set([
      ...was.words.map(({ fact }) => fact.toLowerCase()),
      ...this.#lines.flatMap(({ speaker }) => speaker?.match(/\p{L}+/gu) ?? []),
    ]);
    const invented =
      novel(now.names, (name) => words.has(name.toLowerCase())) +
      novel(now.dates, (date) => was.dates.some(({ fact }) => sameDate(fact, date))) +
      novel(now.identifiers, (code) => was.identifiers.some(({ fact }) => fact === code)) +
      novel(now.numbers, (value) => was.numbers.some(({ fact }) => fact === value));
    return { losses, invented };
  }

  #keepsOrder(steps: Steps, now: Reading): boolean {
    if (this.#aware) {
      if (now.steps.some((found) => sameSteps(steps, found))) return true;
      if (now.steps.some(({ first, second }) => sameSteps(steps, { first: second, second: first }))) return false;
    }
    const [first, second] = [placesOf(steps.first, now.contents), placesOf(steps.second, now.contents)];
    return (first[0] ?? Infinity) < (second.at(-1) ?? -1);
  }
}

function sameName(name: string, word: string): boolean {
  return (
    name === word || (name.length === word.length && name.toLowerCase() === word.toLowerCase() && isUnmistakable(name))
  );
}

/**
 * One fate for each distinct fact. A kept fact is misattributed unless it stands under the name of someone who said it,
 * and under no other's. `spoken` is all that counts as having said it.
 */
function fatesOf<T>(
  wanted: readonly Said<T>[],
  found: readonly Said<T>[],
  keeps: (wanted: T, found: T) => boolean,
  spoken = wanted,
): Fate[] {
  const distinct = new Map(wanted.map(({ fact }) => [JSON.stringify(fact), fact]));
  return [...distinct.values()].map((fact) => {
    const holders = found.filter((each) => keeps(fact, each.fact)).map(({ speaker }) => speaker);
    if (holders.length === 0) return "lost";
    const sayers = new Set(spoken.filter((each) => keeps(fact, each.fact)).map(({ speaker }) => speaker));
    const named = holders.filter((speaker) => speaker !== undefined);
    return named.length > 0 && named.every((speaker) => sayers.has(speaker)) ? "kept" : "misattributed";
  });
}

function share(fates: readonly Fate[], fate: Fate): number {
  return Math.ceil((fates.filter((each) => each === fate).length * TOTAL_LOSS) / fates.length);
}

function novel<T>(found: readonly Said<T>[], isKnown: (fact: T) => boolean): number {
  return new Set(found.flatMap(({ fact }) => (isKnown(fact) ? [] : [JSON.stringify(fact)]))).size;
}
