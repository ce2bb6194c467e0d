/*
 * The feed of a user's projection.
 *
 * 1. An erasure folds the rows again, and the store keeps no trace of the old ones, not even their keys. So a feed
 *    remembers the keys that its subscriber holds. It then erases each of them, and sends a new snapshot.
 * 2. A cursor names its *edition*: the projection's version, and the last erasure in each space. One of another edition
 *    is refused, since nobody knows any longer what its holder must drop.
 */
import { bodyDigest, type FeedQuery, MinutebookError, quote, type Role, viewerOptionsOf } from "@minutebook/core";
import {
  type Bookmark,
  keysChangedBy,
  Lens,
  lastErasureIn,
  projectionKeys,
  projectionRowAt,
  type SpaceView,
  type StoredView,
} from "@minutebook/views";
import { type FeedPages, followTrack, lineOf } from "../feed/pages.js";
import { type Source, SourceBehind, type Track } from "../feed/track.js";
import type { BookServices } from "../handle.js";
import { instanceFor, throwIfHalted } from "./read.js";

type Services = BookServices<"replica" | "growth" | "projections">;
/** Each key with its space, as JSON. */
type Held = Set<string>;

/** A subscriber who holds more rows than this must start again after an erasure. */
const MOST_KEYS = 100_000;
const ERASED_A_PAGE = 1000;
const EDITION = /^rows[\w-]{12}(?=\.)/;

export async function* projectionFeed<P>(
  services: Services,
  role: Role,
  query: FeedQuery,
  trackOf: (source: Source) => Track<P>,
  signal: AbortSignal,
): FeedPages {
  const { views } = services.replica;
  const source = sourceOf(services, role, query);
  const track = trackOf(source);
  const edition = editionOf(services, query.view, track);
  const isOutdated = (): boolean => edition() !== source.label;
  await track.catchUp();
  source.label = edition();
  let held: Held | undefined = new Set();
  const from = String(query.after ?? 0);
  if (from !== "0") {
    if ((EDITION.exec(from)?.[0] ?? source.label) !== source.label) throw outdated(from);
    held = await heldAt(services, role, query, track);
    if (isOutdated()) throw outdated(from);
  }
  for (let { after } = query; ; after = undefined) {
    for await (const page of followTrack(services, track, { ...query, after }, signal, isOutdated)) {
      for (const { op, space, id } of page) {
        if (op === "upsert") held?.add(JSON.stringify([space, id]));
        else held?.delete(JSON.stringify([space, id]));
      }
      if (held && held.size > MOST_KEYS) held = undefined;
      yield page;
    }
    if (signal.aborted || services.stopping.aborted || !isOutdated()) return;
    if (!held) throw outdated("this feed's place");
    // It is of the old edition, so whoever resumes from it is told to start again.
    const cursor = track.cursorOf(track.end());
    for (const keys = [...held]; keys.length > 0; ) {
      yield keys.splice(0, ERASED_A_PAGE).map((key) => {
        const [space, id] = JSON.parse(key) as [string, string];
        return lineOf(cursor, space, query.view, { op: "erase", seq: views.evenIfHalted(space).row.head, id });
      });
    }
    [held, source.label] = [new Set(), edition()];
  }
}

function sourceOf(services: Services, role: Role, query: FeedQuery): Source {
  const { projections } = services;
  /** A page looks its space up once, and so do these rows. */
  let last: { space: SpaceView; view: StoredView; seq: number } | undefined;
  const rowsThrough = (space: SpaceView, seq: number): StoredView => {
    if (last?.space === space && last.seq >= seq) return last.view;
    const instance = instanceFor(
      { services, space: space.name, role },
      query.view,
      new Lens(space, viewerOptionsOf(query)),
    );
    const rows = projections.find(instance);
    if (!rows || rows.progress.seq < seq)
      throw new SourceBehind(() => projections.through(instance, seq, (now) => throwIfHalted(instance, now, seq)));
    last = { space, view: rows.view, seq: rows.progress.seq };
    return rows.view;
  };
  return {
    label: "",
    *snapshotAt(space, position, after) {
      if (position === 0 || space.row.halted) return;
      const view = rowsThrough(space, position);
      for (const id of projectionKeys(view, "", typeof after === "string" ? after : undefined)) {
        const found = projectionRowAt(view, id, position);
        yield { item: id, delta: found && { op: "upsert", seq: found.seq, id, row: found.row } };
      }
    },
    *changesAt(space, seq, after) {
      if (space.row.halted) return;
      const view = rowsThrough(space, seq);
      for (const [at, id] of keysChangedBy(view, seq).slice(after).entries()) {
        const found = projectionRowAt(view, id, seq);
        yield { item: after + at + 1, delta: { op: found ? "upsert" : "delete", seq, id, row: found?.row } };
      }
    },
  };
}

/** Returns a function that gives the edition. A halted space has no rows, so to halt or go on changes it too. */
function editionOf<P>({ replica, projections }: Services, name: string, track: Track<P>): () => string {
  const version = projections.definitions.find((each) => each.name === name)?.version;
  const changed = new Map<string, number | "halted">();
  let [since, edition] = [undefined as Bookmark | undefined, ""];
  return () => {
    const { names, bookmark } = track.grownSince(since);
    since = bookmark;
    for (const space of names.map((each) => replica.views.evenIfHalted(each))) {
      const state = space.row.halted ? "halted" : lastErasureIn(space);
      if (state === (changed.get(space.name) ?? 0)) continue;
      if (state === 0) changed.delete(space.name);
      else changed.set(space.name, state);
      edition = "";
    }
    edition ||= `rows${bodyDigest(JSON.stringify([name, version, [...changed].sort()])).slice(0, 12)}`;
    return edition;
  };
}

/** Every key that a subscriber who resumes may hold. Undefined if there are too many. */
async function heldAt<P>(services: Services, role: Role, query: FeedQuery, track: Track<P>): Promise<Held | undefined> {
  const held: Held = new Set();
  for (const space of track.grownSince().names) {
    const rows = services.replica.views.evenIfHalted(space);
    if (rows.row.halted || rows.row.head === 0) continue;
    // A bare seq names no edition.
    if (track.space && Number(query.after) < lastErasureIn(rows)) throw outdated(String(query.after));
    const instance = instanceFor({ services, space, role }, query.view, new Lens(rows, viewerOptionsOf(query)));
    await services.projections.through(instance, rows.row.head, ({ view }) => {
      for (const key of projectionKeys(view)) if (held.add(JSON.stringify([space, key])).size > MOST_KEYS) return;
    });
    if (held.size > MOST_KEYS) return undefined;
  }
  return held;
}

function outdated(after: string): MinutebookError {
  const fault = `The rows have been folded again since ${quote(after)}, after an erasure or for another version`;
  return new MinutebookError("conflict", `${fault}. Drop your copy of them, and start from a snapshot.`, {
    field: "after",
  });
}
