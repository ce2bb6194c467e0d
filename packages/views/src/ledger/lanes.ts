import type { SpaceView } from "../runtime/space.js";
import { failedPassRuns, type LaneRange, passAt, passEnd } from "./passes.js";
import { failedRuns, laneCursors, laneMessages, openLanes } from "./tables.js";

/** For each lane with unread messages, that in which the earliest was said first: the range, and how many there are. */
export function* unreadLanes({ view, row }: SpaceView): Generator<LaneRange & { unread: number }> {
  for (const [, lane] of view.scan(openLanes)) {
    const after = view.get(laneCursors, [lane]) ?? 0;
    const through = laneMessages.last(view, [lane], row.head)?.seq ?? 0;
    const unread = laneMessages.count(view, [lane], through) - laneMessages.count(view, [lane], after);
    if (unread > 0) yield { lane, after, through, unread };
  }
}

/** The ranges on which every run has failed, each with the seq of the latest. */
export function* failedRanges({ view, row }: SpaceView): Generator<LaneRange & { run: number }> {
  const latest = passAt(view, row.head);
  for (const [[lane, after, through], run] of view.scan(failedRuns)) {
    if (through > passEnd(view, latest, lane)) yield { lane, after, through, run };
  }
  if (!latest) return;
  for (const [[pass, lane, after, through], run] of view.scan(failedPassRuns)) {
    if (pass === latest.number) yield { lane, after, through, pass, run };
  }
}

/** The lanes that a Writer has read in. */
export function readLanes({ view }: SpaceView): string[] {
  return Array.from(view.scan(laneCursors), ([[lane]]) => lane);
}
