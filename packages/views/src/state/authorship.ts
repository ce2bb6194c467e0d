/*
 * Who made a record, and who has overruled it. A Writer's commit ends with its run, which no caller can append, so
 * none of this trusts an `actor`, and all of it survives erasure.
 */
import { type Entry, type HeaderOf, isLaterVersion } from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import { commitEnds } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { linksOf } from "../tether/links.js";
import { chainOf, familyOf, standingAt, supportsOf } from "../tether/standing.js";
import { invalidationsOn } from "../tether/strikes.js";
import { dependants, links, linksByFamily, recordsByMessage, repeats } from "../tether/tables.js";

/** The Writer's run that an event was committed with. Undefined for what a caller appended. */
export function runOf(lens: Lens, seq: number): HeaderOf<"writer_run"> | undefined {
  const [end] = commitEnds.forwards(lens.view, [], { after: seq - 1, through: lens.position });
  if (!end || lens.entry(end.seq).type !== "writer_run") return undefined;
  return headerAt(lens.view, end.seq) as HeaderOf<"writer_run">;
}

/** The records that a message states or repeats. */
export function recordsStatedBy(lens: Lens, message: number): Entry[] {
  return recordsByMessage.values(lens.view, [message], lens.position).map((seq) => lens.entry(seq));
}

/** The messages that repeat a record, the last recorded first. */
export function* repeatsOf(lens: Lens, record: Entry): Generator<Entry> {
  for (const { value } of repeats.backwards(lens.view, [record.seq], { through: lens.position }))
    yield lens.entry(value);
}

/** Whether a verdict that has not fallen rests on a record, or a caller has confirmed or rejected a link of it. */
export function isReliedOn(lens: Lens, { seq }: Entry): boolean {
  const { view, position } = lens;
  for (const { value } of dependants.forwards(view, [seq], { through: position }))
    if (standingAt(view, value, position) !== "withdrawn") return true;
  for (const { seq: event } of linksByFamily.forwards(view, [familyOf(view, seq)], { through: position })) {
    const link = view.get(links, [event]);
    if ((link?.older === seq || link?.newer === seq) && !runOf(lens, event)) return true;
  }
  return false;
}

/** The later records of which the last word is that they are unrelated to this one. */
export function rejectedSuccessors(lens: Lens, { seq }: Entry): Entry[] {
  const own = linksOf(lens.view, familyOf(lens.view, seq), lens.position).filter(({ older }) => older === seq);
  const last = new Map(own.map(({ newer, relation }) => [newer, relation]));
  return [...last].filter(([, relation]) => relation === "unrelated").map(([newer]) => lens.entry(newer));
}

/** Every version of a record's matter, in log order. */
export function chainMates(lens: Lens, { seq, chain = seq }: Entry): Entry[] {
  return chainOf(lens.view, chain, lens.position).map((member) => lens.entry(member));
}

/** The seq at which a caller invalidated or erased a record, or replaced a Writer's with one of their own. */
export function overruledAt(lens: Lens, record: Entry): number | undefined {
  // One that was erased along with its message says nothing of the other messages that it cited.
  const isErased = (seq: number): boolean => lens.entry(seq).erasedAt !== undefined;
  const wentAlong = isErased(record.seq) && supportsOf(lens.view, record.seq, lens.position).all.some(isErased);
  const strike = invalidationsOn(lens.view, record.seq, lens.position).findLast(
    (seq) => !runOf(lens, seq) && !(wentAlong && seq === record.erasedAt),
  );
  if (strike !== undefined || lens.standing(record) !== "superseded" || !runOf(lens, record.seq)) return strike;
  return chainMates(lens, record).find(
    (mate) => isLaterVersion(mate, record) && lens.standing(mate) !== "withdrawn" && !runOf(lens, mate.seq),
  )?.seq;
}
