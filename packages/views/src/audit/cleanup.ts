// What erasures leave a node to do: the log must forget bodies, and the views must be folded again without them.
import type { StoreFile } from "@minutebook/store";
import { entryById, headerAt } from "../ledger/read.js";
import { spaces } from "../ledger/tables.js";
import type { ViewsFolder } from "../runtime/folder.js";
import { StoredView } from "../runtime/rows.js";
import { table } from "../runtime/table.js";
import { endsIn, type LogReader, refold } from "./refold.js";
import { bodiesToForget, cleanupCount, erasedBodies, pendingCleanups, rejectedBodies } from "./removal.js";

/** Who is doing the cleanup, so that the other processes of a folder do not each make the same copies. */
export const leaseHolder = table<[], { id: string; pid: number; atMs: number }>(223);

export interface Cleanup {
  /** The generation of the views and their count of cleanups, when it was read. */
  edition: string;
  spaces: string[];
  /** Whether the views must be folded anew. */
  refold: boolean;
}

export function pendingCleanup(views: ViewsFolder): Cleanup | undefined {
  const shared = views.shared();
  const count = shared.get(cleanupCount, []);
  const pending = count === undefined ? [] : [...shared.scan(pendingCleanups)];
  if (pending.length === 0) return undefined;
  const spaces = pending.map(([[name]]) => name);
  return { edition: `${views.build()} ${count}`, spaces, refold: pending.some(([, { refold }]) => refold) };
}

/**
 * Has the log `forget`, and then clears the cleanup. The views go on serving while their successors are folded. It does
 * nothing if the cleanup is finished or has grown since it was read.
 */
export async function cleanUp(
  views: ViewsFolder,
  cleanup: Cleanup,
  log: { read: LogReader; forget(digests: Set<string>): Promise<void> },
): Promise<void> {
  const isStill = (): boolean => pendingCleanup(views)?.edition === cleanup.edition;
  const [build, shared, pending] = [views.build(), views.shared(), new Set(cleanup.spaces)];
  if (!isStill()) return;
  const erased = erasedIn(shared);
  await log.forget(digestsToForget(shared, pending));
  if (!cleanup.refold) views.write((now) => isStill() && clear(now, pending));
  else if (views.build() === build) {
    await views.replaceInSteps((live, next) => {
      carryErased(erased, next);
      return refold(next, log.read, () => endsIn(live));
    });
  }
}

export function erasedIn(shared: StoredView): string[] {
  return Array.from(shared.scan(erasedBodies), ([[digest]]) => digest);
}

/** The bodies that the log must forget: the erased ones, and those of the rejected commits of the same spaces. */
function digestsToForget(shared: StoredView, pending: ReadonlySet<string>): Set<string> {
  const digests = new Set(Array.from(shared.scan(bodiesToForget), ([[digest]]) => digest));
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

function clear(shared: StoredView, pending: ReadonlySet<string>): void {
  for (const name of pending) shared.set(pendingCleanups, [name], undefined);
  for (const [key] of [...shared.scan(bodiesToForget)]) shared.set(bodiesToForget, key, undefined);
  for (const [key] of [...shared.scan(rejectedBodies)])
    if (pending.has(key[0])) shared.set(rejectedBodies, key, undefined);
}

/**
 * A log that compacts late, or cannot forget, still holds the bodies: the next fold must know them in advance. Any
 * erasure that is not among these is news to that fold, and leaves it a cleanup of its own.
 */
export function carryErased(erased: readonly string[], next: StoreFile): void {
  const target = new StoredView(next, 0);
  next.write(() => {
    for (const digest of erased) target.set(erasedBodies, [digest], true);
  });
}
