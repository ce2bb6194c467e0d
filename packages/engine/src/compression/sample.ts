import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { Memory } from "@minutebook/certify";
import { isReserved, type MessageRow, MinutebookError, quote, tenantPrefix } from "@minutebook/core";
import { Lens } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { lanesSince, memoriesOfLane, memoryOf } from "./memories.js";

const SMALLER_TOKENS = [300, 200, 150, 100];

type Lent = { space: string; turn: number; memory: Memory };

interface Wanted {
  most: number;
  needed: number;
  prefix?: string;
  /** The size of a memory, and those to fall back on. */
  tokens: number;
  smaller?: readonly number[];
}

/** A small space is cut into smaller memories, until it has as many as `needed`. */
export async function draw(
  handle: SpaceHandle<"replica">,
  lens: Lens,
  wanted: Wanted,
): Promise<{ tokens: number; own: Memory[]; lent: Lent[] }> {
  const { most, needed, prefix, tokens, smaller = SMALLER_TOKENS } = wanted;
  const enough = Math.min(most, needed);
  const own = (await sampleOf(lens, tokens, most)).sort((a, b) => (a[0]?.source ?? 0) - (b[0]?.source ?? 0));
  const room = Math.max(0, Math.min(most, Math.ceil(4 * enough)) - own.length);
  const lent = prefix ? await poolOf(handle, prefix, tokens, room) : [];
  if (!smaller[0] || own.length + lent.length >= enough) return { tokens, own, lent };
  return draw(handle, lens, { ...wanted, tokens: smaller[0], smaller: smaller.slice(1) });
}

const lotOf = (key: unknown): number => createHash("sha256").update(String(key)).digest().readUIntBE(0, 6);

/** At most `most` memories, drawn evenly from all history by a hash of where each starts. */
async function sampleOf(lens: Lens, tokens: number, most: number): Promise<Memory[]> {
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
  return trim().map(({ rows }) => memoryOf(lens, rows));
}

/** Public memories of a tenant's other spaces. They take turns, so that no large one fills the sample. */
async function poolOf(handle: SpaceHandle<"replica">, pool: string, tokens: number, most: number): Promise<Lent[]> {
  const prefix = tenantPrefix(pool);
  if (handle.space !== pool && !handle.space.startsWith(prefix)) {
    const message = `Space ${quote(handle.space)} is not under ${quote(prefix)}. Pool it with the spaces of its own tenant.`;
    throw new MinutebookError("invalid", message, { field: "pool" });
  }
  const { views } = handle.services.replica;
  const others = [...views.spaceNames(prefix)].filter((name) => name !== handle.space && !isReserved(name));
  const drawn: Lent[] = [];
  for (const space of others.sort((a, b) => lotOf(a) - lotOf(b))) {
    if (drawn.length >= most * 4) break;
    const rows = views.evenIfHalted(space);
    const memories = rows.row.halted ? [] : await sampleOf(new Lens(rows, { audience: "everyone" }), tokens, most);
    drawn.push(...memories.map((memory, turn) => ({ space, turn, memory })));
  }
  return drawn.sort((a, b) => a.turn - b.turn).slice(0, most);
}
