import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { LogEntry, Position } from "@minutebook/core";
import { StoreFile } from "@minutebook/store";
import { rejections, spaces } from "../ledger/tables.js";
import { fold } from "../runtime/fold.js";
import { StoredView } from "../runtime/rows.js";
import { type SpaceView, spaceIn } from "../runtime/space.js";
import { carryErased, erasedIn } from "./cleanup.js";
import { cleanupCount, erasedBodies, pendingCleanups } from "./removal.js";

/** In a data folder. Only a system that cannot unlink an open file ever leaves something there. */
export const SCRATCH_FOLDER = "scratch";

/**
 * A replay of what `feed` folds into it, for the caller to close. A log that compacts late, or cannot forget, is fed
 * twice: a body that was folded before its erasure was known leaves traces, which the second fold does not make.
 */
export async function replayOf<Fed>(
  parent: string,
  feed: (replay: Replay) => Promise<Fed>,
  erased?: string[],
): Promise<{ replay: Replay; fed: Fed }> {
  const replay = new Replay(parent, erased);
  const fed = await feed(replay).catch(async (error: unknown) => {
    await replay.close();
    throw error;
  });
  if (erased || ![...replay.shared.scan(pendingCleanups)].some(([, { refold }]) => refold)) return { replay, fed };
  const learnt = erasedIn(replay.shared);
  await replay.close();
  return replayOf(parent, feed, learnt);
}

/** Scratch views. Their file is unlinked as soon as it is open, so not even a crash leaves words behind. */
export class Replay {
  readonly shared: StoredView;
  readonly #folder: string;

  constructor(parent: string, erased?: readonly string[]) {
    this.#folder = join(parent, `minutebook-replay-${randomUUID()}`);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.shared = new StoredView(new StoreFile(this.#folder, "none"), 0);
    if (process.platform !== "win32") rmSync(this.#folder, { recursive: true });
    if (erased) carryErased(erased, this.shared.file);
  }

  fold(entries: readonly LogEntry[]): void {
    const { file } = this.shared;
    fold(entries, (work) => file.write(() => work(file)));
  }

  /** Halted or not. */
  space(name: string): SpaceView {
    return spaceIn(this.shared, name);
  }

  names(): string[] {
    return Array.from(this.shared.scan(spaces), ([[name]]) => name);
  }

  rejected(): number {
    return [...this.shared.scan(rejections)].length;
  }

  isRejected({ partition, offset }: Position): boolean {
    return this.shared.get(rejections, [partition, offset]) !== undefined;
  }

  /** Whether an erasure names the event with this body. */
  isErased(digest: string): boolean {
    return this.shared.get(erasedBodies, [digest]) ?? false;
  }

  /** Rises with each erasure that it folds. */
  cleanups(): number {
    return this.shared.get(cleanupCount, []) ?? 0;
  }

  async close(): Promise<void> {
    await this.shared.file.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
