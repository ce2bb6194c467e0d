// A body can only be erased whole. So that a receipt still shows who asked what, and what else they were given, a copy
// without the erased words is logged just before it goes.
import type { DraftOf, StoredEventOf } from "@minutebook/core";
import { seqOf } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";
import { stringsIn } from "./names.js";
import { redactions } from "./tables.js";

type Receipt = StoredEventOf<"receipt">;

const GONE = "[erased]";
const CITATION = /^\[("(?:[^"\\]|\\.)*"|[^\]]*)\] /;

export interface Redaction {
  /** Whether an event is erased, or is about to be. */
  isGone(id: string): boolean;
  /** Whether a text names the erased person or repeats erased words. */
  betrays(text: string): boolean;
}

/** The lines of a receipt's context, each with the served event that it shows, if any. */
function linesOf({ context, served }: Receipt): { line: string; id?: string }[] {
  const ids = new Set(served);
  return context.split("\n").map((line) => {
    const [, cited = ""] = CITATION.exec(line) ?? [];
    const id = cited.startsWith('"') ? (JSON.parse(cited) as string) : cited;
    return ids.has(id) ? { line, id } : { line };
  });
}

/** What a receipt says beside the events that it served, which answer for their own words. */
export function ownWordsOf(receipt: Receipt): string[] {
  const { reader, question, options } = receipt;
  return [...stringsIn([reader, question, options]), ...linesOf(receipt).flatMap(({ line, id }) => (id ? [] : line))];
}

/** Undefined for the erased person's own read, of which nothing is kept. */
export function redacted(receipt: Receipt, { isGone, betrays }: Redaction): DraftOf<"receipt"> | undefined {
  const { read, asOf, reader, question, options, redacts = receipt.id } = receipt;
  if (reader !== undefined && betrays(reader)) return undefined;
  const served = receipt.served.filter((id) => !isGone(id));
  // The result of a check is one line, which holds the notes of all its causes.
  const isMixed = read === "check" && served.length < receipt.served.length;
  const lines = linesOf(receipt).map(({ line, id }) => ((id ? isGone(id) : isMixed || betrays(line)) ? GONE : line));
  return {
    type: "receipt",
    ...{ read, asOf, served, redacts, reader },
    question: betrays(question) ? GONE : question,
    options: Object.fromEntries(Object.entries(options).filter(([, value]) => ![...stringsIn(value)].some(betrays))),
    context: lines.join("\n"),
  };
}

/** The redacted copies of a receipt that have not been erased in their turn, oldest first. */
export function copiesOf(lens: Lens, id: string): Receipt[] {
  const copies = redactions.forwards(lens.view, [seqOf(lens.view, id)], { through: Number.MAX_SAFE_INTEGER });
  return Array.from(copies).flatMap(({ seq }) => lens.eventOf("receipt", lens.entry(seq)) ?? []);
}
