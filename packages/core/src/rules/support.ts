import type { Status } from "../operations/tethers.js";

/** A status, telling apart a message or record that is intact but no longer the current version of its chain. */
export type Standing = Status | "superseded";

export function statusOf(standing: Standing): Status {
  return standing === "superseded" ? "withdrawn" : standing;
}

/** A set of supports is as good as its worst member. */
export function statusOfSet(members: Iterable<Standing>): Status {
  let status: Status = "valid";
  for (const member of members) {
    if (member === "pending") status = "pending";
    else if (member !== "valid") return "withdrawn";
  }
  return status;
}

export interface VerdictGrounds {
  /** A live invalidation names the verdict itself. */
  invalidated: boolean;
  /** It was recorded as pending, and no dependency has arrived. */
  waiting: boolean;
  /** The best status among `supports` and the alternatives, every one with the late supports joined to it. */
  supports: Status;
}

/** A verdict is as good as its best set of supports. */
export function statusOfVerdict({ invalidated, waiting, supports }: VerdictGrounds): Status {
  if (invalidated || supports === "withdrawn") return "withdrawn";
  return waiting ? "pending" : supports;
}

export interface ChainMember {
  type: string;
  seq: number;
  timeMs: number;
  statedBy?: readonly number[];
}

/**
 * Whether `a` comes after `b` in their chain. Records go by conversation time, so that a backfilled message does
 * not overrule a newer one. Within one instant they go by the order of the messages that state them, whichever a
 * Writer read first. Edits go by arrival, since an edit often carries the time of what it edits.
 */
export function isLaterVersion(a: ChainMember, b: ChainMember): boolean {
  const bySaying = a.type === "record" ? a.timeMs - b.timeMs || saidAt(a) - saidAt(b) : 0;
  return (bySaying || a.seq - b.seq) > 0;
}

/** The seq of a message, or of the last one that states a record. */
export function saidAt({ seq, statedBy }: Pick<ChainMember, "seq" | "statedBy">): number {
  return statedBy?.at(-1) ?? seq;
}
