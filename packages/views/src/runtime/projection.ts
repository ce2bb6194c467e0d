/*
 * The runtime of projections, ours and users' alike.
 *
 *   the ledger's events of one space ─► fold ─► rows, and the projection's progress, in one transaction
 *
 * 1. Each projection has its own version and progress in each space. One that has none fills itself from the ledger.
 * 2. Rows of another version are dropped and folded again. No other projection is touched.
 * 3. One that throws halts at that event, in that space. The ledger and the other projections go on.
 * 4. The ledger may be ahead of the event that is folded, so a fold reads it only as of that event.
 */
import { asDraft, type Draft, type Entry, type Header, messageOf, openEvent, quote } from "@minutebook/core";
import { entryAt, envelopeAt, headerAt } from "../ledger/read.js";
import type { Gap } from "../ledger/tables.js";
import { Overlay, type StoredView } from "./rows.js";
import { Series } from "./series.js";
import type { SpaceRows } from "./space.js";
import { type Changes, table, type View } from "./table.js";

/** An accepted event, as projections get it. */
export interface Accepted {
  entry: Entry;
  header: Header;
  /** Header and body joined. Absent when there is no readable body. */
  event: Draft | undefined;
}

/** `fold` reads and changes nothing but `changes`, and has no clock, so the same log always gives the same rows. */
export interface Projection {
  name: string;
  /** Raise it when the rows change in shape or meaning. */
  version: number | string;
  /** The ids of the tables that it writes. */
  tables: readonly number[];
  fold(accepted: Accepted, changes: Changes): void;
}

/** It has the ledger's progress, and if it throws, the whole space halts. */
export type LedgerPart = Omit<Projection, "tables">;

export interface Progress {
  version: Projection["version"];
  /** The last event that was folded, and its digest, which tells a log that was swapped for another copy. */
  seq: number;
  digest?: string;
  /** A later version may have other tables, and must still be able to drop these. */
  tables: readonly number[];
  /** What the next event threw. */
  error?: string;
}

export const progress = table<[projection: string], Progress>(25);

/** The ids of all the tables and series that a module declares. They are stored, so their order must not be the loader's. */
export function tablesIn(declared: unknown): number[] {
  if (declared instanceof Series) return declared.tables;
  if (typeof declared !== "object" || declared === null) return [];
  if ("codec" in declared && "id" in declared) return [Number(declared.id)];
  return Object.values(declared)
    .flatMap(tablesIn)
    .sort((a, b) => a - b);
}

/** Folds the events that follow the projection's progress, unless it has halted. */
export function advance(projection: Projection, changes: Changes, events: Iterable<Accepted>): Progress {
  const { name, version, tables } = projection;
  const before = changes.get(progress, [name]);
  if (before?.error !== undefined) return before;
  const reached: Progress = { version, seq: before?.seq ?? 0, digest: before?.digest, tables };
  try {
    for (const accepted of events) {
      projection.fold(accepted, changes);
      reached.seq = accepted.entry.seq;
      reached.digest = accepted.header.digest;
    }
  } catch (error) {
    if (isStoreFault(error)) throw error;
    reached.error = messageOf(error);
  }
  changes.put(progress, [name], reached);
  return reached;
}

export const REMEDY = 'Run "minutebook rebuild"; if it fails again, upgrade Minutebook or report it';

/** A space's gaps, with one more if a projection of ours has just halted. */
export function withGap(
  gaps: Gap[] | undefined,
  space: string,
  { name, tables }: Projection,
  { seq, error }: Progress,
): Gap[] | undefined {
  if (error === undefined || gaps?.some(({ projection }) => projection === name)) return gaps;
  const message = `The ${name} projection of space ${quote(space)} is halted after seq ${seq}: ${error}. ${REMEDY}.`;
  const gap = { projection: name, seq, tables, message };
  return [...(gaps ?? []), gap].sort((a, b) => (a.projection < b.projection ? -1 : 1));
}

/** Undefined if the rows are missing, of another version, or of other events than the ledger holds. */
export function progressOf({ name, version }: Projection, rows: View, ledger: SpaceRows): Progress | undefined {
  const found = rows.get(progress, [name]);
  if (found?.version !== version || found.seq > ledger.row.head) return undefined;
  return found.seq === 0 || headerAt(ledger.view, found.seq).digest === found.digest ? found : undefined;
}

/** Folds up to `most` events that `rows` lack, from the ledger's copy of them. Only inside a write transaction. */
export function fill(projection: Projection, rows: StoredView, ledger: SpaceRows, most: number): Progress {
  const after = progressOf(projection, rows, ledger)?.seq;
  if (after === undefined) drop(projection.name, rows);
  const changes = new Overlay(rows);
  const events = acceptedIn(ledger.view, after ?? 0, Math.min(ledger.row.head, (after ?? 0) + most));
  const reached = advance(projection, changes, events);
  changes.writeTo(rows);
  return reached;
}

/** Removes a projection's rows and progress. Only inside a write transaction. */
export function drop(name: string, rows: StoredView): void {
  const { file, space } = rows;
  for (const id of rows.get(progress, [name])?.tables ?? []) {
    for (const { key } of file.scan([space, id], [space, id, Infinity])) file.remove(key);
  }
  file.remove([space, progress.id, name]);
}

function* acceptedIn(view: View, after: number, through: number): Generator<Accepted> {
  for (let seq = after + 1; seq <= through; seq++) {
    const envelope = envelopeAt(view, seq);
    const header = JSON.parse(envelope.header) as Header;
    yield {
      entry: entryAt(view, seq),
      header,
      get event() {
        return readable(header, envelope.body);
      },
    };
  }
}

/** Acceptance never depends on a body, so an event whose body makes no sense keeps its place and shows nothing. */
export function readable(header: Header, body: string | null): Draft | undefined {
  try {
    return body === null ? undefined : asDraft(openEvent(header, body));
  } catch {
    return undefined;
  }
}

/** Whether it is the file or the disk that failed, and not what was being folded. */
export function isStoreFault(error: unknown): boolean {
  return typeof Object(error).code === "number" || /\bMDB_(?!BAD_VALSIZE)/.test(messageOf(error));
}
