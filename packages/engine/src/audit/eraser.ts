/*
 *   erasure in the log ─► log what it missed ─► clear caches ─► log.forget ─► new views, folded without the bodies
 *
 * 1. The fold of an erasure leaves a pending cleanup in the views, and only the last step clears it. Every step can be repeated.
 *    So whichever process finds one carries it out, and a crash at any point is safe.
 * 2. No body leaves the log before an erasure in the log names it.
 * 3. The copies are made beside the live files, on a thread of their own. Only reads of the erased space wait for them.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, MinutebookError, messageOf, type Receipt } from "@minutebook/core";
import { Lens } from "@minutebook/views";
import type { Committer } from "../append/committer.js";
import type { Replica } from "../replica.js";
import { type ErasureDraft, logErasure, restOf, type Sparing } from "./erasure-log.js";
import { Lease } from "./lease.js";

const RETRY_MS = 5000;
const POLL_MS = 25;

export interface EraserHooks {
  /** Throws if no new erasure may begin in one of the spaces. */
  admit(spaces: readonly string[]): Promise<void>;
  /** Has another thread finish the erasures, unless the store is too small for that to matter. */
  delegate(): Promise<void> | undefined;
  /** Removes, from whatever is kept outside the log and the views, all that came from the erased events of a space. */
  clearCaches(spaces: readonly string[]): Promise<void>;
  onError(error: unknown): void;
}

export class Eraser {
  readonly #replica: Replica;
  readonly #committer: Committer;
  readonly #hooks: EraserHooks;
  readonly #lease: Lease;
  #running: Promise<void> | undefined;
  #batch: Promise<unknown> = Promise.resolve();
  #batches = 0;
  #retry: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(replica: Replica, committer: Committer, hooks: EraserHooks) {
    this.#replica = replica;
    this.#committer = committer;
    this.#hooks = hooks;
    this.#lease = new Lease(replica.views);
    replica.onAdvance(() => void this.attend());
  }

  /** Logs one erasure, with as many of the ids as fit. Undefined if a rival erased one of them first. */
  log(space: string, draft: ErasureDraft, key?: string, sparing?: Sparing): Promise<Receipt | undefined> {
    return logErasure(this.#replica, this.#committer, { space, draft, key, sparing });
  }

  admit(spaces: readonly string[]): Promise<void> {
    return this.#hooks.admit(spaces);
  }

  /** Runs `work`, which logs erasures, while this folder's cleanup waits. One copy of the store then finishes them all. */
  async together<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.#batch.then(async () => {
      await this.finish();
      while (!this.#stopped && !this.#lease.take()) await sleep(POLL_MS);
      if (this.#stopped) throw closed();
      return work();
    });
    this.#batches++;
    this.#batch = turn.catch(() => undefined).then(() => this.#batches--);
    await this.#batch;
    await this.finish();
    return turn;
  }

  /** `finish`, once the work that is being done `together` has been logged. */
  async finishAfterBatches(): Promise<void> {
    while (this.#batches > 0) await this.#batch;
    await this.finish();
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
          this.#lease.release();
          this.#running = undefined;
        });
      await this.#running;
    } while (this.isOwed());
  }

  /** In one space, or in any. */
  isOwed(space?: string): boolean {
    const owing = this.#replica.views.pendingCleanup()?.spaces ?? [];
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
      if (!this.#retry && !this.#stopped && this.isOwed()) await this.finishAfterBatches();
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

  async #cleanUp(): Promise<void> {
    const { log, views } = this.#replica;
    for (;;) {
      await this.#replica.catchUp();
      const cleanup = views.pendingCleanup();
      if (!cleanup) return;
      if (this.#stopped) throw closed();
      const delegated = this.#hooks.delegate();
      if (delegated) {
        this.#lease.release();
        return delegated.then(() => this.#replica.announce());
      }
      if (!this.#lease.take()) {
        await sleep(POLL_MS);
        continue;
      }
      let complete = true;
      for (const space of cleanup.spaces) if (await this.#sweep(space)) complete = false;
      const plan = complete ? views.planCleanup(cleanup) : undefined;
      if (!plan) continue;
      await this.#hooks.clearCaches(cleanup.spaces);
      if (plan.digests.size > 0) await log.forget?.(plan.digests, cleanup.spaces);
      await views.finishCleanup(plan, (partition, after) => log.read(partition, after));
    }
  }

  /** Logs what the erasures of a space have yet to name. False if there is nothing. */
  async #sweep(space: string): Promise<boolean> {
    let lens: Lens;
    try {
      lens = new Lens(await this.#replica.fresh(space));
    } catch (error) {
      // Nothing can be appended to a damaged space, and it must not hold up the others. Its repair brings the cleanup back.
      if (hasCode(error, "corrupt") || this.#replica.views.evenIfHalted(space).row.halted) return false;
      throw error;
    }
    const rest = restOf(lens);
    if (!rest) return false;
    for (let { ids } = rest.draft; ids.length > 0; ) {
      if (this.#stopped) throw closed();
      const receipt = await this.log(space, { ...rest.draft, ids }, rest.key, rest.sparing);
      if (!receipt) break;
      const now = new Lens(await this.#replica.fresh(space));
      const next = ids.findIndex((id) => now.find(id)?.erasedAt === undefined);
      ids = next < 0 ? [] : ids.slice(next);
    }
    return true;
  }
}

function closed(): MinutebookError {
  return new MinutebookError("unavailable", "The book is closed. Opening it finishes the erasure.");
}

function unfinished(cause: unknown): never {
  if (cause instanceof MinutebookError) throw cause;
  const fault = `The erased words are out of every read, but still in the store's files: ${messageOf(cause)}`;
  const remedy = "Removing them needs room for a second copy of the store. Make room, and it is finished by itself";
  throw new MinutebookError("unavailable", `${fault}. ${remedy}.`, { cause });
}
