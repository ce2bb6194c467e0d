/*
 * The records that a Writer compares a new statement with. Each search looks at a bounded number of the latest
 * entries of an index, so its cost does not grow with the space.
 */
import type { Entry } from "@minutebook/core";
import { eventsByType } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { first } from "../runtime/page.js";
import type { Pair } from "../runtime/series.js";
import { INDEXES } from "../search/tables.js";
import { termsOf } from "../text/index.js";
import { keyOfWords, recordsByWording, struckWordings } from "./tables.js";

const RAREST_TERMS = 48;
const POSTINGS_A_TERM = 400;
const MOST_CANDIDATES = 2000;
const SAME_WORDS = 50;

/** Records of any standing, the last recorded first. */
export function latestRecords(lens: Lens, wanted: number): Iterable<Entry> {
  const pairs = eventsByType.backwards(lens.view, ["record"], { through: lens.position });
  return entriesOf(lens, pairs, MOST_CANDIDATES + wanted);
}

/** Records of any standing that share words with a text: rare words count most, and then the later record. */
export function* recordsSharingWords(lens: Lens, text: string): Generator<Entry> {
  const { view, position } = lens;
  const { postings, lengths } = INDEXES.record;
  const passages = lengths.count(view, [], position);
  const lists = [...new Set(termsOf(text))].map((term) => postings.reader(view, [term], position));
  const rarest = lists.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length);
  const scores = new Map<number, number>();
  for (const list of rarest.slice(0, RAREST_TERMS)) {
    const weight = Math.log(1 + passages / list.length);
    for (let at = Math.max(0, list.length - POSTINGS_A_TERM), previous = 0; at < list.length; at++) {
      const seq = list.seqAt(at) as number;
      if (seq !== previous) scores.set(seq, (scores.get(seq) ?? 0) + weight);
      previous = seq;
    }
  }
  const best = [...scores].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  for (const [seq] of best.slice(0, MOST_CANDIDATES)) yield lens.entry(seq);
}

/** Records of any standing with the same text, the last recorded first. */
export function recordsWorded(lens: Lens, text: string): Iterable<Entry> {
  const pairs = recordsByWording.backwards(lens.view, [keyOfWords(text)], { through: lens.position });
  return entriesOf(lens, pairs, SAME_WORDS);
}

/** Records that were once struck as wrong, and had this text or were stated by a message that had. */
export function* recordsStruckFor(lens: Lens, text: string): Generator<Entry> {
  for (const { value } of struckWordings.backwards(lens.view, [keyOfWords(text)], { through: lens.position })) {
    yield lens.entry(value);
  }
}

function* entriesOf(lens: Lens, pairs: Iterable<Pair>, most: number): Generator<Entry> {
  for (const { seq } of first(pairs, most)) yield lens.entry(seq);
}
