import { hasCode, type ReadOptions } from "@minutebook/core";
import { firstMissing, type SpaceRows, type SpaceView, suppose } from "@minutebook/views";
import type { SpaceHandle, StaleMark } from "../handle.js";
import { unlessLate } from "./contact.js";

type Handle = SpaceHandle<"replica" | "expiry" | "eraser">;

type Options = Pick<ReadOptions, "asOf" | "allowStale">;

/** The rows that a read works on: caught up, or marked as possibly stale. Nothing in them has expired. */
export async function rowsFor(handle: Handle, options: Options): Promise<{ rows: SpaceRows; mark: StaleMark }> {
  const { services, space } = handle;
  const { replica, expiry } = services;
  const partition = replica.shard.partitionOf(space);
  if (!(options.allowStale ?? replica.log.remote)) return { rows: await caughtUp(handle, options), mark: {} };
  try {
    const rows = await replica.unlessLost(partition, caughtUp(handle, options, true));
    if (rows) return { rows, mark: {} };
  } catch (error) {
    if (!(hasCode(error, "unavailable") || hasCode(error, "unknown_outcome")) || !replica.isWhole(partition))
      throw error;
  }
  const rows = replica.views.space(space);
  // Only the log can tell whether a missing body was erased.
  if (firstMissing(rows) || !replica.isWhole(partition)) return { rows: await caughtUp(handle, options), mark: {} };
  handle.onStale?.();
  const owed = options.asOf === undefined ? expiry.owed(space) : [];
  return { rows: owed.length > 0 ? suppose(rows, owed) : rows, mark: { stale: true } };
}

export async function latestRows(handle: Handle): Promise<{ rows: SpaceView; mark: StaleMark }> {
  const { replica } = handle.services;
  const rows = await replica.unlessLost(replica.shard.partitionOf(handle.space), replica.fresh(handle.space));
  if (rows) return { rows, mark: {} };
  handle.onStale?.();
  return { rows: replica.views.space(handle.space), mark: { stale: true } };
}

async function caughtUp(handle: Handle, options: Options): Promise<SpaceRows>;
async function caughtUp(handle: Handle, options: Options, hurry: true): Promise<SpaceRows | undefined>;
async function caughtUp(handle: Handle, { asOf }: Options, hurry = false): Promise<SpaceRows | undefined> {
  const { services, space } = handle;
  const { replica, expiry, eraser } = services;
  let rows = await expiry.fresh(space);
  // Names and term statistics hold traces of an erased body until its erasure is finished.
  if (eraser.isOwed(space)) rows = await eraser.attend().then(() => replica.fresh(space));
  if (asOf !== undefined || expiry.owed(space, 1).length === 0) return rows;
  const flushed = expiry.flush(space).then(() => replica.views.space(space));
  // A log that is short of replicas can be read but not written.
  return hurry && replica.log.remote ? unlessLate(flushed) : flushed;
}
