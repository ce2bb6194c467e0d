/*
 * A user's projection, as the runtime takes it.
 *
 * 1. A fold can carry anything from any event into any row, so no filter on rows could keep a secret. Each set of
 *    readers has its own rows instead, folded from just the events that they may see.
 * 2. Every version of a row is kept under its seq, so history is a filter here too.
 * 3. An erasure changes what the events say, so it counts as a new version: the rows are folded again without them.
 */
import {
  PROJECTION_LIMITS,
  type ProjectionDefinition,
  type ProjectionRow,
  present,
  projectionKeySchema,
  type Rows,
  type StoredEvent,
  type ViewerOptions,
  validate,
} from "@minutebook/core";
import { eventsByType } from "../ledger/tables.js";
import { Lens } from "../runtime/lens.js";
import { type Projection, tablesIn } from "../runtime/projection.js";
import type { StoredView } from "../runtime/rows.js";
import { Series } from "../runtime/series.js";
import type { SpaceRows } from "../runtime/space.js";
import { type Changes, table, type View } from "../runtime/table.js";

/** Whom a projection is folded for. */
export interface Readers {
  /** Everything if absent. */
  audience?: ViewerOptions["audience"];
  /** Other people's questions are for auditors. */
  hidesReceipts: boolean;
}

/** Every key that has had a row. */
const keys = table<[key: string], true>(400);
/** Each change of a key's row: 1 if it was put, 0 if it was deleted. */
const versions = new Series<[key: string]>(401);
const texts = table<[key: string, seq: number], string>(403, { encode: (json) => json, decode: String });
const changedKeys = table<[seq: number], string[]>(404);
const TABLES = tablesIn([keys, versions, texts, changedKeys]);

/** The seq of the space's latest erasure; 0 if it has had none. */
export function lastErasureIn({ view, row }: SpaceRows): number {
  return eventsByType.last(view, ["erasure"], row.head)?.seq ?? 0;
}

export function asProjection(definition: ProjectionDefinition, space: SpaceRows, readers: Readers): Projection {
  return {
    name: definition.name,
    version: JSON.stringify([definition.version, lastErasureIn(space)]),
    tables: TABLES,
    fold({ entry }, changes) {
      if (entry.type === "receipt" && readers.hidesReceipts) return;
      const lens = new Lens(space, { asOf: entry.seq, audience: readers.audience });
      const event = lens.sees(entry) ? lens.event(entry) : undefined;
      if (event) store(changes, entry.seq, changesFor(definition, event, changes));
    },
  };
}

/** By key, each row's new JSON, or undefined for one that is deleted. */
function changesFor(definition: ProjectionDefinition, event: StoredEvent, view: View): Map<string, string | undefined> {
  const { seq } = event;
  const changed = new Map<string, string | undefined>();
  const checked = (key: string): string => validate(projectionKeySchema, key, "A row's key");
  const rows: Rows<unknown> = {
    get(key) {
      const json = changed.has(key) ? changed.get(key) : versionAt(view, checked(key), seq)?.json;
      return json === undefined ? undefined : JSON.parse(json);
    },
    put: (key, row) => void changed.set(checked(key), toJson(row)),
    delete: (key) => void changed.set(checked(key), undefined),
  };
  let result: unknown;
  try {
    result = definition.fold(event, rows);
  } catch (cause) {
    // Whatever it throws is its own fault, though it may look like one of the store's.
    throw new Error(String(cause), { cause });
  }
  if (!(result instanceof Promise)) return changed;
  result.catch(() => {});
  throw new Error('"fold" returned a promise, but must be synchronous');
}

function store(changes: Changes, seq: number, changed: ReadonlyMap<string, string | undefined>): void {
  const news = [...changed].filter(([key, json]) => json !== versionAt(changes, key, seq)?.json);
  for (const [key, json] of news) {
    versions.add(changes, [key], seq, Number(json !== undefined));
    changes.put(keys, [key], true);
    if (json !== undefined) changes.put(texts, [key, seq], json);
  }
  if (news.length > 0)
    changes.put(
      changedKeys,
      [seq],
      news.map(([key]) => key),
    );
}

/** Refuses what JSON would silently turn into something else, such as a Set into {}. */
function toJson(row: unknown): string {
  const json: string | undefined = JSON.stringify(row, function (this: Record<string, unknown>, field: string) {
    const value = this[field];
    const kind = typeof value === "number" && !Number.isFinite(value) ? String(value) : kindOf(value);
    if (/^(?:String|Number|Boolean|Null|Undefined|Array|Object)$/.test(kind)) return value;
    throw new TypeError(`A row must hold only JSON values, and this one holds a ${kind}`);
  });
  if (json === undefined) throw new TypeError("A row must not be undefined. Use rows.delete");
  if (json.length <= PROJECTION_LIMITS.rowChars) return json;
  throw new RangeError(`A row is over the limit of ${PROJECTION_LIMITS.rowChars} characters. Spread it over keys`);
}

const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

function versionAt(view: View, key: string, position: number): { seq: number; json: string } | undefined {
  const last = versions.last(view, [key], position);
  return last?.value ? { seq: last.seq, json: present(view.get(texts, [key, last.seq]), "a row") } : undefined;
}

export function projectionRowAt(view: View, key: string, position: number): ProjectionRow | undefined {
  const found = versionAt(view, key, position);
  return found && { key, seq: found.seq, row: JSON.parse(found.json) };
}

/** In the order of their bytes, every key that has had a row at any position. */
export function* projectionKeys(view: StoredView, prefix = "", after?: string): Generator<string> {
  for (const [key] of view.scanByPrefix(keys, prefix, after)) yield key;
}

export function keysChangedBy(view: View, seq: number): readonly string[] {
  return view.get(changedKeys, [seq]) ?? [];
}
