import type { Position } from "@minutebook/core";
import { table } from "../runtime/table.js";

export interface LeaseHolder {
  id: string;
  pid: number;
  /** When it last said that it is at work. */
  atMs: number;
}

// Tables that span all spaces. They say what this node has still to do, so two nodes may differ in them.

/** The digest of every erased body. Carried into the next generation, whose fold then never takes them in. */
export const erasedBodies = table<[digest: string], true>(160);
/** Bodies that this node has seen in the log, and that the log must be told to forget. */
export const bodiesToForget = table<[digest: string], true>(161);
/** Spaces with an unfinished erasure. `refold` is set if rows were made from a body that is now erased. */
export const pendingCleanups = table<[space: string], { refold: boolean }>(162);
/** Rises with each cleanup, so that finishing the old ones never clears a new one. */
export const cleanupCount = table<[], number>(163);
/** The bodies of each rejected commit. No event holds them, so no erasure can name them. */
export const rejectedBodies = table<
  [space: string, partition: number, offset: number],
  { id: string; digest: string }[]
>(164);
/** Who is doing the cleanup, so that the other processes of a folder do not each make the same copies. */
export const leaseHolder = table<[], LeaseHolder>(223);

// Tables of one space.

/** Events that came without a body, and that no erasure has named yet. */
export const missingBodies = table<[seq: number], Position>(165);
export const missingCount = table<[], number>(166);
