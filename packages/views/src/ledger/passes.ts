/*
 * A pass reads again what Writers had read when it began. It has cursors of its own, so new messages are read as usual
 * beside it, and a node with another Writer leaves it alone.
 */
import type { HeaderOf } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import type { SpaceView } from "../runtime/space.js";
import { type Changes, table, type View } from "../runtime/table.js";
import { eventsByType, laneCursors, laneMessages } from "./tables.js";

/** Each move of a lane's own cursor, with where it moved to. */
export const laneReads = new Series<[lane: string]>(180);
export const passCursors = table<[pass: number, lane: string], number>(182);
export const failedPassRuns = table<[pass: number, lane: string, after: number, through: number], number>(183);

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

/** The latest pass, which alone takes runs. */
export function passAt(view: View, position: number): Pass | undefined {
  const seq = eventsByType.last(view, ["writer_pass"], position)?.seq;
  return seq === undefined ? undefined : { number: eventsByType.count(view, ["writer_pass"], position), seq };
}

/** The last message of a lane that a pass covers; 0 if none. */
export function passEnd(view: View, pass: Pass | undefined, lane: string): number {
  return (pass && laneReads.last(view, [lane], pass.seq)?.value) ?? 0;
}

export function projectPassRun(run: HeaderOf<"writer_run">, pass: number, seq: number, changes: Changes): void {
  const { lane, after, through, outcome } = run;
  if (outcome === "failed") changes.put(failedPassRuns, [pass, lane, after, through], seq);
  else changes.remove(failedPassRuns, [pass, lane, after, through]);
  if (after === (changes.get(passCursors, [pass, lane]) ?? 0)) changes.put(passCursors, [pass, lane], through);
}

/** For each lane that a pass has not finished: the range, and how many messages it holds. */
export function* unreadInPass({ view }: SpaceView, pass: Pass): Generator<LaneRange & { unread: number }> {
  for (const [[lane]] of view.scan(laneCursors)) {
    const range = leftInPass(view, pass, lane);
    if (range) yield range;
  }
}

export function leftInPass(view: View, pass: Pass, lane: string): (LaneRange & { unread: number }) | undefined {
  const [after, through] = [view.get(passCursors, [pass.number, lane]) ?? 0, passEnd(view, pass, lane)];
  const unread = laneMessages.count(view, [lane], through) - laneMessages.count(view, [lane], after);
  return unread > 0 ? { lane, after, through, unread, pass: pass.number } : undefined;
}
