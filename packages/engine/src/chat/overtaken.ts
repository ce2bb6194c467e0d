// A chat model may take minutes, and an erasure does not wait for it.
import { hasCode, messageOf } from "@minutebook/core";
import { lastErasureIn } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";

/** Returns a test of whether something of the space has been erased since this call. */
export function erasureWatch(handle: SpaceHandle): () => boolean {
  const last = lastErasureIn(handle.current());
  return () => lastErasureIn(handle.current()) !== last;
}

/** Whether a read must begin again: it held erased words, or files that were replaced over a minute ago. */
export function isOvertaken(error: unknown): boolean {
  return hasCode(error, "conflict") || messageOf(error).includes("closed database");
}
