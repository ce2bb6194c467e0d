/*
 *   log ─► tail, in memory ─► indexer ─► the stored views
 *            │                              │
 *            appends are judged here        reads wait here, for their own space's commits alone
 */
import { setImmediate } from "node:timers/promises";
import {
  type Commit,
  FOREIGN,
  GAP,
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
  fingerprintOf,
  firstMissing,
  NeedsIndexes,
  type SpaceRows,
  type SpaceView,
  type Tail,
  type Views,
} from "@minutebook/views";
import { Contact } from "./cluster/contact.js";
import { RejectedCommits } from "./cluster/rejected-commits.js";
import { Shard } from "./cluster/shard.js";
import { Indexer } from "./threads/indexer.js";

type OnProgress = (done: number, total: number) => void;

/** Compaction may remove what these stood for. */
const PASSING_FINGERPRINTS = [fingerprintOf(GAP), fingerprintOf(FOREIGN)];

/** This node's copy of what the log says: it keeps the views of its shard caught up. */
export class Replica {
  readonly log: Log;
  readonly views: Views;
  readonly shard: Shard;
  readonly contact: Contact;
  readonly indexer: Indexer;
  /** Whether someone waits for a space's next event. Other appends gather until the follower next looks at the log. */
  foldsAtOnce: (space: string) => boolean = () => false;
  readonly #notify: (notice: string) => void;
  readonly #rejected: RejectedCommits;
  readonly #tails = new Map<number, Tail>();
  /** By partition, the read of the log and the fold that are under way. Callers share them. */
  readonly #reads = new Map<number, Promise<void>>();
  readonly #folds = new Map<number, Promise<void>>();
  readonly #foldsDue = new Set<number>();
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
    this.indexer = new Indexer(views);
    this.#notify = notify;
    this.#rejected = new RejectedCommits(log, views, notify);
  }

  /** Views that were once caught up need not wait for a log that is out of reach. */
  async start(onProgress?: OnProgress): Promise<void> {
    for (const _ of this.views.upgrade()) await setImmediate();
    await this.catchUp(onProgress, true);
  }

  /** Keeps the views caught up. */
  follow(onError: (error: unknown) => void): void {
    this.#unfollow = this.log.follow((partition) => void this.#follow(partition, onError), this.shard.partitions);
  }

  /** A space with all that was acknowledged, to anyone, before the call. */
  async fresh(space: string): Promise<SpaceView> {
    for (let suspect: number | undefined; ; ) {
      const found = await this.spaceAt(space, await this.#neededBy(space));
      const missing = firstMissing(found);
      if (!missing) return found;
      // A body leaves the log only after its erasure is in it, so one more catching up tells erasure from damage.
      if (missing.seq === suspect) throw lostBody(space, missing);
      suspect = missing.seq;
    }
  }

  /** Where the log now ends, in the partition of a space. */
  async endOf(space: string): Promise<Position> {
    const end = await this.#endOf(this.shard.partitionOf(space));
    this.#tailOf(end.partition);
    return end;
  }

  /** Stores a commit, and hands it to the ledger. A remote log alone knows what came before it, so that is read back. */
  async append(commit: Commit, built: Built): Promise<Position> {
    const position = await this.log.append(built.head.space, commit);
    const { partition, offset } = position;
    if (!this.log.remote) this.#tails.get(partition)?.add(offset - 1, [{ position, commit, built }]);
    if (!this.#foldsDue.has(partition) && this.foldsAtOnce(built.head.space)) {
      this.#foldsDue.add(partition);
      // After the receipts. The follower meets any failure too, and reports it.
      void setImmediate().then(() => {
        this.#foldsDue.delete(partition);
        return this.#foldTail(partition);
      });
    }
    return position;
  }

  /**
   * Calls `use` with a space's ledger, which holds the commit at a position and is good only during the call.
   * The rare one that reads an index is called again, on the stored views.
   */
  async withLedger<T>(space: string, position: Position, use: (ledger: SpaceRows, at: Position) => T): Promise<T> {
    const { partition } = position;
    for (
      let tail = this.#tails.get(partition)?.recheck() ?? this.#tailOf(partition);
      ;
      tail = this.#tailOf(partition)
    ) {
      if (tail.isFull(space) || tail.end < position.offset) {
        await this.#advance(tail, position, space);
        continue;
      }
      const ledger = tail.ledger(space);
      try {
        if (ledger) return use(ledger, { partition, offset: tail.neededBy(space) });
      } catch (error) {
        if (!(error instanceof NeedsIndexes)) throw error;
      }
      await this.fresh(space);
      const stored = this.views.spaceAt(space, position);
      if (stored) return use(stored, position);
    }
  }

  /** The size of the log, as far as this node has read it. */
  bytes(): number {
    return [...this.#tails.values()].reduce((sum, { bytes }) => sum + bytes, this.views.bytes());
  }

  /** Replaces the views with a new fold of the log. They serve meanwhile. A damaged partition is folded up to the damage. */
  async rebuild(onProgress: OnProgress): Promise<void> {
    const reached = new Map<number, number>();
    let total = 0;
    const read = async (partition: number, after: number): Promise<LogEntry[]> => {
      onProgress(
        [...reached.set(partition, after).values()].reduce((sum, offset) => sum + offset),
        total,
      );
      return this.log.read(partition, after).catch((error: unknown) => {
        if (this.log.partitions > 1 && hasCode(error, "corrupt")) return [];
        throw error;
      });
    };
    await this.views.rebuild(read, async () => {
      const ends = this.shard.partitions.map(async (partition) => ({
        partition,
        offset: await this.contact.end(partition),
      }));
      total = (await Promise.all(ends)).reduce((sum, { offset }) => sum + offset, 0);
      return Promise.all(ends);
    });
    onProgress(total, total);
    await this.catchUp();
    this.announce();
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
    let result: T | undefined;
    try {
      result = await this.contact.unlessLost(partition, work);
    } finally {
      // A stale read must still hold what this node has acknowledged.
      if (result === undefined) await this.#foldTail(partition);
    }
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
    for (let passes = 0, tail = this.#tailOf(partition); tail.stored < offset; passes++) {
      if (passes > 1) await setImmediate();
      if (tail.end === tail.stored) await this.#readNext(partition, offset);
      const folding = this.#foldNext(partition);
      // While the indexer is at work. A failure is met again when its commits are wanted.
      if (tail.end < offset && !tail.isFull()) this.#readNext(partition, offset).catch(() => {});
      await folding;
      tail = this.#tailOf(partition);
      onProgress?.(tail.stored);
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
    // So that the next to open the store has nothing left to fold.
    for (const partition of this.#tails.keys()) await this.#foldTail(partition);
    await this.indexer.close();
    await this.#rejected.drain();
    await this.log.close();
    await this.views.close();
  }

  async #endOf(partition: number): Promise<Position> {
    const offset = await this.contact.end(partition);
    if (!this.#checked.has(partition)) await this.#checkPrefix(partition);
    return { partition, offset };
  }

  /** The last commit so far that bears on a space. */
  async #neededBy(space: string): Promise<Position> {
    const partition = this.shard.partitionOf(space);
    if (!this.isWhole(partition)) return this.#catchUpOn(partition);
    const end = await this.#endOf(partition);
    for (let tail = this.#tailOf(partition); ; tail = this.#tailOf(partition)) {
      if (tail.end >= end.offset) return { partition, offset: Math.min(end.offset, tail.neededBy(space)) };
      await this.#advance(tail, end, space);
    }
  }

  /** Reads on towards a position, or first waits for room. */
  #advance(tail: Tail, { partition, offset }: Position, space: string): Promise<void> {
    return tail.isFull(space) ? this.#foldNext(partition) : this.#readNext(partition, offset);
  }

  async #catchUpOn(partition: number, onProgress?: OnProgress): Promise<Position> {
    const { offset } = await this.#endOf(partition);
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
        this.announce();
      } catch (error) {
        if (!this.#closed) onError(error);
      }
    }
    this.#following.delete(partition);
  }

  #readNext(partition: number, wanted: number): Promise<void> {
    return shared(this.#reads, partition, async () => {
      const after = this.#tailOf(partition).end;
      if (after >= wanted) return;
      const entries = await this.log.read(partition, after).catch((error: unknown) => {
        if (hasCode(error, "corrupt")) this.#halt(partition, error.message);
        throw error;
      });
      if (entries.length === 0) throw shorterLog(partition, wanted);
      this.#halts.delete(partition);
      this.#tailOf(partition).add(after, entries);
    });
  }

  #foldNext(partition: number): Promise<void> {
    return shared(this.#folds, partition, async () => {
      const tail = this.#tailOf(partition);
      const [after, entries] = [tail.stored, tail.batch()];
      if (entries.length === 0) return;
      for (const halt of await this.indexer.fold(partition, after, entries)) this.#notify(halt);
      this.#rejected.handle(partition, after, entries);
      this.announce();
    });
  }

  /** Stores what is in the tail now, if it can, without asking the log. */
  async #foldTail(partition: number): Promise<void> {
    try {
      const tail = this.#tailOf(partition);
      for (const { end } = tail; tail.refresh().stored < Math.min(end, tail.end); ) await this.#foldNext(partition);
    } catch {
      // It is all in the log, and whoever needs it meets the failure.
    }
  }

  #tailOf(partition: number): Tail {
    const tail = this.#tails.get(partition) ?? this.views.newTail(partition);
    this.#tails.set(partition, tail);
    return tail.refresh();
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

  /** Tells the listeners that the views have changed. */
  announce(): void {
    for (const listener of this.#listeners) listener();
  }
}

/** Starts `work`, unless some is under way for that partition. */
function shared(underWay: Map<number, Promise<void>>, partition: number, work: () => Promise<void>): Promise<void> {
  const running = underWay.get(partition) ?? work().finally(() => underWay.delete(partition));
  underWay.set(partition, running);
  return running;
}

function shorterLog(partition: number, offset: number): MinutebookError {
  const fault = `The log no longer holds commit ${offset} of partition ${partition}: it was cut short or swapped for an older copy`;
  return new MinutebookError("corrupt", `${fault}. Restore it, or accept it as it is with "minutebook rebuild".`);
}

function lostBody(space: string, { seq, partition, offset }: Position & { seq: number }): MinutebookError {
  const fault = `commit ${offset} of partition ${partition} has a missing body for event ${seq}, which no erasure names`;
  return new MinutebookError("corrupt", `Space ${quote(space)} is damaged: ${fault}. Restore the log from a backup.`);
}
