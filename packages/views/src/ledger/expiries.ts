import { type Entry, EXPIRY_PREFIX, type Header } from "@minutebook/core";
import type { StoredView } from "../runtime/rows.js";
import type { SpaceView } from "../runtime/space.js";
import { type Changes, table } from "../runtime/table.js";
import { headerAt, seqOf } from "./read.js";

/** The verdicts of a space whose expiry is not yet in the log, soonest first. */
const expiries = table<[dueMs: number, seq: number], string>(192);
/** The same for all spaces together. */
export const allExpiries = table<[dueMs: number, space: number, seq: number], { space: string }>(6);

export function noteExpiry({ seq }: Entry, header: Header, space: number, changes: Changes, shared: Changes): void {
  if (header.type === "verdict" && header.expiresAt !== undefined) {
    changes.put(expiries, [dueMs(header.expiresAt), seq], header.id);
    shared.put(allExpiries, [dueMs(header.expiresAt), space, seq], { space: header.space });
  } else if (header.id.startsWith(EXPIRY_PREFIX)) {
    const expired = seqOf(changes, header.id.slice(EXPIRY_PREFIX.length));
    const verdict = headerAt(changes, expired);
    if (verdict.type !== "verdict" || verdict.expiresAt === undefined) return;
    changes.remove(expiries, [dueMs(verdict.expiresAt), expired]);
    shared.remove(allExpiries, [dueMs(verdict.expiresAt), space, expired]);
  }
}

/** The ids of the verdicts whose `expiresAt` has passed and whose expiry is not yet in the log. */
export function* overdueIn({ view }: SpaceView, nowMs: number): Generator<string> {
  for (const [[due], id] of view.scan(expiries)) {
    if (due > nowMs) return;
    yield id;
  }
}

/** The spaces that have any such verdict. */
export function overdueSpaces(shared: StoredView, nowMs: number): Set<string> {
  const names = new Set<string>();
  for (const [[due], { space }] of shared.scan(allExpiries)) {
    if (due > nowMs) break;
    names.add(space);
  }
  return names;
}

function dueMs(expiresAt: string): number {
  return Math.max(0, Date.parse(expiresAt));
}
