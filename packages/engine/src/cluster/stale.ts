import { hasCode, type ReadOptions } from "@minutebook/core";
import { firstMissing, type SpaceRows, type SpaceView, suppose } from "@minutebook/views";
import type { Place } from "../engine.js";
import { unlessLate } from "./contact.js";

/** To be spread into a result. */
export type StaleMark = { stale?: true };

type Options = Pick<ReadOptions, "asOf" | "allowStale">;

/** The rows that a read works on: caught up, or marked as possibly stale. Nothing in them has expired. */
export async function rowsFor(place: Place, options: Options): Promise<{ rows: SpaceRows; mark: StaleMark }> {
  const { engine, space } = place;
  const { replica, expiry } = engine;
  const partition = replica.shard.partitionOf(space);
  if (!(options.allowStale ?? replica.log.remote)) return { rows: await caughtUp(place, options), mark: {} };
  try {
    const rows = await replica.unlessLost(partition, caughtUp(place, options, true));
    if (rows) return { rows, mark: {} };
  } catch (error) {
    if (!(hasCode(error, "unavailable") || hasCode(error, "unknown_outcome")) || !replica.isWhole(partition))
      throw error;
  }
  const rows = replica.views.space(space);
  // Only the log can tell whether a missing body was erased.
  if (firstMissing(rows) || !replica.isWhole(partition)) return { rows: await caughtUp(place, options), mark: {} };
  place.onStale?.();
  const owed = options.asOf === undefined ? expiry.owed(space) : [];
  return { rows: owed.length > 0 ? suppose(rows, owed) : rows, mark: { stale: true } };
}

/** For reads of where a space stands, which append nothing. */
export async function latestRows(place: Place): Promise<{ rows: SpaceView; mark: StaleMark }> {
  const { replica } = place.engine;
  const rows = await replica.unlessLost(replica.shard.partitionOf(place.space), replica.fresh(place.space));
  if (rows) return { rows, mark: {} };
  place.onStale?.();
  return { rows: replica.views.space(place.space), mark: { stale: true } };
}

async function caughtUp(place: Place, options: Options): Promise<SpaceRows>;
async function caughtUp(place: Place, options: Options, hurry: true): Promise<SpaceRows | undefined>;
async function caughtUp({ engine, space }: Place, { asOf }: Options, hurry = false): Promise<SpaceRows | undefined> {
  const { replica, expiry, eraser } = engine;
  let rows = await expiry.fresh(space);
  // Names and term statistics hold traces of an erased body until its erasure is finished.
  if (eraser.isOwed(space)) rows = await eraser.attend().then(() => replica.fresh(space));
  if (asOf !== undefined || expiry.owed(space, 1).length === 0) return rows;
  const flushed = expiry.flush(space).then(() => replica.views.space(space));
  // A log that is short of replicas can be read but not written.
  return hurry && replica.log.remote ? unlessLate(flushed) : flushed;
}
