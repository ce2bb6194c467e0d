import type { Position } from "@minutebook/core";
import type { SpaceView } from "../runtime/space.js";
import { type Changes, table } from "../runtime/table.js";

/** An accepted commit: the events of one space with a seq in (`after`, `through`]. */
export interface CommitSpan {
  space: string;
  after: number;
  through: number;
}

/** Spans all spaces. It turns a position in the log, which is all that a feed of many spaces keeps, into seqs. */
export const commitSpans = table<[partition: number, offset: number], CommitSpan>(110);
const headsBefore = table<[offset: number], number>(111);

export function noteCommit(shared: Changes, own: Changes, { partition, offset }: Position, span: CommitSpan): void {
  shared.put(commitSpans, [partition, offset], span);
  own.put(headsBefore, [offset], span.after);
}

/** A space's head when its partition ended at an offset. */
export function headAtOffset({ view, row }: SpaceView, offset: number): number {
  for (const [, head] of view.scan(headsBefore, [offset + 1])) return head;
  return row.head;
}

/** Where in its partition each commit of a space is, from an offset on. */
export function commitOffsets({ view, row }: SpaceView, after = 0): number[] {
  return [...view.scan(headsBefore, [after + 1])].filter(([, head]) => head < row.head).map(([[offset]]) => offset);
}
