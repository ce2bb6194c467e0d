import type { Passage } from "@minutebook/views";

/** What a record that quotes a message is made of. */
export interface Quotation extends Passage {
  /** The days that its words stand for, such as `Thursday = 2026-03-05`. */
  days: string[];
  /** The words of another message that it needs, as the record gives them. */
  leansOn?: { how: string; text: string };
}

const QUOTING = /^[^“]*: “(.+?)”((?: \[[\w ,.'’/-]+ = \d{4}-\d\d-\d\d\])*)(?: \((after|amending) (.+)\))?$/s;

/** Where in a message the words of a record stand. Undefined if the record puts them in its own. */
export function quotationIn(message: string, record: string): Quotation | undefined {
  const [, words = record, notes = "", how, text] = QUOTING.exec(record) ?? [];
  const start = message.indexOf(words);
  if (start < 0) return undefined;
  const days = notes.match(/[^ [\]][^[\]]*/g) ?? [];
  return { start, end: start + words.length, days, ...(how && text && { leansOn: { how, text } }) };
}
