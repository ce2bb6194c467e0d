/*
 * A feed keeps no table of changes. Since history is a filter, the changes of one event are the difference between
 * the view just before it and just after it, over the few rows that it can have touched.
 *
 * 1. The changes of one seq, and the rows of a snapshot, come in the order of the rows' own seqs. So (seq, item) names
 *    a place in a feed on every node, after a rebuild, and whatever has been erased.
 * 2. A step is yielded for every row that is looked at, changed or not, so that a caller can bound its work.
 * 3. An erased row is in no view before or after, so an erasure first names each one, and then goes on like any event,
 *    with its items counted from its own seq.
 */
import {
  type Cause,
  type Entry,
  type FeedName,
  type FeedQuery,
  OPERATORS,
  type ViewerOptions,
  viewerOptionsOf,
} from "@minutebook/core";
import { erasedBy } from "../ledger/read.js";
import { eventsByType } from "../ledger/tables.js";
import { audiences } from "../people/tables.js";
import { Lens } from "../runtime/lens.js";
import { merge } from "../runtime/page.js";
import type { SpaceRows } from "../runtime/space.js";
import { check, hasStatus } from "../tether/causes.js";
import { changedIn } from "../tether/standing.js";
import { FEED_VIEWS } from "./views.js";

export interface ViewQuery extends Pick<FeedQuery, keyof ViewerOptions | "owner" | "subject"> {
  view: FeedName;
  /** Other people's questions are for auditors. */
  hidesReceipts?: boolean;
}

/** A change, before it has a cursor. */
export interface Delta {
  seq: number;
  id: string;
  op: "upsert" | "delete" | "erase";
  row?: unknown;
  cause?: Cause;
}

export interface FeedStep {
  /** The seq of the row that was looked at. */
  item: number;
  delta?: Delta;
}

/** The view at a position, from the row after `afterItem`. */
export function* snapshotAt(
  space: SpaceRows,
  query: ViewQuery,
  position: number,
  afterItem: number,
): Generator<FeedStep> {
  const lens = new Lens(space, { asOf: position, ...viewerOptionsOf(query) });
  const window = { after: afterItem, through: position };
  const lists = FEED_VIEWS[query.view].types?.map((type) => eventsByType.forwards(space.view, [type], window));
  for (const { seq } of lists ? merge(lists, 1) : everySeq(afterItem, position)) {
    const entry = lens.entry(seq);
    const row = rowOf(lens, entry, query);
    yield { item: seq, delta: row && { seq, id: entry.id, op: "upsert", row, cause: causeOf(lens, entry) } };
  }
}

/** What the event at `seq` did to the view, from the row after `afterItem`. */
export function* changesAt(space: SpaceRows, query: ViewQuery, seq: number, afterItem: number): Generator<FeedStep> {
  if (seq > space.row.head) return yield* purgeOf(space, query, afterItem);
  const { alsoTouched } = FEED_VIEWS[query.view];
  const before = new Lens(space, { asOf: seq - 1, ...viewerOptionsOf(query) });
  const after = new Lens(space, { asOf: seq, ...viewerOptionsOf(query) });
  const erased = erasedBy(space.view, seq);
  const touched = [
    seq,
    ...erased,
    ...(alsoTouched?.(before, after, query) ?? []),
    ...changedIn(space.view, seq - 1, seq),
  ];
  for (const item of Uint32Array.from(erased).sort()) {
    if (item > afterItem) yield { item, delta: erasureOf(after, after.entry(item), query) };
  }
  const base = erased.length > 0 ? seq : 0;
  let previous = afterItem - base;
  for (const item of Uint32Array.from(touched).sort()) {
    if (item <= previous) continue;
    previous = item;
    const entry = after.entry(item);
    const delta = hasRow(entry, query) ? difference(before, after, entry, query) : undefined;
    yield { item: base + item, delta };
  }
}

/** The erasure of a halted space comes after its last seq, and takes every row. */
function* purgeOf(space: SpaceRows, query: ViewQuery, afterItem: number): Generator<FeedStep> {
  const lens = new Lens(space, viewerOptionsOf(query));
  for (let item = afterItem + 1; item <= lens.position; item++) {
    const delta = erasureOf(lens, lens.entry(item), query);
    yield { item, delta: delta && { seq: lens.position + 1, id: delta.id, op: "erase" } };
  }
}

/** No filter applies: who owned a row is erased with it, and so is an audience whose every message has gone. */
function erasureOf(lens: Lens, entry: Entry, query: ViewQuery): Delta | undefined {
  const scope = hasStatus(entry) ? entry.scope : lens.scopeOf(entry);
  const known = scope.filter((id) => OPERATORS.includes(id) || lens.view.get(audiences, [id]) !== undefined);
  if (!hasRow(entry, query) || !lens.admits(known)) return undefined;
  const cause: Cause = { event: lens.entry(lens.position).id, path: [{ id: entry.id }], reason: "erased" };
  return { seq: lens.position, id: entry.id, op: "erase", cause };
}

function difference(before: Lens, after: Lens, entry: Entry, query: ViewQuery): Delta | undefined {
  const wasHeld = entry.seq <= before.position && entry.erasedAt !== after.position;
  const was = wasHeld ? rowOf(before, entry, query) : undefined;
  const row = rowOf(after, entry, query);
  const looksSame = was && row && JSON.stringify(was) === JSON.stringify(row);
  const isErasure = after.entry(after.position).type === "erasure";
  if (was === row || (looksSame && !(isErasure && FEED_VIEWS[query.view].drewOnErased?.(after, entry))))
    return undefined;
  // Whoever loses sight of a row is not told why: the reason is an event that they may not see.
  const cause = after.sees(entry) ? causeOf(after, entry) : undefined;
  return { seq: after.position, id: entry.id, op: row ? "upsert" : "delete", row, cause };
}

function rowOf(lens: Lens, entry: Entry, query: ViewQuery): object | undefined {
  return hasRow(entry, query) && lens.sees(entry) ? FEED_VIEWS[query.view].row(lens, entry, query) : undefined;
}

function hasRow({ type }: Entry, { view, hidesReceipts }: ViewQuery): boolean {
  return FEED_VIEWS[view].types?.includes(type) ?? !(hidesReceipts && type === "receipt");
}

function* everySeq(after: number, through: number): Generator<{ seq: number }> {
  for (let seq = after + 1; seq <= through; seq++) yield { seq };
}

function causeOf(lens: Lens, entry: Entry): Cause | undefined {
  if (!hasStatus(entry)) return undefined;
  const { status, causes } = check(lens, entry);
  if (status !== "withdrawn") return undefined;
  const latest = lens.entry(lens.position).id;
  return causes.find(({ event }) => event === latest) ?? causes[0];
}
