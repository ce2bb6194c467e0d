import { type Entry, MinutebookError, quote, type ReadOptions, storedIdSchema, validate } from "@minutebook/core";
import { findCited } from "@minutebook/recall";
import { Lens, type SpaceRows, standingFor } from "@minutebook/views";
import type { z } from "zod";
import { asViewer } from "./access/participant.js";
import { rowsFor, type StaleMark } from "./cluster/stale.js";
import type { Place } from "./engine.js";
import { awaitWriter, isWriterBehind } from "./writing/waiting.js";

/**
 * Validates a read's options, catches up, and returns the space as those options see it. While a remote log is out of
 * reach it answers from the views and says so in `mark`, unless the read fails closed.
 */
export async function look<O extends ReadOptions>(
  place: Place,
  schema: z.ZodType<O>,
  input: unknown,
  whenStale: "go on" | "fail closed" = "go on",
): Promise<{ lens: Lens; options: O; rows: SpaceRows; mark: StaleMark }> {
  const options = asViewer(place, validate(schema, input, "Options"));
  if (options.minSeq) await waitFor(place, options.minSeq, options.waitMs);
  const allowStale = options.allowStale ?? (whenStale === "go on" ? undefined : false);
  const { rows, mark } = await rowsFor(place, { asOf: options.asOf, allowStale });
  return { lens: new Lens(rows, options), options, rows, mark };
}

/** `look`, for the status of one item: it fails closed, and takes in every message that was acknowledged before it. */
export async function lookAtStatus<O extends ReadOptions>(
  place: Place,
  schema: z.ZodType<O>,
  input: unknown,
  id: unknown,
): ReturnType<typeof look<O>> {
  const first = await look(place, schema, input, "fail closed");
  const { asOf, allowStale, waitMs } = first.options;
  const item = entryOf(first.lens, id);
  if (asOf !== undefined || !isWriterBehind(place, first.lens, [item])) return first;
  if (allowStale) return { ...first, mark: { stale: true } };
  if (!place.engine.writing && standingFor(first.lens, item.seq) !== "valid") return first;
  const failure = await awaitWriter(place, first.lens, [item], waitMs);
  const second = await look(place, schema, input, "fail closed");
  if (failure && standingFor(second.lens, item.seq) === "valid") throw failure;
  return second;
}

async function waitFor({ engine, space }: Place, seq: number, waitMs = 5000): Promise<void> {
  const deadline = performance.now() + waitMs;
  engine.replica.shard.partitionOf(space);
  while (engine.replica.views.space(space).row.head < seq) {
    if (performance.now() < deadline) {
      await engine.growth.next(space, undefined, deadline - performance.now());
      continue;
    }
    const { head } = (await engine.replica.fresh(space)).row;
    if (head >= seq) return;
    const message = `Space ${quote(space)} is at seq ${head}, and did not reach ${seq} within ${waitMs} ms. Check "minSeq", or try again.`;
    throw new MinutebookError("unavailable", message, { field: "minSeq" });
  }
}

/** By its id or its mark. What is hidden from the viewer gets the same error as what is not there. */
export function entryOf(lens: Lens, id: unknown): Entry {
  const entry = findCited(lens, validate(storedIdSchema, id, "The id"));
  if (entry) return entry;
  const message = `Space ${quote(lens.space)} has no event ${quote(String(id))} as of seq ${lens.position}. Check the id and the space.`;
  throw new MinutebookError("not_found", message);
}
