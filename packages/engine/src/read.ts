import { type Entry, MinutebookError, quote, type ReadOptions, storedIdSchema, validate } from "@minutebook/core";
import { findCited } from "@minutebook/recall";
import { Lens, standingFor } from "@minutebook/views";
import type { z } from "zod";
import { asViewer } from "./access/participant.js";
import { rowsFor } from "./cluster/stale.js";
import type { Read, SpaceHandle } from "./handle.js";
import { awaitWriter, isWriterBehind } from "./writing/waiting.js";

type Handle = SpaceHandle<"replica" | "expiry" | "eraser" | "writing" | "growth">;

export async function read<O extends ReadOptions>(
  handle: Handle,
  schema: z.ZodType<O>,
  input: unknown,
  whenStale?: "fail closed",
): Promise<Read<O>> {
  const options = asViewer(handle, validate(schema, input, "Options"));
  if (options.minSeq) await waitFor(handle, options.minSeq, options.waitMs);
  const allowStale = options.allowStale ?? (whenStale ? false : undefined);
  const { rows, mark } = await rowsFor(handle, { asOf: options.asOf, allowStale });
  return { lens: new Lens(rows, options), options, rows, mark };
}

export async function readStatus<O extends ReadOptions>(
  handle: Handle,
  schema: z.ZodType<O>,
  input: unknown,
  id: unknown,
): Promise<Read<O>> {
  const first = await read(handle, schema, input, "fail closed");
  const { asOf, allowStale, waitMs } = first.options;
  const item = entryOf(first.lens, id);
  if (asOf !== undefined || !isWriterBehind(handle, first.lens, [item])) return first;
  if (allowStale) return { ...first, mark: { stale: true } };
  if (!handle.services.writing && standingFor(first.lens, item.seq) !== "valid") return first;
  const failure = await awaitWriter(handle, first.lens, [item], waitMs);
  const second = await read(handle, schema, input, "fail closed");
  if (failure && standingFor(second.lens, item.seq) === "valid") throw failure;
  return second;
}

async function waitFor(handle: Handle, seq: number, waitMs = 5000): Promise<void> {
  const { services, space } = handle;
  const deadline = performance.now() + waitMs;
  services.replica.shard.partitionOf(space);
  while (handle.current().row.head < seq) {
    if (performance.now() < deadline) {
      await services.growth.next(space, undefined, deadline - performance.now());
      continue;
    }
    const { head } = (await handle.fresh()).row;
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
