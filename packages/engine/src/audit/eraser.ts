/*
 *   erasure in the log ─► log what it missed ─► clear caches ─► log.forget ─► new views, folded without the bodies
 *
 * 1. The fold of an erasure leaves a pending cleanup in the views, and only the last step clears it. Every step can be repeated.
 *    So whichever process finds one carries it out, and a crash at any point is safe.
 * 2. No body leaves the log before an erasure in the log names it.
 * 3. The copies are made beside the live files, on a thread of their own. Only reads of the erased space wait for them.
 */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, MinutebookError, messageOf } from "@minutebook/core";
import { type Cleanup, cleanUp, erasedSeqs, Lens, pendingCleanup, SCRATCH_FOLDER, Vectors } from "@minutebook/views";
import type { Replica } from "../replica.js";
import { type LogParts, logErasures, restOf } from "./erasure-log.js";
import { Lease } from "./lease.js";
import { eventsInLog } from "./purge.js";

const RETRY_MS = 5000;
const POLL_MS = 25;

export interface EraserHooks {
  /** Throws if no new erasure may begin in one of the spaces. */
  admit(spaces: readonly string[]): Promise<void>;
  /** Has another thread finish the erasures, unless the store is too small for that to matter. */
  delegate(): Promise<void> | undefined;
  /** Drops the rows that users' projections have for these spaces. */
  clearProjections(spaces: readonly string[]): Promise<void>;
  onError(error: unknown): void;
}

export class Eraser {
  readonly admit: EraserHooks["admit"];
  readonly #book: LogParts & { data: string };
  readonly #replica: Replica;
  readonly #hooks: EraserHooks;
  readonly #lease: Lease;
  #running: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(book: LogParts & { data: string }, hooks: EraserHooks) {
    this.admit = hooks.admit;
    this.#book = book;
    this.#replica = book.replica;
    this.#hooks = hooks;
    this.#lease = new Lease(book.replica.views);
    book.replica.onAdvance(() => void this.attend());
  }

  /**
   * Runs `work`, which logs erasures, while this folder's cleanup waits. One copy of the store then finishes them all.
   * So `work` must not wait for `finish`.
   */
  async together<T>(work: () => Promise<T>): Promise<T> {
    await this.finish();
    while (!this.#takeLease()) await sleep(POLL_MS);
    try {
      return await work();
    } finally {
      this.#lease.release();
      await this.finish();
    }
  }

  /** Whether another process is at work on this folder's erasures. */
  hasRival(): boolean {
    return this.#lease.isRivals();
  }

  /** Resolves when every erasure in the log is finished on this node. */
  async finish(): Promise<void> {
    do {
      this.#running ??= this.#cleanUp()
        .catch(unfinished)
        .finally(() => {
          this.#running = undefined;
        });
      await this.#running;
    } while (this.isOwed());
  }

  /** In one space, or in any. */
  isOwed(space?: string): boolean {
    const owing = pendingCleanup(this.#replica.views)?.spaces ?? [];
    return space === undefined ? owing.length > 0 : owing.includes(space);
  }

  /** At opening: finishes what a crash has left, and does not wait for what another process is at work on. */
  async resume(): Promise<void> {
    if (this.#lease.isRivals()) void this.attend();
    else await this.attend();
  }

  /** `finish`, if one is pending. A failure is reported and tried again later: the text is out of reads already. */
  async attend(): Promise<void> {
    try {
      if (!this.#retry && !this.#stopped && this.isOwed()) await this.finish();
    } catch (error) {
      if (this.#stopped || this.#retry) return;
      this.#hooks.onError(error);
      this.#retry = setTimeout(() => {
        this.#retry = undefined;
        void this.attend();
      }, RETRY_MS).unref();
    }
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#retry);
    this.#lease.release();
  }

  #takeLease(): boolean {
    if (this.#stopped) throw new MinutebookError("unavailable", "The book is closed. Opening it finishes the erasure.");
    return this.#lease.take();
  }

  async #cleanUp(): Promise<void> {
    for (;;) {
      await this.#replica.catchUp();
      const cleanup = pendingCleanup(this.#replica.views);
      if (!cleanup) return;
      const delegated = this.#hooks.delegate();
      if (delegated) return delegated.then(() => this.#replica.announce());
      if (this.#takeLease()) await this.#carryOut(cleanup).finally(() => this.#lease.release());
      else await sleep(POLL_MS);
    }
  }

  /** It stops early if there was more to log, or others have logged more. The next round then has it all. */
  async #carryOut(cleanup: Cleanup): Promise<void> {
    const { log, views } = this.#replica;
    let isWhole = true;
    for (const space of cleanup.spaces) if (await this.#logRest(space)) isWhole = false;
    if (!isWhole) return;
    const forget = (digests: Set<string>): Promise<void> => this.#forget(cleanup.spaces, digests);
    await cleanUp(views, cleanup, { forget, read: (partition, after) => log.read(partition, after) });
  }

  /** Logs what the erasures of a space have yet to name. False if there is nothing. */
  async #logRest(space: string): Promise<boolean> {
    const rows = await this.#replica.fresh(space).catch((error: unknown) => {
      // Nothing can be appended to a damaged space, and it must not hold up the others. Its repair brings the cleanup back.
      if (!hasCode(error, "corrupt") && !this.#replica.views.evenIfHalted(space).row.halted) throw error;
    });
    const rest = rows && restOf(new Lens(rows));
    if (rest) await logErasures(this.#book, rest);
    return rest !== undefined;
  }

  /** Removes what came from erased events from all files but the views, whichever embedder is in use. */
  async #forget(spaces: readonly string[], digests: Set<string>): Promise<void> {
    const { data } = this.#book;
    const { log, views } = this.#replica;
    const erased = new Map<string, Set<number>>();
    for (const space of spaces) {
      const rows = views.evenIfHalted(space);
      // The views of a halted space lack its later events.
      const purged = rows.row.halted?.isPurged ? await eventsInLog(log, space) : undefined;
      for (const { digest } of purged ?? []) if (digest) digests.add(digest);
      erased.set(space, purged ? new Set(purged.map((_, at) => at + 1)) : erasedSeqs(rows));
    }
    rmSync(join(data, SCRATCH_FOLDER), { recursive: true, force: true });
    await this.#hooks.clearProjections(spaces);
    const vectors = existsSync(join(data, "vectors")) ? new Vectors(join(data, "vectors"), log.identity) : undefined;
    await vectors?.erase(erased).finally(() => vectors.close());
    if (digests.size > 0) await log.forget?.(digests, spaces);
  }
}

function unfinished(cause: unknown): never {
  if (cause instanceof MinutebookError) throw cause;
  const fault = `The erased words are out of every read, but still in the store's files: ${messageOf(cause)}`;
  const remedy = "Removing them needs room for a second copy of the store. Make room, and it is finished by itself";
  throw new MinutebookError("unavailable", `${fault}. ${remedy}.`, { cause });
}
