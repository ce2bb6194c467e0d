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
  const replaces = changes
    // "Jo is on call now" may end "I'm on call", but news of one person seldom ends a plain fact about another.
    .filter(({ record }) => !areOfTwoPeople(newer, record) || record.kind === "commitment" || record.subject)
    .filter(({ confidence }, rank) => confidence >= Math.max(thresholds.replace, rank > 0 ? SECOND_REPLACEMENT : 0));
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
