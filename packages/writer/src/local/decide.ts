/** What a statement does to the records nearest to it, given the linker's chances. */
import { GROUP } from "@minutebook/core";
import { partsOf } from "../quoting/statement.js";
import type { Linkable, RelationChances } from "./pairs.js";
import type { Thresholds } from "./weights.js";

/** One statement seldom ends two records, so a second must be nearly certain. */
const SECOND_REPLACEMENT = 0.9;
const MOST_DOUBTS = 2;

export interface Judged<T> {
  record: T;
  chances: RelationChances;
  /** The linker's chance of a change, before the verifier had its say. */
  firstChance: number;
}

export interface Change<T> {
  record: T;
  confidence: number;
  how: "replaces" | "done" | "dropped";
}

export interface Decision<T> {
  repeats?: T;
  /** The likeliest first. */
  replaces: Change<T>[];
  doubts: Change<T>[];
}

export function decide<T extends Linkable>(
  newer: Linkable,
  judged: readonly Judged<T>[],
  thresholds: Thresholds,
): Decision<T> {
  const changes = judged
    .map(({ record, chances: { replaces, done, dropped } }): Change<T> => {
      const closes = record.kind === "commitment" && Math.max(done, dropped) > replaces;
      return {
        record,
        confidence: Math.min(1, replaces + done + dropped),
        how: closes ? (done > dropped ? "done" : "dropped") : "replaces",
      };
    })
    .filter(({ confidence }) => confidence >= thresholds.doubt)
    .sort((a, b) => b.confidence - a.confidence);
  const disputed = judged
    .filter(({ record, firstChance }) => firstChance < thresholds.doubt && nameTwoThings(newer, record))
    .map(({ record }) => record);
  // A new figure is itself a sign of change, so there a doubt is enough.
  const isSure = ({ record, confidence }: Change<T>): boolean =>
    !addsNoFigure(newer, record) || (confidence >= thresholds.replace && !disputed.includes(record));
  const replaces = changes
    // "Jo is on call now" may end "I'm on call", but news of one person seldom ends a plain fact about another.
    .filter(({ record }) => !areOfTwoPeople(newer, record) || record.kind === "commitment" || record.subject)
    .filter((change, rank) => isSure(change) && (rank === 0 || change.confidence >= SECOND_REPLACEMENT));
  const doubts = changes.filter((change) => !replaces.includes(change)).slice(0, MOST_DOUBTS);
  const repeated = judged.find(
    ({ record, chances }) => chances.repeat >= thresholds.repeat && addsNoFigure(newer, record),
  );
  return repeated && changes.length === 0 ? { repeats: repeated.record, replaces, doubts } : { replaces, doubts };
}

/** What no likeness of words can link. */
export function areApart(newer: Linkable, older: Linkable): boolean {
  return isSibling(newer, older) || (older.kind === "preference" && areOfTwoPeople(newer, older));
}

function areOfTwoPeople(a: Linkable, b: Linkable): boolean {
  return a.owner !== b.owner && a.owner !== GROUP && b.owner !== GROUP;
}

/** "Room 101" and "Room 102", or "Q3 budget" and "Q4 budget", are two things, however alike the rest may be. */
function isSibling({ subject: first = "", text }: Linkable, { subject: second = "" }: Linkable): boolean {
  const [a, b] = [first, second].map((subject) => subject.toLowerCase().replace(/\d+/g, "0"));
  // Unless the newer names both, as in "from Room 101 to Room 102".
  return /\d/.test(first) && a === b && !text.toLowerCase().includes(second.toLowerCase());
}

/** Each has a word in its subject that the other never says. They may be one thing, but both models must think so. */
function nameTwoThings(a: Linkable, b: Linkable): boolean {
  const stemsOf = (text = ""): string[] =>
    (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.replace(/s$/, "").slice(0, 5));
  const namesMore = (one: Linkable, other: Linkable): boolean =>
    stemsOf(one.subject).some((stem) => !stemsOf(`${other.text} ${other.subject ?? ""}`).includes(stem));
  return namesMore(a, b) && namesMore(b, a);
}

export function saysTheSame(newer: Linkable, older: Linkable): boolean {
  return older.owner === newer.owner && wordsOf(older) === wordsOf(newer);
}

function wordsOf({ text }: Linkable): string {
  const { own, context } = partsOf(text);
  // "Tomorrow" said on another day is another statement.
  const dates = text.match(/ = [\d-]+\]/g);
  return `${own} ${context} ${dates}`.toLowerCase().replace(/[\s.!“”]+/g, " ");
}

/** A repeat's words are not stored, so one that is wrongly taken for a repeat must at least lose no number. */
function addsNoFigure(newer: Linkable, older: Linkable): boolean {
  const figuresOf = ({ text }: Linkable): string[] => text.replace(/^[^“]*“/, "").match(/\d+/g) ?? [];
  return figuresOf(newer).every((figure) => figuresOf(older).includes(figure));
}
