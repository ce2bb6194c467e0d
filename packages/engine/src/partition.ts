/*
 *   log ─► tail, in memory ─► indexer ─► the stored views
 *            │                              │
 *            appends are judged here        reads wait here, for their own space's commits alone
 */
import { setImmediate as nextTurn } from "node:timers/promises";
import { FOREIGN, GAP, hasCode, type LogEntry, MinutebookError } from "@minutebook/core";
import type { Log } from "@minutebook/log";
import { type FoldInput, fingerprintOf, type Tail, type Views } from "@minutebook/views";
import type { Contact } from "./cluster/contact.js";
import type { Indexer } from "./threads/indexer.js";

/** Compaction may remove what these stood for. */
const PASSING_FINGERPRINTS = [fingerprintOf(GAP), fingerprintOf(FOREIGN)];

export type OnProgress = (done: number, total: number) => void;

/** What the partitions of a node share. */
interface Node {
  log: Log;
  views: Views;
  contact: Contact;
  indexer: Indexer;
  notify(notice: string): void;
}

/** Told that the views have taken the entries that follow an offset. */
type OnStored = (after: number, entries: readonly LogEntry[]) => void;

/** Moves one partition of the log into the views. Callers share each read of the log, and each transaction. */
export class Partition {
  readonly number: number;
  /** The damage that stops it, if any does. */
  halt: string | undefined;
  readonly #node: Node;
  readonly #onStored: OnStored;
  readonly #tail: Tail;
  #reading: Promise<void> | undefined;
  #folding: Promise<void> | undefined;
  #isFoldDue = false;
  /** Whether the views are known to be a prefix of the log. */
  #isChecked = false;

  constructor(number: number, node: Node, onStored: OnStored) {
    this.#onStored = onStored;
    this.number = number;
    this.#node = node;
    this.#tail = node.views.newTail(number);
  }

  /** What has been read of the log, and is not yet in the views. */
  get tailBytes(): number {
    return this.#tail.bytes;
  }

  /** Whether the views have caught up since they were last emptied. Until then they may show what was long withdrawn. */
  isWhole(): boolean {
    return !this.#node.log.remote || this.#node.views.isWhole(this.number);
  }

  /** Where the log now ends. */
  async end(): Promise<number> {
    const offset = await this.#node.contact.end(this.number);
    if (!this.#isChecked) await this.#checkPrefix();
    return offset;
  }

  /** Takes a commit that this process has just appended, which spares reading it back. */
  add(entry: FoldInput): void {
    this.#tail.add(entry.position.offset - 1, [entry]);
    if (this.#folding && this.#tail.isOneBatch) this.#node.indexer.offer(entry);
    this.#keepBusy();
  }

  /**
   * Calls `use` once the tail reaches an offset, and has room for more of a space. The tail is good only during the
   * call, since the stored views move on beneath it.
   */
  async withTail<T>(space: string, offset: number, use: (tail: Tail) => T): Promise<T> {
    for (const tail = this.#tail; ; ) {
      if (tail.refresh().isFull(space)) await this.#foldNext();
      else if (tail.end < offset) await this.#readNext(offset);
      else return use(tail);
    }
  }

  /** The offset of the last commit so far that bears on a space. */
  async neededBy(space: string): Promise<number> {
    if (!this.isWhole()) return this.catchUp();
    const end = await this.end();
    return this.withTail(space, end, (tail) => Math.min(end, tail.neededBy(space)));
  }

  /** Resolves once the views hold the commit at an offset. */
  async reach(offset: number, onProgress?: OnProgress): Promise<void> {
    for (let passes = 0, tail = this.#tail.refresh(); tail.stored < offset; passes++) {
      if (passes > 1) await nextTurn();
      if (tail.end === tail.stored) await this.#readNext(offset);
      const folding = this.#foldNext();
      // While the indexer is at work. A failure is met again when its commits are wanted.
      if (tail.end < offset && !tail.isFull()) this.#readNext(offset).catch(() => {});
      await folding;
      tail.refresh();
      onProgress?.(Math.min(tail.stored, offset), offset);
    }
  }

  /** Returns the offset that was reached. */
  async catchUp(onProgress?: OnProgress): Promise<number> {
    const offset = await this.end();
    await this.reach(offset, onProgress);
    if (!this.isWhole()) this.#node.views.markWhole({ partition: this.number, offset });
    return offset;
  }

  /** Stores what is in the tail now, if it can, without asking the log. */
  async storeTail(): Promise<void> {
    try {
      const tail = this.#tail.refresh();
      for (const { end } = tail; tail.refresh().stored < Math.min(end, tail.end); ) await this.#foldNext();
    } catch {
      // It is all in the log, and whoever needs it meets the failure.
    }
  }

  /** `storeTail`, after this turn's receipts have gone out. */
  storeSoon(): void {
    if (this.#isFoldDue) return;
    this.#isFoldDue = true;
    setImmediate(() => {
      this.#isFoldDue = false;
      void this.storeTail();
    });
  }

  #readNext(wanted: number): Promise<void> {
    this.#reading ??= this.#read(wanted).finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #read(wanted: number): Promise<void> {
    const { log, notify } = this.#node;
    const after = this.#tail.refresh().end;
    if (after >= wanted) return;
    const entries = await log.read(this.number, after).catch((error: unknown) => {
      if (!hasCode(error, "corrupt")) throw error;
      if (log.partitions > 1 && this.halt !== error.message) notify(error.message);
      this.halt = error.message;
      throw error;
    });
    if (entries.length === 0) throw this.#shorterLog(wanted);
    this.halt = undefined;
    this.#tail.refresh().add(after, entries);
  }

  #foldNext(): Promise<void> {
    this.#folding ??= this.#fold()
      .finally(() => {
        this.#folding = undefined;
      })
      .then(() => this.#keepBusy());
    return this.#folding;
  }

  /** The indexer's thread bounds the rate of appends, so it must not wait for this one to find the time. */
  #keepBusy(): void {
    if (this.#node.indexer.isOnThread && this.#tail.isBusy) this.#foldNext().catch(() => {});
  }

  async #fold(): Promise<void> {
    const { indexer, notify } = this.#node;
    const [after, entries] = [this.#tail.refresh().stored, this.#tail.batch()];
    if (entries.length === 0) return;
    for (const halt of await indexer.fold(this.number, after, entries)) notify(halt);
    this.#onStored(after, entries);
  }

  async #checkPrefix(): Promise<void> {
    const folded = this.#node.views.foldedTo(this.number);
    if (folded) {
      const [entry] = await this.#node.log.read(this.number, folded.offset - 1);
      const isSame = entry && [...PASSING_FINGERPRINTS, fingerprintOf(entry.commit)].includes(folded.fingerprint);
      if (!isSame) throw this.#shorterLog(folded.offset);
    }
    this.#isChecked = true;
  }

  #shorterLog(offset: number): MinutebookError {
    const fault = `The log no longer holds commit ${offset} of partition ${this.number}: it was cut short or swapped for an older copy`;
    return new MinutebookError("corrupt", `${fault}. Restore it, or accept it as it is with "minutebook rebuild".`);
  }
}
