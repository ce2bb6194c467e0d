import { eventsByType, type Lens } from "@minutebook/views";
import type { Unsound } from "./unsound.js";

/** Works out again what some events claim. It is given one space as the log alone makes it, at its head. */
export type EventCheck = (lens: Lens) => Iterable<Unsound> | AsyncIterable<Unsound>;

/** What `verify` asks of every space beyond its integrity, in a store and in a bundle. */
export const CHECKS: readonly EventCheck[] = [compression];

async function* compression(lens: Lens): AsyncGenerator<Unsound> {
  if (eventsByType.count(lens.view, ["certificate"], lens.position) === 0) return;
  yield* (await import("../compression/audit.js")).auditCompression(lens);
}
