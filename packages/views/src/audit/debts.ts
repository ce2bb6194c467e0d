import type { Position } from "@minutebook/core";
import type { StoreFile } from "@minutebook/store";
import { entryById, headerAt } from "../ledger/read.js";
import { spaces } from "../ledger/tables.js";
import { Overlay, StoredView } from "../runtime/rows.js";
import type { SpaceView } from "../runtime/views.js";
import { bodiesToForget, debtCount, debts, erasedBodies, missingBodies, missingCount, strays } from "./tables.js";

/** What erasures have left this node to do. */
export interface Debt {
  /** The generation of the views and their count of debts, when it was read. */
  build: string;
  count: number;
  spaces: string[];
  /** Whether the views must be folded anew. */
  refold: boolean;
}

export function debtIn(shared: StoredView, buildOf: () => string): Debt | undefined {
  const count = shared.get(debtCount, []);
  const owing = count === undefined ? [] : [...shared.scan(debts)];
  if (count === undefined || owing.length === 0) return undefined;
  return {
    build: buildOf(),
    count,
    spaces: owing.map(([[name]]) => name),
    refold: owing.some(([, { refold }]) => refold),
  };
}

/** What pays a debt, as it stood at one moment. */
export interface Payment extends Debt {
  /** The bodies that the log must forget. */
  digests: Set<string>;
  /** Every body that was erased by then. */
  erased: string[];
}

export function paymentOf(shared: StoredView, debt: Debt): Payment {
  return { ...debt, digests: digestsOwed(shared, debt), erased: erasedIn(shared) };
}

export function erasedIn(shared: StoredView): string[] {
  return Array.from(shared.scan(erasedBodies), ([[digest]]) => digest);
}

/** The bodies that the log must forget: the erased ones, and those of the rejected commits of the same spaces. */
function digestsOwed(shared: StoredView, debt: Debt): Set<string> {
  const digests = new Set(Array.from(shared.scan(bodiesToForget), ([[digest]]) => digest));
  const owing = new Set(debt.spaces);
  for (const [[name], bodies] of shared.scan(strays)) {
    if (!owing.has(name)) continue;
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
export function clearDebt(file: StoreFile, debt: Debt): void {
  const shared = new StoredView(file, 0);
  const changes = new Overlay(shared);
  const owing = new Set(debt.spaces);
  for (const name of owing) changes.remove(debts, [name]);
  for (const [key] of shared.scan(bodiesToForget)) changes.remove(bodiesToForget, key);
  for (const [key] of shared.scan(strays)) if (owing.has(key[0])) changes.remove(strays, key);
  changes.writeTo(shared);
}

/**
 * A log that compacts late, or cannot forget, still holds the bodies: the next fold must know them in advance. Any
 * erasure that is not among these is news to that fold, and leaves it a debt of its own.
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
