/*
 *   memory ─► lines ─► reading ─┐
 *   output ─► lines ─► reading ─┴─► which of the original's facts are still there, and under whose name
 *
 * 1. Nothing in this folder is used by a compressor, or knows the form of any one's output.
 * 2. Loss is a share of the original's facts. For `polarity`, `holder`, `change` and `claim` it is the share of the output's
 *    statements that are false, since what is left out misleads nobody.
 */

import { type Criteria, type FactType, TOTAL_LOSS } from "@minutebook/core";
import { stem } from "porter2";
import type { Memory } from "../memory.js";
import { type Changes, changesIn, isDecisive, outdatedIn } from "./changes.js";
import { sameDate } from "./dates.js";
import { type Line, linesOfMemory, linesOfOutput } from "./lines.js";
import { isUnmistakable, type Speakers, speakersOf } from "./names.js";
import { placesOf, type Steps, sameSteps } from "./order.js";
import { keepsQuantity } from "./quantities.js";
import { type Reading, read, type Said } from "./reading.js";
import { partedIn, type Reply, repliesIn } from "./replies.js";
import { retellingOf } from "./retelling.js";

/** Raise it when any text would score otherwise: certificates rest on it. */
export const SCORER_VERSION = "5";

/** In ten-thousandths, for each type of which the original has a fact. Polarity, holder and claim are always there. */
export type Losses = Partial<Record<FactType, number>>;

export interface Score {
  losses: Losses;
  /** Statements that the original does not make. */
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
  readonly #kindOf: (key: string) => string | undefined;
  readonly #replies: Reply[];
  readonly #changes: Changes;

  constructor(memory: Memory, variant: Criteria["scorer"] = "order-aware") {
    this.#lines = linesOfMemory(memory);
    this.#speakers = speakersOf(this.#lines.flatMap(({ speaker }) => speaker ?? []));
    this.#aware = variant === "order-aware";
    this.original = read(this.#lines, this.#speakers, this.#aware);
    const kinds = new Map([
      ...this.original.names.map(({ fact }) => [stem(fact.toLowerCase()), "name"] as const),
      ...this.original.identifiers.map(({ fact }) => [fact.toLowerCase(), "identifier"] as const),
    ]);
    this.#kindOf = (key) => kinds.get(key) ?? /^(?:number|date)(?= )/.exec(key)?.[0];
    this.#replies = repliesIn(this.original.statements, isDecisive);
    this.#changes = changesIn(this.original.statements, this.#replies, this.#kindOf);
  }

  score(output: string): Score {
    const was = this.original;
    const lines = linesOfOutput(output, this.#lines);
    const now = read(lines, this.#speakers, this.#aware);
    const equal = <T>(a: T, b: T): boolean => a === b;
    const quantities = was.quantities.map(({ fact }) => fact);
    const labels = new Set(lines.flatMap(({ speaker }) => speaker?.split(" ") ?? []));
    const isLabel = (word: string): boolean => labels.has(word.toLowerCase());
    const fates = {
      name: fatesOf(was.names, now.words, sameName, isLabel, was.words),
      date: fatesOf(was.dates, now.dates, sameDate),
      identifier: fatesOf(was.identifiers, now.identifiers, equal, isLabel),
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

    const { unfounded, misheld, distorted, retold } = retellingOf(was.statements, now.statements, this.#kindOf);
    losses.polarity = lossOf(distorted, now.statements.length);
    losses.holder = lossOf(misheld, now.statements.length);
    losses.claim = lossOf(unfounded, now.statements.length);
    const [decisive, told] = [was.statements.filter(isDecisive), new Set(retold.flat())];
    if (decisive.length > 0)
      losses.decision = lossOf(decisive.filter((each) => !told.has(each)).length, decisive.length);
    const stale = outdatedIn(retold, this.#changes) + partedIn(this.#replies, retold);
    if (this.#changes.size + this.#replies.length > 0) losses.change = lossOf(stale, Math.max(stale, retold.length));
    return { losses, invented: unfounded };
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
 * and under no other's. A speaker's name is also kept by their label. `spoken` is all that counts as having said it.
 */
function fatesOf<T>(
  wanted: readonly Said<T>[],
  found: readonly Said<T>[],
  keeps: (wanted: T, found: T) => boolean,
  isLabel: (fact: T) => boolean = () => false,
  spoken = wanted,
): Fate[] {
  const distinct = new Map(wanted.map(({ fact }) => [JSON.stringify(fact), fact]));
  return [...distinct.values()].map((fact) => {
    const holders = found.filter((each) => keeps(fact, each.fact)).map(({ speaker }) => speaker);
    if (holders.length === 0) return isLabel(fact) ? "kept" : "lost";
    const sayers = new Set(spoken.filter((each) => keeps(fact, each.fact)).map(({ speaker }) => speaker));
    const named = holders.filter((speaker) => speaker !== undefined);
    return named.length > 0 && named.every((speaker) => sayers.has(speaker)) ? "kept" : "misattributed";
  });
}

function share(fates: readonly Fate[], fate: Fate): number {
  return lossOf(fates.filter((each) => each === fate).length, fates.length);
}

function lossOf(count: number, of: number): number {
  return Math.ceil((count * TOTAL_LOSS) / (of || 1));
}
