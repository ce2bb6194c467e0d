import type { Entry, Envelope, ErrorCode, EventType } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import { pagedTable, table, type View } from "../runtime/table.js";
import { entryCodec } from "./entry-codec.js";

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
  halted?: { code: ErrorCode; message: string; seq?: number; id?: string; isPurged?: true };
  gaps?: Gap[];
}

/** A projection that has halted, and the tables that are therefore behind. */
export type Gap = { projection: string; seq: number; tables: readonly number[]; message: string };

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
/** How far the views have come in a partition. */
export const offsetIn = (shared: View, partition: number): number => shared.get(foldedTo, [partition])?.offset ?? 0;
/** Spaces in the order in which they last grew, so that a follower need not look at the quiet ones. */
export const recentSpaces = table<[tick: number], string>(4);
export const rejections = table<[partition: number, offset: number], { space?: string; reason: string }>(5);
/** The commit at which each halted space stopped. */
export const halts = table<[partition: number, offset: number], string>(193);
/** Present once a partition has been folded to its end. */
export const wholePartitions = table<[partition: number], true>(9);

export const entries = pagedTable<Entry>(10, entryCodec);
export const seqById = table<[id: string], number>(11);
/** A copy of each accepted event, since not every log can be read at random. */
export const envelopes = pagedTable<Envelope>(12, {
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
/** The certificates that spent delta. */
export const attempts = new Series<[]>(140);
