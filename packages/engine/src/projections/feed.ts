/*
 * The feed of a user's projection.
 *
 * 1. An erasure folds the rows again, and the store keeps no trace of the old ones, not even their keys. So a feed
 *    remembers the keys that its subscriber holds. It then erases each of them, and sends the new rows.
 * 2. A cursor names its *edition*: the projection's version and the last erasure. One of another edition is refused,
 *    since nobody knows any longer what its holder must drop.
 */

import { setImmediate as nextTurn } from "node:timers/promises";
import { bodyDigest, type FeedQuery, MinutebookError, quote, sightOf, tryJson } from "@minutebook/core";
import {
  type InstanceRows,
  keysChangedBy,
  Lens,
  lastErasureIn,
  projectionKeys,
  projectionRowAt,
} from "@minutebook/views";
import { z } from "zod";
import type { ChangeLine } from "../feed/pages.js";
import { badCursor } from "../feed/track.js";
import type { SpaceHandle } from "../handle.js";
import { instanceFor, throwIfHalted } from "./read.js";

const PAGE = { steps: 1000, chars: 128_000 };
/** A subscriber who holds more rows than this must start again after an erasure. */
const MOST_KEYS = 100_000;

const cursorSchema = z.strictObject({
  edition: z.string(),
  /** All the changes of this seq are done with, and `changes` of the next. */
  seq: z.int().min(0),
  changes: z.int().min(0).optional(),
  /** In a snapshot at `seq`, past this key. The snapshot that follows an erasure has no `snapshot_end`. */
  snapshot: z.strictObject({ marksEnd: z.boolean(), after: z.string().optional() }).optional(),
});

type Cursor = z.infer<typeof cursorSchema>;

interface Step {
  at: Cursor;
  change?: { op: ChangeLine["op"]; seq: number; id?: string; row?: unknown };
}

export async function* projectionFeed(
  handle: SpaceHandle<"projections" | "growth">,
  query: FeedQuery,
  signal: AbortSignal,
): AsyncGenerator<readonly ChangeLine[]> {
  const { services, space } = handle;
  /** Gives `use` the rows once they hold all of the space, or have halted. */
  const withRows = async <T>(
    use: (rows: InstanceRows, edition: string, check: (seq: number) => void) => T,
  ): Promise<T> => {
    const lens = new Lens(await handle.fresh(), sightOf(query));
    const instance = instanceFor(handle, query.view, lens);
    return services.projections.through(instance, lens.position, (rows) => {
      // The rows may be ahead of the lens, by events that these readers would need other rows for.
      const progress = { ...rows.progress, seq: Math.min(rows.progress.seq, lens.position) };
      const edition = bodyDigest(`${query.view} ${progress.version}`).slice(0, 12);
      return use({ ...rows, progress }, edition, (seq) => throwIfHalted(instance, rows, Math.min(seq, lens.position)));
    });
  };
  const first = await handle.fresh();
  let held: Set<string> | undefined;
  let at = await withRows((rows, edition) => {
    const start = startOf(query, edition, first.row.head, lastErasureIn(first));
    held = heldAt(rows, start);
    return start;
  });
  yield [];
  let end = query.follow === false ? first.row.head : Infinity;
  while (!signal.aborted && !services.stopping.aborted) {
    const lines: ChangeLine[] = [];
    const isFull = await withRows((rows, edition, check) => {
      if (edition !== at.edition) end = Math.max(end, rows.progress.seq);
      else check(at.snapshot ? at.seq : Math.min(at.seq + 1, end));
      let [steps, chars] = [0, 0];
      for (const step of edition === at.edition ? walk(rows, at, end) : renewal(rows, at, edition, held)) {
        at = step.at;
        if (step.change) {
          const { op, id = "" } = step.change;
          if (op === "upsert") held?.add(id);
          else if (op !== "snapshot_end") held?.delete(id);
          const cursor = Buffer.from(JSON.stringify(at)).toString("base64url");
          const json = JSON.stringify({ cursor, space, view: query.view, ...step.change });
          lines.push({ cursor, op, json });
          chars += json.length;
        }
        if (++steps >= PAGE.steps || chars >= PAGE.chars) break;
      }
      return steps > 0;
    });
    if (held && held.size > MOST_KEYS) held = undefined;
    if (lines.length > 0) yield lines;
    if (isFull) await nextTurn();
    else if (end < Infinity) return;
    else if (handle.current().row.head <= at.seq) await services.growth.next(space, signal);
  }
}

function startOf({ after }: FeedQuery, edition: string, head: number, lastErasure: number): Cursor {
  if (after === undefined) return { edition, seq: head, snapshot: { marksEnd: true } };
  const isSeq = /^\d{1,15}$/.test(String(after));
  const start = isSeq ? { edition, seq: Number(after) } : parseCursor(String(after));
  if (!start) throw badCursor(after, "is not a cursor of a projection");
  if (start.seq > head) throw badCursor(after, `is past the end of the space, at seq ${head}`);
  if (start.edition !== edition || (isSeq && start.seq > 0 && start.seq < lastErasure)) throw outdated(after);
  return start;
}

function parseCursor(text: string): Cursor | undefined {
  return cursorSchema.safeParse(tryJson(Buffer.from(text, "base64url").toString())).data;
}

/** The keys that a subscriber may hold at a cursor. Undefined if there are too many. */
function heldAt({ view, progress }: InstanceRows, { seq, changes = 0, snapshot }: Cursor): Set<string> | undefined {
  const held = new Set(seq < progress.seq ? keysChangedBy(view, seq + 1).slice(0, changes) : []);
  if (seq === 0 || (snapshot && snapshot.after === undefined)) return held;
  let looked = 0;
  for (const key of projectionKeys(view)) {
    if (++looked > MOST_KEYS) return undefined;
    if (projectionRowAt(view, key, seq)) held.add(key);
  }
  return held;
}

function* walk({ view, progress }: InstanceRows, from: Cursor, end: number): Generator<Step> {
  const { edition, snapshot } = from;
  if (snapshot) {
    let { after } = snapshot;
    for (const id of projectionKeys(view, "", after)) {
      const found = projectionRowAt(view, id, from.seq);
      after = id;
      const change = found && { op: "upsert" as const, seq: found.seq, id, row: found.row };
      yield { at: { ...from, snapshot: { ...snapshot, after } }, change };
    }
    yield {
      at: { edition, seq: from.seq },
      change: snapshot.marksEnd ? { op: "snapshot_end", seq: from.seq } : undefined,
    };
  }
  for (let seq = from.seq + 1, done = from.changes ?? 0; seq <= Math.min(end, progress.seq); seq++, done = 0) {
    for (const id of keysChangedBy(view, seq).slice(done)) {
      const found = projectionRowAt(view, id, seq);
      const change = { op: found ? ("upsert" as const) : ("delete" as const), seq, id, row: found?.row };
      yield { at: { edition, seq: seq - 1, changes: ++done }, change };
    }
    yield { at: { edition, seq } };
  }
}

/** Takes a subscriber from the rows of an earlier edition to the start of a snapshot of this one. */
function* renewal(
  { progress: { seq } }: InstanceRows,
  at: Cursor,
  edition: string,
  held?: Set<string>,
): Generator<Step> {
  if (!held) throw outdated("this feed's place");
  for (const id of held) yield { at, change: { op: "erase", seq, id } };
  yield { at: { edition, seq, snapshot: { marksEnd: at.snapshot?.marksEnd ?? false } } };
}

function outdated(after: string | number): MinutebookError {
  const fault = `The rows have been folded again since ${quote(String(after))}, after an erasure or for another version`;
  return new MinutebookError("conflict", `${fault}. Drop your copy of them, and start from a snapshot.`, {
    field: "after",
  });
}
