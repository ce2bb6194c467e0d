import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { isReserved, type MessageRow, MinutebookError, quote, tenantPrefix } from "@minutebook/core";
import { Lens } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { lanesSince, memoriesOfLane } from "./memories.js";

type Memories = MessageRow[][];

const lotOf = (key: unknown): number => createHash("sha256").update(String(key)).digest().readUIntBE(0, 6);

/** At most `most` memories, drawn evenly from all history by a hash of where each starts. */
export async function sampleOf(lens: Lens, tokens: number, most: number): Promise<Memories> {
  let drawn: { lot: number; rows: MessageRow[] }[] = [];
  const trim = (): typeof drawn => drawn.sort((a, b) => a.lot - b.lot).slice(0, most);
  let seen = 0;
  for (const lane of lanesSince(lens, 0)) {
    for (const rows of memoriesOfLane(lens, lane, tokens)) {
      drawn.push({ lot: lotOf(rows[0]?.seq), rows });
      if (drawn.length >= most * 2) drawn = trim();
      if (++seen % 100 === 0) await setImmediate();
    }
  }
  return trim().map(({ rows }) => rows);
}

/** Public memories of a tenant's other spaces, a list for each. They take turns, so that no large one fills the sample. */
export async function poolOf(
  handle: SpaceHandle<"replica">,
  pool: string,
  tokens: number,
  most: number,
): Promise<Memories[]> {
  const prefix = tenantPrefix(pool);
  if (handle.space !== pool && !handle.space.startsWith(prefix)) {
    const message = `Space ${quote(handle.space)} is not under ${quote(prefix)}. Pool it with the spaces of its own tenant.`;
    throw new MinutebookError("invalid", message, { field: "pool" });
  }
  const { views } = handle.services.replica;
  const others = [...views.spaceNames(prefix)].filter((name) => name !== handle.space && !isReserved(name));
  const drawn: { space: number; turn: number; rows: MessageRow[] }[] = [];
  for (const [space, name] of others.sort((a, b) => lotOf(a) - lotOf(b)).entries()) {
    if (drawn.length >= most * 4) break;
    const rows = views.evenIfHalted(name);
    const memories = rows.row.halted ? [] : await sampleOf(new Lens(rows, { audience: "everyone" }), tokens, most);
    drawn.push(...memories.map((each, turn) => ({ space, turn, rows: each })));
  }
  const chosen = drawn.sort((a, b) => a.turn - b.turn).slice(0, most);
  const spaces = [...new Set(chosen.map(({ space }) => space))];
  return spaces.map((space) => chosen.flatMap((each) => (each.space === space ? [each.rows] : [])));
}
