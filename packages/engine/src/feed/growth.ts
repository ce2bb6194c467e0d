import type { Bookmark } from "@minutebook/views";
import type { Replica } from "../replica.js";

/** A waiter looks again this often in any case. The timer also keeps its process alive, which the log's does not. */
const LOOK_AGAIN_MS = 5000;

/** Wakes those who wait for a space to grow. A commit costs nothing for those who wait on other spaces. */
export class Growth {
  readonly #replica: Replica;
  readonly #waiting = new Map<string | undefined, Set<() => void>>();
  #bookmark: Bookmark | undefined;
  #due = false;

  constructor(replica: Replica, stopping: AbortSignal) {
    this.#replica = replica;
    stopping.addEventListener("abort", () => this.#wake(this.#waiting.keys()));
    replica.foldsAtOnce = (space) => this.#waiting.has(space) || this.#waiting.has(undefined);
    replica.onAdvance(() => {
      if (this.#due || this.#waiting.size === 0) return;
      this.#due = true;
      // In the next turn, so that writers get their receipts first.
      setImmediate(() => this.#wake(this.#grown()));
    });
  }

  /** Resolves when a space, or any if none is named, may have grown; also on a signal, a timeout or closing. */
  next(space: string | undefined, signal?: AbortSignal, timeoutMs = LOOK_AGAIN_MS): Promise<void> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const waiters = this.#waiting.get(space) ?? new Set();
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        if (waiters.delete(wake) && waiters.size === 0) this.#waiting.delete(space);
        resolve();
      };
      const timer = setTimeout(wake, timeoutMs);
      signal?.addEventListener("abort", wake);
      this.#waiting.set(space, waiters.add(wake));
    });
  }

  #grown(): Iterable<string | undefined> {
    this.#due = false;
    try {
      const { names, bookmark } = this.#replica.views.grownSince(this.#bookmark);
      this.#bookmark = bookmark;
      return [...names, undefined];
    } catch {
      // Each waiter meets the failure itself, on the read that this prompts.
      return this.#waiting.keys();
    }
  }

  #wake(spaces: Iterable<string | undefined>): void {
    for (const space of [...spaces]) for (const wake of this.#waiting.get(space) ?? []) wake();
  }
}
