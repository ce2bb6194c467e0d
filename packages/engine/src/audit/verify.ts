/*
 *   freeze the live views ─► replay the log as far as they go ─► compare rows ─► replay the rest ─► checkpoint, checks
 *
 * 1. It trusts nothing in the views, and writes to neither them nor the log. Others may append meanwhile.
 * 2. An erasure changes the past, so a verification that one cuts across begins again.
 * 3. A space that fails is not signed until it passes.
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
import { compareViews, FrozenViews, pendingCleanup, replayOf, SCRATCH_FOLDER } from "@minutebook/views";
import type { BookServices, SpaceHandle } from "../handle.js";
import { noteVerification } from "./failures.js";
import { checkpointFault, conclude, eventAt, faultsOfReplay } from "./findings.js";
import { LogWalk } from "./log-walk.js";
import { keyPathOf, pinnedKey } from "./signing.js";

const ATTEMPTS = 3;

interface Audit extends Pick<BookServices<"replica">, "replica" | "data" | "options"> {
  /** Every space if absent. */
  space?: string;
  /** Brings the views up to date, if they can be. Whatever stops them is for the verification to name. */
  prepare(): Promise<unknown>;
}

type Against = { checkpoint: Checkpoint; pinned: string } | undefined;

export function verifySpace(
  { services, space }: SpaceHandle<"eraser" | "replica">,
  input: VerifyOptions,
): Promise<Verification> {
  const { replica, data, options, eraser } = services;
  return runAudit({ replica, data, options, space, prepare: () => eraser.finish().catch(() => undefined) }, input);
}

export async function runAudit(audit: Audit, input: VerifyOptions): Promise<Verification> {
  const { replica, data, options, space } = audit;
  const { checkpoint, publicKey } = validate(verifyOptionsSchema, input, "Options");
  if (checkpoint && space !== undefined && checkpoint.space !== space) {
    const message = `The checkpoint is of space ${quote(checkpoint.space)}, not ${quote(space)}. Verify that space.`;
    throw new MinutebookError("invalid", message, { field: "checkpoint" });
  }
  const against = checkpoint && { checkpoint, pinned: pinnedKey(publicKey, keyPathOf(data, options)) };
  const { views } = replica;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    await audit.prepare();
    const build = views.build();
    const isUnfinished = pendingCleanup(views)?.refold ?? false;
    const live = new FrozenViews(views);
    try {
      const result = await examine(audit, against, live, isUnfinished);
      if (!result || (!result.ok && views.build() !== build)) continue;
      noteVerification(data, space, result, checkpoint);
      return result;
    } catch (error) {
      if (views.build() === build) throw error;
    } finally {
      live.snapshot.release();
    }
  }
  throw new MinutebookError("unavailable", "An erasure or a rebuild is unfinished. Verify again when it is done.");
}

/** Undefined if an erasure left the live views unfit for comparison. */
async function examine(
  audit: Audit,
  against: Against,
  live: FrozenViews,
  isUnfinished: boolean,
): Promise<Verification | undefined> {
  const { log, shard } = audit.replica;
  const partitions = audit.space === undefined ? shard.partitions : [shard.partitionOf(audit.space)];
  const { replay, fed: walk } = await replayOf(join(audit.data, SCRATCH_FOLDER), async (replay) => {
    const walk = new LogWalk(log, replay, live, audit.space);
    for (const partition of partitions) await walk.to({ partition, offset: live.offset(partition) });
    return walk;
  });
  try {
    const names = audit.space === undefined ? [...new Set([...live.names(), ...replay.names()])] : [audit.space];
    for (const name of names) walk.noteLost(name);
    const { rows, differences } = await compareViews(live, replay, names);
    const cleanups = replay.cleanups();
    for (const partition of partitions) await walk.to({ partition, offset: await log.end(partition) });
    const whole = walk.blocked.size === 0;
    const isNew = ({ space, seq }: Fault): boolean => walk.faults.get(space)?.seq !== seq;
    const faults = [...walk.faults.values(), ...(await faultsOfReplay(replay, whole)).filter(isNew)];

    // What follows from a damaged log is no news.
    const damaged = new Set(faults.filter(({ kind }) => kind === "log").map(({ space }) => space));
    const isDamaged = (space?: string): boolean => !whole || damaged.has(space);
    const differing = differences.filter(({ space }) => !isDamaged(space));
    if (differing.length > 0 && (isUnfinished || replay.cleanups() > cleanups)) return undefined;
    for (const { space, seq, what } of differing) {
      const message = `The views differ from a replay of the log in ${what}. Keep a copy, then run "minutebook rebuild".`;
      faults.push({ kind: "views", ...eventAt(replay.space(space), seq), message });
    }
    const departure = against && checkpointFault(replay, against.checkpoint, against.pinned);
    const isBeyond = ({ space = "", seq = 0, through = seq }: Fault): boolean => through > replay.space(space).row.head;
    if (departure && !(isDamaged(departure.space) && isBeyond(departure))) faults.push(departure);
    return conclude(replay, faults, { rows, checkpoint: against?.checkpoint });
  } finally {
    await replay.close();
  }
}
