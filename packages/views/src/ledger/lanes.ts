/*
 * How far Writers have read in each lane.
 *
 * A pass reads again what Writers had read when it began. It has cursors of its own, so new messages are read as usual
 * beside it, and a node with another Writer leaves it alone. The usual reading is stored as pass 0.
 */
import type { Entry, HeaderOf } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import type { SpaceView } from "../runtime/space.js";
import { type Changes, table, type View } from "../runtime/table.js";
import { entryAt } from "./read.js";
import { eventsByType } from "./tables.js";

/** The speech messages of a lane. */
export const laneMessages = new Series<[lane: string]>(20);
const cursors = table<[pass: number, lane: string], number>(22);
/** Each lane with messages after its cursor, under the time and seq of the first of them. */
const openLanes = table<[time: number, seq: number], string>(23);
/** The seq of the latest run over a range that has only failed. */
export const failedRuns = table<[pass: number, lane: string, after: number, through: number], number>(24);
/** Each move of a lane's own cursor, with where it moved to. */
const laneReads = new Series<[lane: string]>(180);

/** The messages of one lane with a seq in (`after`, `through`]. */
export interface LaneRange {
  lane: string;
  after: number;
  through: number;
  /** The pass that reads them again. */
  pass?: number;
}

export interface Pass {
  number: number;
  /** Of its `writer_pass` event. */
  seq: number;
}

type Unread = LaneRange & { unread: number };

export function addToLane(changes: Changes, entry: Entry, lane: string): void {
  const last = laneMessages.last(changes, [lane], entry.seq)?.seq ?? 0;
  if (last === cursorOf(changes, lane)) changes.put(openLanes, openKey(entry), lane);
  laneMessages.add(changes, [lane], entry.seq);
}

export function addRun(changes: Changes, seq: number, run: HeaderOf<"writer_run">): void {
  const { pass = 0, lane, after, through, outcome } = run;
  if (outcome === "failed") changes.put(failedRuns, [pass, lane, after, through], seq);
  else changes.remove(failedRuns, [pass, lane, after, through]);
  if (after !== cursorOf(changes, lane, pass)) return;
  changes.put(cursors, [pass, lane], through);
  if (pass > 0) return;
  laneReads.add(changes, [lane], seq, through);
  const [read] = laneMessages.forwards(changes, [lane], { after, through });
  const [unread] = laneMessages.forwards(changes, [lane], { after: through, through: seq });
  if (read) changes.remove(openLanes, openKey(entryAt(changes, read.seq)));
  if (unread) changes.put(openLanes, openKey(entryAt(changes, unread.seq)), lane);
}

/** A key holds no negative number, and a message may be from before 1970. */
function openKey({ timeMs, seq }: Entry): [number, number] {
  return [timeMs + 2 ** 50, seq];
}

export function cursorOf(view: View, lane: string, pass = 0): number {
  return view.get(cursors, [pass, lane]) ?? 0;
}

/** The latest pass, which alone takes runs. */
export function passAt(view: View, position: number): Pass | undefined {
  const seq = eventsByType.last(view, ["writer_pass"], position)?.seq;
  return seq === undefined ? undefined : { number: eventsByType.count(view, ["writer_pass"], position), seq };
}

/** The last message of a lane that a pass covers; 0 if none. */
export function passEnd(view: View, pass: Pass | undefined, lane: string): number {
  return (pass && laneReads.last(view, [lane], pass.seq)?.value) ?? 0;
}

/** The lanes that a Writer has read in. */
export function readLanes({ view }: SpaceView): string[] {
  return Array.from(view.scan(cursors, [0], [0, Infinity]), ([[, lane]]) => lane);
}

/** For each lane with unread messages, that in which the earliest was said first: the range, and how many there are. */
export function* unreadLanes({ view, row }: SpaceView): Generator<Unread> {
  for (const [, lane] of view.scan(openLanes)) {
    const range = unreadIn(view, lane, laneMessages.last(view, [lane], row.head)?.seq ?? 0);
    if (range) yield range;
  }
}

/** The same for each lane that a pass has not finished. */
export function* unreadInPass(space: SpaceView, pass: Pass): Generator<Unread> {
  for (const [[, lane]] of space.view.scan(cursors, [0], [0, Infinity])) {
    const range = leftInPass(space.view, pass, lane);
    if (range) yield range;
  }
}

export function leftInPass(view: View, pass: Pass, lane: string): Unread | undefined {
  return unreadIn(view, lane, passEnd(view, pass, lane), pass.number);
}

function unreadIn(view: View, lane: string, through: number, pass?: number): Unread | undefined {
  const after = cursorOf(view, lane, pass);
  const messages = laneMessages.reader(view, [lane], through);
  const unread = messages.length - messages.rank(after);
  return unread > 0 ? { lane, after, through, unread, ...(pass && { pass }) } : undefined;
}

/** The ranges on which every run has failed, each with the seq of the latest. */
export function* failedRanges({ view, row }: SpaceView): Generator<LaneRange & { run: number }> {
  const latest = passAt(view, row.head);
  for (const [[pass, lane, after, through], run] of view.scan(failedRuns)) {
    if (pass === latest?.number) yield { lane, after, through, pass, run };
    else if (pass === 0 && through > passEnd(view, latest, lane)) yield { lane, after, through, run };
  }
}
