import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type Commit,
  hasCode,
  type LogEntry,
  MinutebookError,
  messageOf,
  type Position,
  quote,
} from "@minutebook/core";
import type { Log } from "@minutebook/log";
import {
  type Built,
  firstMissing,
  NeedsStoredViews,
  type SpaceRows,
  type SpaceView,
  type Views,
} from "@minutebook/views";
import { Contact } from "./cluster/contact.js";
import { RejectedCommits } from "./cluster/rejected-commits.js";
import { Shard } from "./cluster/shard.js";
import { type OnProgress, Partition } from "./partition.js";
import { Indexer } from "./threads/indexer.js";

/** This node's copy of what the log says. It gives each space as fresh as its caller needs. */
export class Replica {
  readonly log: Log;
  readonly views: Views;
  readonly shard: Shard;
  readonly contact: Contact;
  readonly indexer: Indexer;
  readonly notify: (notice: string) => void;
  /** Whether someone waits for a space's next event. Other appends gather until the follower next looks at the log. */
  foldsAtOnce: (space: string) => boolean = () => false;
  readonly #rejected: RejectedCommits;
  readonly #partitions = new Map<number, Partition>();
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
    this.indexer = new Indexer(views);
    this.notify = notify;
    this.#rejected = new RejectedCommits(log, views, notify);
  }

  /** Views that were once caught up need not wait for a log that is out of reach. */
  async start(onProgress?: OnProgress): Promise<void> {
    for (const _ of this.views.upgrade()) await nextTurn();
    await this.catchUp(onProgress, true);
  }

  /** Keeps the views caught up. */
  follow(onError: (error: unknown) => void): void {
    this.#unfollow = this.log.follow((partition) => void this.#follow(partition, onError), this.shard.partitions);
  }

  /** A space with all that was acknowledged, to anyone, before the call. */
  async fresh(space: string): Promise<SpaceView> {
    const partition = this.shard.partitionOf(space);
    for (let suspect: number | undefined; ; ) {
      const found = await this.spaceAt(space, { partition, offset: await this.#at(partition).neededBy(space) });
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

  /** Resolves once the views hold the commit at a position. */
  async reach({ partition, offset }: Position): Promise<void> {
    await this.#at(partition).reach(offset);
  }

  /** Where the log now ends, in the partition of a space. */
  async endOf(space: string): Promise<Position> {
    const partition = this.shard.partitionOf(space);
    return { partition, offset: await this.#at(partition).end() };
  }

  /** Stores a commit, and hands it to the ledger. A remote log alone knows what came before it, so that is read back. */
  async append(commit: Commit, built: Built): Promise<Position> {
    const position = await this.log.append(built.head.space, commit);
    const partition = this.#at(position.partition);
    if (!this.log.remote) partition.add({ position, commit, built });
    if (this.foldsAtOnce(built.head.space)) partition.storeSoon();
    return position;
  }

  /**
   * Calls `use` with a space's ledger, which holds the commit at a position and is good only during the call.
   * The rare one that reads an index is called again, on the stored views.
   */
  async withLedger<T>(space: string, position: Position, use: (ledger: SpaceRows, at: Position) => T): Promise<T> {
    const { partition, offset } = position;
    for (;;) {
      try {
        return await this.#at(partition).withTail(space, offset, (tail) => {
          return use(tail.ledger(space), { partition, offset: tail.neededBy(space) });
        });
      } catch (error) {
        if (!(error instanceof NeedsStoredViews)) throw error;
      }
      await this.fresh(space);
      const stored = this.views.spaceAt(space, position);
      if (stored) return use(stored, position);
    }
  }

  /**
   * With `orStale` it gives up on partitions that are out of reach, and says whether it did. A damaged partition does
   * not hold up the others: its own spaces give the error.
   */
  async catchUp(onProgress?: OnProgress, orStale = false): Promise<{ stale: boolean }> {
    const progressOf = summing(onProgress);
    const reached = this.shard.partitions.map(async (partition) => {
      const work = this.#at(partition).catchUp(progressOf(partition));
      try {
        return await (orStale ? this.unlessLost(partition, work) : work);
      } catch (error) {
        if (this.log.partitions > 1 && this.haltOf(partition) === messageOf(error)) return 0;
        throw error;
      }
    });
    return { stale: (await Promise.all(reached)).includes(undefined) };
  }

  /** Replaces the views with a new fold of the log. They serve meanwhile. A damaged partition is folded up to the damage. */
  async rebuild(onProgress: OnProgress): Promise<void> {
    const progressOf = summing(onProgress);
    let ends: Position[] = [];
    const read = (partition: number, after: number): Promise<LogEntry[]> => {
      progressOf(partition)(after, ends.find((end) => end.partition === partition)?.offset ?? after);
      return this.log.read(partition, after).catch((error: unknown) => {
        if (this.log.partitions > 1 && hasCode(error, "corrupt")) return [];
        throw error;
      });
    };
    const endOf = async (partition: number) => ({ partition, offset: await this.contact.end(partition) });
    await this.views.rebuild(read, async () => {
      ends = await Promise.all(this.shard.partitions.map(endOf));
      return ends;
    });
    for (const { partition, offset } of ends) progressOf(partition)(offset, offset);
    await this.catchUp();
    this.announce();
  }

  /** The result of `work`, or undefined if the log is out of reach and the views can stand in for it. */
  async unlessLost<T>(partition: number, work: Promise<T>): Promise<T | undefined> {
    if (!this.log.remote) return work;
    let result: T | undefined;
    try {
      result = await this.contact.unlessLost(partition, work);
    } finally {
      // A stale read must still hold what this node has acknowledged.
      if (result === undefined) await this.#at(partition).storeTail();
    }
    return result !== undefined || this.isWhole(partition) ? result : await work;
  }

  isWhole(partition: number): boolean {
    return this.#at(partition).isWhole();
  }

  haltOf(partition: number): string | undefined {
    return this.#partitions.get(partition)?.halt;
  }

  /** The size of the log, as far as this node has read it. */
  bytes(): number {
    return [...this.#partitions.values()].reduce((sum, { tailBytes }) => sum + tailBytes, this.views.bytes());
  }

  /** Calls `listener` whenever the views may have grown, until the returned function is called. */
  onAdvance(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Tells the listeners that the views have changed. */
  announce(): void {
    for (const listener of this.#listeners) listener();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#unfollow?.();
    this.#listeners.clear();
    this.contact.silence();
    // So that the next to open the store has nothing left to fold.
    for (const partition of this.#partitions.values()) await partition.storeTail();
    await this.indexer.close();
    await this.#rejected.drain();
    await this.log.close();
    await this.views.close();
  }

  #at(number: number): Partition {
    let partition = this.#partitions.get(number);
    if (!partition) {
      partition = new Partition(number, this, (after, entries) => {
        this.#rejected.handle(number, after, entries);
        this.announce();
      });
      this.#partitions.set(number, partition);
    }
    return partition;
  }

  async #follow(partition: number, onError: (error: unknown) => void): Promise<void> {
    const isAtWork = this.#following.has(partition);
    this.#following.set(partition, true);
    if (isAtWork) return;
    while (this.#following.get(partition) && !this.#closed) {
      this.#following.set(partition, false);
      try {
        await this.#at(partition).catchUp();
        // Another process may have done the folding.
        this.announce();
      } catch (error) {
        if (!this.#closed) onError(error);
      }
    }
    this.#following.delete(partition);
  }
}

/** Gives each partition its own listener, and tells `onProgress` the sums. */
function summing(onProgress?: OnProgress): (partition: number) => OnProgress {
  const progress = new Map<number, [done: number, total: number]>();
  const sum = (at: 0 | 1): number => [...progress.values()].reduce((total, pair) => total + pair[at], 0);
  return (partition) => (done, total) => {
    progress.set(partition, [done, total]);
    onProgress?.(sum(0), sum(1));
  };
}

function lostBody(space: string, { seq, partition, offset }: Position & { seq: number }): MinutebookError {
  const fault = `commit ${offset} of partition ${partition} has a missing body for event ${seq}, which no erasure names`;
  return new MinutebookError("corrupt", `Space ${quote(space)} is damaged: ${fault}. Restore the log from a backup.`);
}
