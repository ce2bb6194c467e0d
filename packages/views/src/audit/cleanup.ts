import type { Position } from "@minutebook/core";
import type { StoreFile } from "@minutebook/store";
import { entryById, headerAt } from "../ledger/read.js";
import { spaces } from "../ledger/tables.js";
import { Overlay, StoredView } from "../runtime/rows.js";
import type { SpaceView } from "../runtime/space.js";
import {
  bodiesToForget,
  cleanupCount,
  erasedBodies,
  missingBodies,
  missingCount,
  pendingCleanups,
  rejectedBodies,
} from "./cleanup-tables.js";

/** What erasures have left this node to do. */
export interface Cleanup {
  /** The generation of the views and their count of cleanups, when it was read. */
  build: string;
  count: number;
  spaces: string[];
  /** Whether the views must be folded anew. */
  refold: boolean;
}

export function cleanupIn(shared: StoredView, buildOf: () => string): Cleanup | undefined {
  const count = shared.get(cleanupCount, []);
  const pending = count === undefined ? [] : [...shared.scan(pendingCleanups)];
  if (count === undefined || pending.length === 0) return undefined;
  return {
    build: buildOf(),
    count,
    spaces: pending.map(([[name]]) => name),
    refold: pending.some(([, { refold }]) => refold),
  };
}

/** All that a cleanup must remove, as it stood at one moment. */
export interface CleanupPlan extends Cleanup {
  /** The bodies that the log must forget. */
  digests: Set<string>;
  /** Every body that was erased by then. */
  erased: string[];
}

export function planCleanup(shared: StoredView, cleanup: Cleanup): CleanupPlan {
  return { ...cleanup, digests: digestsToForget(shared, cleanup), erased: erasedIn(shared) };
}

export function erasedIn(shared: StoredView): string[] {
  return Array.from(shared.scan(erasedBodies), ([[digest]]) => digest);
}

/** The bodies that the log must forget: the erased ones, and those of the rejected commits of the same spaces. */
function digestsToForget(shared: StoredView, cleanup: Cleanup): Set<string> {
  const digests = new Set(Array.from(shared.scan(bodiesToForget), ([[digest]]) => digest));
  const pending = new Set(cleanup.spaces);
  for (const [[name], bodies] of shared.scan(rejectedBodies)) {
    if (!pending.has(name)) continue;
    const number = shared.get(spaces, [name])?.number ?? 0;
    const view = new StoredView(shared.file, number);
    for (const { id, digest } of bodies) {
      // A commit that was sent twice is rejected once, and shares its bodies with the copy that was taken.
      const entry = entryById(view, id);
      if (!entry || entry.erasedAt !== undefined || headerAt(view, entry.seq).digest !== digest) digests.add(digest);
    }
  }
  return digests;
}

/** Only inside a write transaction. */
export function finishCleanup(file: StoreFile, cleanup: Cleanup): void {
  const shared = new StoredView(file, 0);
  const changes = new Overlay(shared);
  const pending = new Set(cleanup.spaces);
  for (const name of pending) changes.remove(pendingCleanups, [name]);
  for (const [key] of shared.scan(bodiesToForget)) changes.remove(bodiesToForget, key);
  for (const [key] of shared.scan(rejectedBodies)) if (pending.has(key[0])) changes.remove(rejectedBodies, key);
  changes.writeTo(shared);
}

/**
 * A log that compacts late, or cannot forget, still holds the bodies: the next fold must know them in advance. Any
 * erasure that is not among these is news to that fold, and leaves it a cleanup of its own.
 */
export function carryErased(erased: readonly string[], next: StoreFile): void {
  const target = new StoredView(next, 0);
  const changes = new Overlay(target);
  for (const digest of erased) changes.put(erasedBodies, [digest], true);
  next.write(() => changes.writeTo(target));
}

/** The first event whose body is gone although no erasure so far names it. */
export function firstMissing({ view }: SpaceView): (Position & { seq: number }) | undefined {
  if (view.get(missingCount, []) === undefined) return undefined;
  const [first] = view.scan(missingBodies);
  return first && { seq: first[0][0], ...first[1] };
}
