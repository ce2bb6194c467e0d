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
import { erasedBodies, pendingCleanups } from "./cleanup-tables.js";

/** Scratch views. Their file is unlinked as soon as it is open, so not even a crash leaves words behind. */
export class Replay {
  readonly shared: StoredView;
  readonly #folder: string;

  /** `after` is an earlier replay of the same log, whose erased bodies this one will not take in. */
  constructor(parent: string, after?: Replay) {
    this.#folder = join(parent, `minutebook-replay-${randomUUID()}`);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.shared = new StoredView(new StoreFile(this.#folder, "none"), 0);
    if (process.platform !== "win32") rmSync(this.#folder, { recursive: true });
    if (after) carryErased(erasedIn(after.shared), this.shared.file);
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

  /** Whether it has made rows from a body that a later erasure names, so that it must be done again. */
  holdsErased(): boolean {
    return [...this.shared.scan(pendingCleanups)].some(([, { refold }]) => refold);
  }

  async close(): Promise<void> {
    await this.shared.file.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
