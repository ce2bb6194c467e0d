/** What a statement does to the records nearest to it, given the linker's chances. */
import { partsOf } from "../quoting/statement.js";
import type { Linkable, Relation } from "./pairs.js";
import type { Thresholds } from "./weights.js";

/** One statement seldom ends two records, so a second must be nearly certain. */
const SECOND_REPLACEMENT = 0.9;
const MOST_DOUBTS = 2;

export interface Judged<T> {
  record: T;
  chances: Record<Relation, number>;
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
  const exact = judged.find(({ record }) => record.owner === newer.owner && wordsOf(record) === wordsOf(newer));
  if (exact) return { repeats: exact.record, replaces: [], doubts: [] };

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
  const replaces = changes.filter(
    ({ confidence }, rank) => confidence >= Math.max(thresholds.replace, rank > 0 ? SECOND_REPLACEMENT : 0),
  );
  const doubts = changes.slice(replaces.length, replaces.length + MOST_DOUBTS);
  const repeated = judged.find(
    ({ record, chances }) => chances.repeat >= thresholds.repeat && addsNoFigure(newer, record),
  );
  return repeated && changes.length === 0 ? { repeats: repeated.record, replaces, doubts } : { replaces, doubts };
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
