import { setImmediate } from "node:timers/promises";
import { FOREIGN, GAP, hasCode, MinutebookError, messageOf, type Position, quote } from "@minutebook/core";
import type { Log } from "@minutebook/log";
import { fingerprintOf, firstMissing, type SpaceView, type Views } from "@minutebook/views";
import { Contact } from "./cluster/contact.js";
import { RejectedCommits } from "./cluster/rejected-commits.js";
import { Shard } from "./cluster/shard.js";

type OnProgress = (done: number, total: number) => void;

/** Compaction may remove what these stood for. */
const PASSING_FINGERPRINTS = [fingerprintOf(GAP), fingerprintOf(FOREIGN)];

/** This node's copy of what the log says: it keeps the views of its shard caught up. */
export class Replica {
  readonly log: Log;
  readonly views: Views;
  readonly shard: Shard;
  readonly contact: Contact;
  readonly #notify: (notice: string) => void;
  readonly #rejected: RejectedCommits;
  readonly #passes = new Map<number, Promise<void>>();
  /** The partitions whose views are known to be a prefix of the log. */
  readonly #checked = new Set<number>();
  readonly #halts = new Map<number, string>();
  /** The partitions that the follower is at work on, and whether there has been more news since. */
  readonly #following = new Map<number, boolean>();
  readonly #listeners = new Set<() => void>();
  #unfollow: (() => void) | undefined;
  #closed = false;

  constructor(log: Log, views: Views, shard = new Shard(log), notify: (notice: string) => void = () => {}) {
    this.log = log;
    this.views = views;
    this.shard = shard;
    this.contact = new Contact(log, notify);
    this.#notify = notify;
    this.#rejected = new RejectedCommits(log, views, notify);
  }

  /** Catches up, and keeps following. Views that were once caught up need not wait for a log that is out of reach. */
  async start(onError: (error: unknown) => void, onProgress?: OnProgress): Promise<void> {
    for (const _ of this.views.upgrade()) await setImmediate();
    await this.catchUp(onProgress, true);
    this.#unfollow = this.log.follow((partition) => void this.#follow(partition, onError), this.shard.partitions);
  }

  /** A space with all that was acknowledged, to anyone, before the call. */
  async fresh(space: string): Promise<SpaceView> {
    const partition = this.shard.partitionOf(space);
    for (let suspect: number | undefined; ; ) {
      const found = await this.spaceAt(space, await this.#catchUpOn(partition));
      const missing = firstMissing(found);
      if (!missing) return found;
      // A body leaves the log only after its erasure is in it, so one more catching up tells erasure from damage.
      if (missing.seq === suspect) throw lostBody(space, missing);
      suspect = missing.seq;
    }
  }

  /** A space with the commit at a position, also if another process empties the views meanwhile. */
  async spaceAt(space: string, position: Position): Promise<SpaceView> {
    for (;;) {
      await this.reach(position);
      const found = this.views.spaceAt(space, position);
      if (found) return found;
    }
  }

  /**
   * With `orStale` it gives up on partitions that are out of reach, and says whether it did. A damaged partition does
   * not hold up the others: its own spaces give the error.
   */
  async catchUp(onProgress?: OnProgress, orStale = false): Promise<{ stale: boolean }> {
    const { partitions } = this.shard;
    const progress = new Map<number, [done: number, total: number]>();
    const sum = (at: 0 | 1): number => [...progress.values()].reduce((total, pair) => total + pair[at], 0);
    const one = async (partition: number): Promise<true | undefined> => {
      const work = this.#catchUpOn(partition, (done, total) => {
        progress.set(partition, [done, total]);
        onProgress?.(sum(0), sum(1));
      }).then(() => true as const);
      try {
        return await (orStale ? this.unlessLost(partition, work) : work);
      } catch (error) {
        if (this.log.partitions > 1 && this.haltOf(partition) === messageOf(error)) return true;
        throw error;
      }
    };
    return { stale: (await Promise.all(partitions.map(one))).includes(undefined) };
  }

  /** The result of `work`, or undefined if the log is out of reach and the views can stand in for it. */
  async unlessLost<T>(partition: number, work: Promise<T>): Promise<T | undefined> {
    if (!this.log.remote) return work;
    const result = await this.contact.unlessLost(partition, work);
    return result !== undefined || this.isWhole(partition) ? result : await work;
  }

  /** Whether the views have caught up since they were last emptied. Until then they may show what was long withdrawn. */
  isWhole(partition: number): boolean {
    return !this.log.remote || this.views.isWhole(partition);
  }

  /** The damage that stops a partition, if any does. */
  haltOf(partition: number): string | undefined {
    return this.#halts.get(partition);
  }

  /** Resolves once the views hold the commit at a position. Callers share each pass, and so each transaction. */
  async reach({ partition, offset }: Position, onProgress?: (offset: number) => void): Promise<void> {
    for (let passes = 0; this.#offsetOf(partition) < offset; passes++) {
      if (passes > 1) await setImmediate();
      let pass = this.#passes.get(partition);
      if (!pass) {
        pass = this.#foldNext(partition, offset).finally(() => this.#passes.delete(partition));
        this.#passes.set(partition, pass);
      }
      await pass;
      onProgress?.(this.#offsetOf(partition));
    }
  }

  /** Calls `listener` whenever the views may have grown, until the returned function is called. */
  onAdvance(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#unfollow?.();
    this.#listeners.clear();
    this.contact.silence();
    await this.#rejected.drain();
    await this.log.close();
    await this.views.close();
  }

  async #catchUpOn(partition: number, onProgress?: OnProgress): Promise<Position> {
    const offset = await this.contact.end(partition);
    if (!this.#checked.has(partition)) await this.#checkPrefix(partition);
    await this.reach({ partition, offset }, (done) => onProgress?.(Math.min(done, offset), offset));
    if (!this.isWhole(partition)) this.views.markWhole({ partition, offset });
    return { partition, offset };
  }

  async #follow(partition: number, onError: (error: unknown) => void): Promise<void> {
    const isAtWork = this.#following.has(partition);
    this.#following.set(partition, true);
    if (isAtWork) return;
    while (this.#following.get(partition) && !this.#closed) {
      this.#following.set(partition, false);
      try {
        await this.#catchUpOn(partition);
        // Another process may have done the folding.
        this.#announce();
      } catch (error) {
        if (!this.#closed) onError(error);
      }
    }
    this.#following.delete(partition);
  }

  async #foldNext(partition: number, wanted: number): Promise<void> {
    const after = this.#offsetOf(partition);
    if (after >= wanted) return;
    const entries = await this.log.read(partition, after).catch((error: unknown) => {
      if (hasCode(error, "corrupt")) this.#halt(partition, error.message);
      throw error;
    });
    if (entries.length === 0) throw shorterLog(partition, wanted);
    this.#halts.delete(partition);
    for (const halt of this.views.fold(partition, after, entries)) this.#notify(halt);
    this.#rejected.handle(partition, after, entries);
    this.#announce();
  }

  async #checkPrefix(partition: number): Promise<void> {
    const folded = this.views.foldedTo(partition);
    if (folded) {
      const [entry] = await this.log.read(partition, folded.offset - 1);
      const isSame =
        entry &&
        (PASSING_FINGERPRINTS.includes(folded.fingerprint) || fingerprintOf(entry.commit) === folded.fingerprint);
      if (!isSame) throw shorterLog(partition, folded.offset);
    }
    this.#checked.add(partition);
  }

  #halt(partition: number, message: string): void {
    if (this.log.partitions > 1 && this.haltOf(partition) !== message) this.#notify(message);
    this.#halts.set(partition, message);
  }

  #offsetOf(partition: number): number {
    return this.views.foldedTo(partition)?.offset ?? 0;
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}

function shorterLog(partition: number, offset: number): MinutebookError {
  const fault = `The log no longer holds commit ${offset} of partition ${partition}: it was cut short or swapped for an older copy`;
  return new MinutebookError("corrupt", `${fault}. Restore it, or accept it as it is with "minutebook rebuild".`);
}

function lostBody(space: string, { seq, partition, offset }: Position & { seq: number }): MinutebookError {
  const fault = `commit ${offset} of partition ${partition} has a missing body for event ${seq}, which no erasure names`;
  return new MinutebookError("corrupt", `Space ${quote(space)} is damaged: ${fault}. Restore the log from a backup.`);
}
