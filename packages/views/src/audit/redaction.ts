// A body can only be erased whole. So that a receipt still shows who asked what, and what else they were given, a copy
// without the erased words is logged just before it goes.
import { type DraftOf, promptString, type StoredEventOf } from "@minutebook/core";
import { seqOf } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";
import { stringsIn } from "./names.js";
import { redactions } from "./tables.js";

type StoredReadReceipt = StoredEventOf<"receipt">;

const GONE = "[erased]";
const OPENING_CHARS = 30;
const CITATION = /^\[("(?:[^"\\]|\\.)*"|[^\]]*)\] /;

export interface Redaction {
  /** Whether an event is erased, or is about to be. */
  isGone(id: string): boolean;
  /** Whether a text names the erased person or repeats erased words. */
  reveals(text: string): boolean;
}

/** A context cites an event by its id, or by a mark such as ^12. */
function formsOf(lens: Lens, id: string): string[] {
  return [id, promptString(id), `^${seqOf(lens.view, id)}`];
}

/** The lines of a receipt's context, each with the served event that it cites. */
function linesOf(lens: Lens, { context, served }: StoredReadReceipt): { line: string; id?: string }[] {
  const ids = new Map(served.flatMap((id) => formsOf(lens, id).map((form) => [form, id])));
  return context.split("\n").map((line) => ({ line, id: ids.get(CITATION.exec(line)?.[1] ?? "") }));
}

/** What a receipt says beside the events that it served, which answer for their own words. */
export function ownWordsOf(lens: Lens, receipt: StoredReadReceipt): string[] {
  const { reader, question, options } = receipt;
  const lines = linesOf(lens, receipt).flatMap(({ line, id }) => (id ? [] : line));
  return [...stringsIn([reader, question, options]), ...lines];
}

/** Undefined for the erased person's own read, of which nothing is kept. */
export function redacted(
  lens: Lens,
  receipt: StoredReadReceipt,
  { isGone, reveals }: Redaction,
): DraftOf<"receipt"> | undefined {
  const { read, asOf, reader, question, options, redacts = receipt.id } = receipt;
  if (reader !== undefined && reveals(reader)) return undefined;
  const gone = receipt.served.filter(isGone);
  // One item's line may hold another, as when it lists earlier values or says what was said later.
  const openings = gone.flatMap((id) => {
    const { text, claim, note }: Partial<Record<string, unknown>> = lens.event(lens.entry(seqOf(lens.view, id))) ?? {};
    const starts = [...stringsIn([text, claim, note])].map((words) => promptString(words).slice(0, OPENING_CHARS));
    return [...starts, ...formsOf(lens, id).map((form) => `[${form}] `)];
  });
  const goes = ({ line, id }: { line: string; id?: string }): boolean => {
    if (openings.some((opening) => line.includes(opening))) return true;
    if (id !== undefined) return isGone(id);
    // The result of a check is one line, which holds the notes of all its causes.
    return reveals(line) || (gone.length > 0 && (read === "check" || CITATION.test(line)));
  };
  return {
    type: "receipt",
    ...{ read, asOf, redacts, reader },
    served: receipt.served.filter((id) => !isGone(id)),
    question: reveals(question) ? GONE : question,
    options: Object.fromEntries(Object.entries(options).filter(([, value]) => ![...stringsIn(value)].some(reveals))),
    context: linesOf(lens, receipt)
      .map((each) => (goes(each) ? GONE : each.line))
      .join("\n"),
  };
}

/** The redacted copies of a receipt that have not been erased in their turn, oldest first. */
export function copiesOf(lens: Lens, id: string): StoredReadReceipt[] {
  const copies = redactions.forwards(lens.view, [seqOf(lens.view, id)], { through: Number.MAX_SAFE_INTEGER });
  return Array.from(copies).flatMap(({ seq }) => lens.eventOf("receipt", lens.entry(seq)) ?? []);
}
