import type { BookRecallResult, RecallResult } from "@minutebook/core";
import type { Query } from "../query.js";
import type { Choice } from "./choice.js";
import { Lines, lineOf } from "./lines.js";
import { costOf, type Item, Page, type Section } from "./page.js";
import { Statements } from "./statements.js";

const NOTES: Section = { heading: "", order: 0 };
const VERDICTS: Section = { heading: "Verdicts that stand:", order: 1 };
const GAPS: Section = { heading: "No evidence:", order: 3 };
const WEAK = "What follows matches the question only weakly.";
/** How many old values stand beside a statement, when the question is about the present and when it is about change. */
const MOST_OLD = { present: 3, past: 10 };
const SEQUEL_RANK = 7.5;

export interface Evidence extends Pick<RecallResult, "records" | "rows" | "verdicts" | "weak"> {
  /** Best first. */
  messages: Choice[];
}

/** One space's share of a context. */
interface Part {
  query: Query;
  evidence: Evidence;
  label?: string;
  /** Where a place in the space's own ranking stands in the joint one. */
  rankOf?(rank: number): number;
}

/** Takes the best items that fit the budget, and sets them out in order of time. Withdrawn verdicts never come here. */
export function compose(parts: readonly Part[], budget = Infinity): Pick<BookRecallResult, "context" | "cited"> {
  const wanted = parts.flatMap(wantedOf);
  const isOfPast = parts.some(({ query: { plan } }) => plan.history || plan.period);
  const page = new Page(budget, isOfPast ? MOST_OLD.past : MOST_OLD.present);
  const isWeak = parts.every(({ evidence }) => evidence.weak);
  if (isWeak && wanted.length > 0 && costOf(WEAK) * 4 <= budget) page.add(remark(NOTES, 0, WEAK));
  const cited: BookRecallResult["cited"] = [];
  for (const { item, onlyWith, space } of wanted.sort((a, b) => a.rank - b.rank)) {
    if (!onlyWith || page.has(onlyWith)) page.add(item);
    for (const id of page.cited.slice(cited.length)) cited.push({ space, id });
  }
  return { context: page.result().context, cited };
}

interface Wanted {
  /** The lower are taken first. */
  rank: number;
  item: Item;
  /** It is wanted only if this was taken. */
  onlyWith?: Item;
  space: string;
}

function wantedOf({ query, evidence: { messages, records, rows, verdicts }, label, rankOf }: Part): Wanted[] {
  const { lens, plan } = query;
  const lines = new Lines(lens, plan.terms.keys(), label);
  const found = messages.filter(({ bearing }) => bearing !== "none").map(({ row }) => row);
  const statements = new Statements(query, lines, found);
  const said = messages.map(({ row, passage, bearing }) => bearing !== "none" && statements.message(row, passage));
  const fallbacks = rows.flatMap(({ message }) => (message ? [statements.message(message, message.passage)] : []));
  const wanted: Wanted[] = [];
  const want = (rank: number, items: readonly Item[], onlyWith?: Item): void => {
    for (const item of items) {
      // A verdict or a gap does not come through the messages, and so does not wait for them.
      const isOwn = !rankOf || item.section === VERDICTS || item.section === GAPS;
      wanted.push({ rank: isOwn ? rank : rankOf(rank), item, onlyWith, space: lens.space });
    }
  };

  // A matter's versions come oldest first, so how it began is taken before the steps between.
  const matters = [...new Set(records.map(({ chain }) => chain))];
  for (const record of records) {
    const rank = 0.5 + 2 * matters.indexOf(record.chain);
    const item = statements.record(lens.entry(record.seq));
    if (!item) continue;
    want(rank, [item]);
    if (record.status === "current") want(rank + 1, statements.citedBy(record), item);
  }
  const turnsAt = (seqs: readonly number[]): Item[] => seqs.flatMap((seq) => statements.messageAt(seq) ?? []);
  for (const [rank, { row, needs, sequel, bearing }] of messages.entries()) {
    const item = said[rank];
    if (!item) continue;
    want(rank, [item], bearing === "possible" ? item.change?.()?.newer[0] : undefined);
    want(rank + 1, [...statements.neededBy(row.seq), ...turnsAt(needs)], item);
    want(rank + SEQUEL_RANK, turnsAt(sequel), item);
  }
  for (const [at, item] of fallbacks.entries()) want(2.5 + at, [item]);
  for (const [at, verdict] of verdicts.entries()) {
    want(0.25 + at, [{ id: verdict.id, ...remark(VERDICTS, verdict.seq, lineOf(lines.verdict(verdict))) }]);
  }
  // Whether someone's words bear on the matter is for the reader to judge, once they are shown.
  const heard = new Set(found.map(({ speaker }) => speaker));
  const gaps = rows.filter(({ id, status }) => status !== "found" && !heard.has(id));
  for (const [at, row] of gaps.entries()) want(1.75 + at / 2, [remark(GAPS, at, lines.gap(row))]);
  return wanted;
}

function remark(section: Section, order: number, line: string): Item {
  return { section, order: [0, order], forms: () => [() => line] };
}
