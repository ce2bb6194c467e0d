import type { Entry, Envelope, ErrorCode, EventType } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import { table } from "../runtime/table.js";

export interface SpaceRow {
  /** Prefixes the keys of the space's rows. */
  number: number;
  head: number;
  recordedAtMs: number;
  /** Of the bodies that the fold was given. An erased one is counted until the cleanup folds the log without it. */
  bodyBytes: number;
  secret?: string;
  secretId?: string;
  /** Its key in `recentSpaces`. */
  tick: number;
  /** Why the fold stopped for this space. */
  halted?: { code: ErrorCode; message: string; seq?: number; id?: string };
  /** The projections that have halted, and the tables that are therefore behind. */
  gaps?: { projection: string; seq: number; tables: readonly number[]; message: string }[];
}

export interface FoldedTo {
  offset: number;
  /** Tells the commit at `offset` from any other, so that a log that was swapped for an older copy is noticed. */
  fingerprint: string;
}

// Tables that span all spaces. Release 1 keeps the first ones under 1, 3 and 130, and does not look at the views' label
// before it reads. Finding no position, it tries to fold, and so learns that these views are not its own.
export const spaces = table<[name: string], SpaceRow>(7);
export const counters = table<[name: "spaces" | "tick" | "bytes"], number>(2);
export const foldedTo = table<[partition: number], FoldedTo>(8);
/** Spaces in the order in which they last grew, so that a follower need not look at the quiet ones. */
export const recentSpaces = table<[tick: number], string>(4);
export const rejections = table<[partition: number, offset: number], { space?: string; reason: string }>(5);
/** The commit at which each halted space stopped. */
export const halts = table<[partition: number, offset: number], string>(193);
/** Present once a partition has been folded to its end. */
export const wholePartitions = table<[partition: number], true>(9);

export const entries = table<[seq: number], Entry>(10, {
  encode({ seq, id, type, rules, recordedAtMs, timeMs, scope, chain = 0, lane = "", erasedAt = 0, statedBy }) {
    const fields = [seq, id, type, rules, recordedAtMs, timeMs, scope, chain, lane, erasedAt];
    return JSON.stringify(statedBy ? [...fields, ...statedBy] : fields);
  },
  decode(bytes) {
    type Fields = [number, string, EventType, number, number, number, string[], number, string, number, ...number[]];
    const fields = JSON.parse(bytes.toString()) as Fields;
    const [seq, id, type, rules, recordedAtMs, timeMs, scope, chain, lane, erasedAt, ...statedBy] = fields;
    const entry: Entry = {
      seq,
      id,
      type,
      rules,
      recordedAtMs,
      timeMs,
      scope,
      chain: chain || undefined,
      lane: lane || undefined,
    };
    if (erasedAt) entry.erasedAt = erasedAt;
    if (statedBy.length > 0) entry.statedBy = statedBy;
    return entry;
  },
});
export const seqById = table<[id: string], number>(11);
/** A copy of each accepted event, since not every log can be read at random. */
export const envelopes = table<[seq: number], Envelope>(12, {
  encode: ({ header, body }) => `${header}\n${body ?? ""}`,
  decode(bytes) {
    const cut = bytes.indexOf(10);
    return { header: bytes.toString("utf8", 0, cut), body: bytes.toString("utf8", cut + 1) || null };
  },
});
export const eventsByType = new Series<[type: EventType]>(13);
/** The last seq of each accepted commit. */
export const commitEnds = new Series<[]>(15);
/** The first seq of each commit that required a verdict. */
export const requiredBy = new Series<[verdict: number]>(17);

/** The speech messages of a lane. */
export const laneMessages = new Series<[lane: string]>(20);
export const laneCursors = table<[lane: string], number>(22);
/** Each lane with messages after its cursor, under the time and seq of the first of them. */
export const openLanes = table<[time: number, seq: number], string>(23);
/** The seq of the latest run over a range that has only failed. */
export const failedRuns = table<[lane: string, after: number, through: number], number>(24);
/** The certificates that spent delta. */
export const attempts = new Series<[]>(140);
