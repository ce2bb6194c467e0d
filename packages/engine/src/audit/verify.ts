/*
 *   freeze the live views ─► replay the log as far as they go ─► compare rows ─► replay the rest ─► checkpoint, checks
 *
 * 1. It trusts nothing in the views, and writes to neither them nor the log. Others may append meanwhile.
 * 2. An erasure changes the past, so a verification that one cuts across begins again.
 */
import { join } from "node:path";
import {
  type Checkpoint,
  type Fault,
  MinutebookError,
  quote,
  type Verification,
  type VerifyOptions,
  validate,
  verifyOptionsSchema,
} from "@minutebook/core";
import { compareViews, eventsByType, type FrozenViews, Replay } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import type { OpenOptions } from "../options.js";
import type { Replica } from "../replica.js";
import { SCRATCH_FOLDER } from "./caches.js";
import { checkpointFault, conclude, eventAt, faultsOfReplay } from "./findings.js";
import { LogWalk } from "./log-walk.js";
import { keyPathOf, pinnedKey } from "./signing-key.js";

const ATTEMPTS = 3;

export interface Audit {
  replica: Replica;
  data: string;
  /** Every space if absent. */
  space?: string;
  against?: { checkpoint: Checkpoint; pinned: string };
  /** Brings the views up to date, if they can be. */
  prepare?(): Promise<void>;
}

export async function verifySpace(
  handle: SpaceHandle<"eraser" | "replica">,
  input: VerifyOptions,
): Promise<Verification> {
  const { services, space } = handle;
  const { replica, data, options, eraser } = services;
  const against = pinnedCheckpoint(input, space, data, options);
  // Whatever stops the views is for the verification to name.
  const prepare = (): Promise<void> => eraser.finish().catch(() => undefined);
  return runAudit({ replica, data, space, against, prepare });
}

export function pinnedCheckpoint(
  input: VerifyOptions,
  space: string | undefined,
  data: string,
  options: OpenOptions,
): Audit["against"] {
  const { checkpoint, publicKey } = validate(verifyOptionsSchema, input, "Options");
  if (checkpoint && space !== undefined && checkpoint.space !== space) {
    const message = `The checkpoint is of space ${quote(checkpoint.space)}, not ${quote(space)}. Verify that space.`;
    throw new MinutebookError("invalid", message, { field: "checkpoint" });
  }
  return checkpoint && { checkpoint, pinned: pinnedKey(publicKey, keyPathOf(data, options)) };
}

export async function runAudit(audit: Audit): Promise<Verification> {
  const { views } = audit.replica;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    await audit.prepare?.();
    const build = views.build();
    const isUnfinished = views.pendingCleanup()?.refold ?? false;
    const live = views.freeze();
    try {
      const result = await examine(audit, live, isUnfinished);
      if (result && (result.ok || views.build() === build)) return result;
    } catch (error) {
      if (views.build() === build) throw error;
    } finally {
      live.snapshot.release();
    }
  }
  throw new MinutebookError("unavailable", "An erasure or a rebuild is unfinished. Verify again when it is done.");
}

/** Undefined if an erasure left the live views unfit for comparison. */
async function examine(audit: Audit, live: FrozenViews, isUnfinished: boolean): Promise<Verification | undefined> {
  const { replay, walks } = await replayToViews(audit, live);
  try {
    const names = audit.space === undefined ? [...new Set([...live.names(), ...replay.names()])] : [audit.space];
    const { rows, differences } = await compareViews(live, replay, names);
    const erasuresBefore = erasuresIn(replay);
    for (const walk of walks) await walk.toEnd();
    const whole = walks.every(({ isBlocked }) => !isBlocked);
    const walked = walks.flatMap(({ faults }) => [...faults.values()]);
    const isNew = ({ space, seq }: Fault): boolean => !walked.some((each) => each.space === space && each.seq === seq);
    const faults = [...walked, ...(await faultsOfReplay(replay, whole)).filter(isNew)];

    // What follows from a damaged log is no news.
    const damaged = new Set(faults.filter(({ kind }) => kind === "log").map(({ space }) => space));
    const differing = whole ? differences.filter(({ space }) => !damaged.has(space)) : [];
    if (differing.length > 0 && (isUnfinished || erasuresIn(replay) > erasuresBefore)) return undefined;
    for (const { space, seq, what } of differing) {
      const message = `The views differ from a replay of the log in ${what}. Keep a copy, then run "minutebook rebuild".`;
      faults.push({ kind: "views", ...eventAt(replay.space(space), seq), message });
    }
    const { checkpoint, pinned = "" } = audit.against ?? {};
    const departure = checkpoint && checkpointFault(replay, checkpoint, pinned);
    const stoppedShort = !whole || replay.space(checkpoint?.space ?? "").row.halted !== undefined;
    const end = replay.space(checkpoint?.space ?? "").row.head;
    if (
      departure &&
      !((stoppedShort || damaged.has(departure.space)) && (departure.through ?? departure.seq ?? 0) > end)
    )
      faults.push(departure);
    return conclude(replay, faults, { rows, checkpoint });
  } finally {
    await replay.close();
  }
}

/** A log that compacts late, or cannot forget, takes two passes: the first learns what is erased. */
async function replayToViews(
  audit: Audit,
  live: FrozenViews,
  earlier?: Replay,
): Promise<{ replay: Replay; walks: LogWalk[] }> {
  const { replica, data, space } = audit;
  const { log, shard } = replica;
  const partitions = space === undefined ? shard.partitions : [shard.partitionOf(space)];
  const replay = new Replay(join(data, SCRATCH_FOLDER), earlier);
  let isResult = false;
  try {
    const walks = partitions.map((partition) => new LogWalk(log, partition, replay, live, space));
    for (const walk of walks) await walk.toViews();
    if (!earlier && replay.holdsErased()) return await replayToViews(audit, live, replay);
    isResult = true;
    return { replay, walks };
  } finally {
    if (!isResult) await replay.close();
  }
}

function erasuresIn(replay: Replay): number {
  const counts = replay.names().map((name) => {
    const { view, row } = replay.space(name);
    return eventsByType.count(view, ["erasure"], row.head);
  });
  return counts.reduce((sum, count) => sum + count, 0);
}
