import { isReserved, MinutebookError } from "@minutebook/core";
import type { Bookmark } from "@minutebook/views";
import type { Replica } from "../replica.js";

const MAX_BACKOFF_MS = 30_000;

/** Work that follows the log, a bounded step at a time. It keeps its own progress. */
export interface Job {
  /**
   * Does some of a space's work. `hurry` means that someone is waiting, so nothing should be held back for batching.
   * Returns how many milliseconds to wait before the next step, or undefined if there is nothing left.
   */
  step(space: string, hurry: boolean, signal: AbortSignal): Promise<number | undefined>;
  /** Whether all the work for the events up to `seq` is done. */
  hasPassed(space: string, seq: number): boolean;
}

export interface SchedulerOptions {
  /** How many spaces may be worked on at once. One space never has two steps under way. */
  concurrency: number;
  onError(space: string, error: unknown): void;
}

interface Waiter {
  seq: number;
  resolve(): void;
  reject(error: unknown): void;
}

/** Runs a job for every space that grows. Spaces take turns, and a step that throws is retried with backoff. */
export class Scheduler {
  readonly #replica: Replica;
  readonly #job: Job;
  readonly #options: SchedulerOptions;
  readonly #stopping = new AbortController();
  /** In the order of their turns. */
  readonly #due = new Set<string>();
  readonly #running = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();
  readonly #waiters = new Map<string, Waiter[]>();
  #bookmark: Bookmark | undefined;
  #wake: NodeJS.Immediate | undefined;

  constructor(replica: Replica, job: Job, options: SchedulerOptions) {
    this.#replica = replica;
    this.#job = job;
    this.#options = options;
    replica.onAdvance(() => this.#soon());
    this.#soon();
  }

  /** Resolves once the job has passed `seq`. Rejects if a step fails first. */
  settle(space: string, seq: number): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#stopping.signal.aborted) return reject(closed());
      if (this.#job.hasPassed(space, seq)) return resolve();
      this.#waiters.set(space, [...(this.#waiters.get(space) ?? []), { seq, resolve, reject }]);
      this.#due.add(space);
      this.#soon();
    });
  }

  /** Steps under way are told to abort, and are not waited for: they may be hanging. */
  stop(): void {
    this.#stopping.abort(closed());
    clearImmediate(this.#wake);
    for (const timer of this.#timers.values()) clearTimeout(timer);
    for (const space of this.#waiters.keys()) this.#release(space, closed());
  }

  #soon(): void {
    if (!this.#stopping.signal.aborted) this.#wake ??= setImmediate(() => this.#dispatch());
  }

  #dispatch(): void {
    this.#wake = undefined;
    try {
      const { names, bookmark } = this.#replica.views.grownSince(this.#bookmark);
      this.#bookmark = bookmark;
      for (const name of names) if (!this.#failures.has(name) && !isReserved(name)) this.#due.add(name);
    } catch (error) {
      this.#options.onError("", error);
    }
    for (const space of this.#due) {
      if (this.#running.size >= this.#options.concurrency) return;
      if (this.#running.has(space)) continue;
      this.#due.delete(space);
      void this.#run(space);
    }
  }

  async #run(space: string): Promise<void> {
    const { signal } = this.#stopping;
    this.#running.add(space);
    clearTimeout(this.#timers.get(space));
    this.#timers.delete(space);
    let waitMs: number | undefined;
    try {
      waitMs = await this.#job.step(space, this.#waiters.has(space), signal);
      this.#failures.delete(space);
      this.#resolvePassed(space);
    } catch (error) {
      if (signal.aborted) return;
      const failures = (this.#failures.get(space) ?? 0) + 1;
      this.#failures.set(space, failures);
      waitMs = Math.min(100 * 2 ** failures, MAX_BACKOFF_MS);
      this.#options.onError(space, error);
      this.#release(space, error);
    } finally {
      this.#running.delete(space);
    }
    if (!signal.aborted) this.#again(space, waitMs);
  }

  #again(space: string, waitMs: number | undefined): void {
    const enqueue = (): void => {
      this.#due.add(space);
      this.#soon();
    };
    if (waitMs === 0) enqueue();
    else if (this.#waiters.has(space)) this.#timers.set(space, setTimeout(enqueue, waitMs ?? 10));
    else if (waitMs !== undefined) this.#timers.set(space, setTimeout(enqueue, waitMs).unref());
    this.#soon();
  }

  #resolvePassed(space: string): void {
    const waiting: Waiter[] = [];
    for (const waiter of this.#waiters.get(space) ?? []) {
      if (this.#job.hasPassed(space, waiter.seq)) waiter.resolve();
      else waiting.push(waiter);
    }
    if (waiting.length > 0) this.#waiters.set(space, waiting);
    else this.#waiters.delete(space);
  }

  #release(space: string, error: unknown): void {
    for (const { reject } of this.#waiters.get(space) ?? []) reject(error);
    this.#waiters.delete(space);
  }
}

function closed(): MinutebookError {
  return new MinutebookError("unavailable", "The book was closed before its background work had caught up.");
}
