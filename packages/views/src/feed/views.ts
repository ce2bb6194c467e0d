import type { Entry, EventType, FeedName, FeedQuery } from "@minutebook/core";
import { certificateRow, isServed, summaryRow } from "../certificates/rows.js";
import { headerAt, seqOf } from "../ledger/read.js";
import { rosterOf } from "../people/roster.js";
import { appearances } from "../people/tables.js";
import type { Lens } from "../runtime/lens.js";
import { mayHaveInheritedErased } from "../state/inherited.js";
import { recordRow } from "../state/records.js";
import { recordsByOwner } from "../state/tables.js";
import { changedIn } from "../tether/standing.js";
import { verdictRow } from "../tether/verdicts.js";
import { messageRow } from "../verbatim/messages.js";

type FeedFilter = Pick<FeedQuery, "owner" | "subject">;

/** A view, as its feed needs it. Each row belongs to one event, and is keyed by that event's id. */
interface FeedView {
  /** The types of the events that have rows. All, if absent. */
  types?: readonly EventType[];
  /** The row of an event that the viewer sees, if the view holds one at the lens's position. */
  row(lens: Lens, entry: Entry, filter: FeedFilter): object | undefined;
  /** The rows that the event at `after.position` may change, besides its own and those whose standing it changes. */
  alsoTouched?(before: Lens, after: Lens, filter: FeedFilter): Iterable<number>;
  /** Whether an erasure may have changed a row that stays. What it held before can no longer be read, to compare. */
  drewOnErased?(after: Lens, entry: Entry): boolean;
}

export const FEED_VIEWS: Readonly<Record<FeedName, FeedView>> = {
  verbatim: {
    types: ["message"],
    row: (lens, entry) => (lens.standing(entry) === "valid" ? messageRow(lens, entry) : undefined),
  },
  state: {
    types: ["record"],
    row(lens, entry, { owner }) {
      const row = lens.standing(entry) === "valid" ? recordRow(lens, entry) : undefined;
      return row && (owner === undefined || rosterOf(lens).identitiesOf(owner).includes(row.owner)) ? row : undefined;
    },
    alsoTouched: (before, after, { owner }) => [
      ...heirsTouched(after),
      ...(owner === undefined ? [] : regrouped(before, after, owner)),
    ],
    drewOnErased: mayHaveInheritedErased,
  },
  tether: {
    types: ["verdict"],
    row(lens, entry, { subject }) {
      const row = verdictRow(lens, entry);
      return (subject ?? row?.subject) === row?.subject ? row : undefined;
    },
    alsoTouched(_, { view, position }) {
      const header = headerAt(view, position);
      return header.type === "dependency" && "id" in header.from ? [seqOf(view, header.from.id)] : [];
    },
  },
  certificates: {
    types: ["certificate", "summary"],
    row(lens, entry) {
      const summary = summaryRow(lens, entry);
      return summary ? (isServed(summary) ? summary : undefined) : certificateRow(lens, entry);
    },
  },
  events: { row: (lens, entry) => lens.event(entry) },
};

/** The current version of each record that came, fell or rose, since it may inherit from that one. */
function heirsTouched(after: Lens): number[] {
  const { view, position } = after;
  return [position, ...changedIn(view, position - 1, position)]
    .map((seq) => after.entry(seq))
    .flatMap((entry) => (entry.type === "record" ? (after.currentVersion(entry) ?? []) : []));
}

/** The records that come to be, or cease to be, about someone when an alias or a name comes or goes. */
function* regrouped(before: Lens, after: Lens, owner: string): Generator<number> {
  const { view, position } = after;
  const { type } = after.entry(position);
  if (type !== "invalidation" && type !== "reinstatement" && !view.get(appearances, [position])) return;
  const [was, is] = [rosterOf(before).identitiesOf(owner), rosterOf(after).identitiesOf(owner)];
  for (const name of [...was, ...is].filter((each) => was.includes(each) !== is.includes(each))) {
    for (const { seq } of recordsByOwner.forwards(view, [name], { through: position })) yield seq;
  }
}
