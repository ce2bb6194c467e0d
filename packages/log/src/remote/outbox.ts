/*
 *   waiting ─► pack ─► send ─► offsets
 *               ▲        │ no answer
 *               └─ no ── is it in the log? ─ yes ─► offsets
 *
 * 1. One batch is in flight at a time, so commits land in the order of their calls. All that waits shares the next.
 * 2. Nothing rests on a client's idempotence. What became of a batch is learnt from the log.
 * 3. A batch that was not found may still land later, beside its replacement. The ledger rejects the second.
 * 4. When a batch fails, so does all that waits behind it. No caller waits for two deadlines.
 */
import { type Commit, commitBytes, hasCode, LIMITS, MinutebookError, messageOf } from "@minutebook/core";
import { NotStored } from "./backend.js";
import type { Retrier } from "./retrier.js";

/** What a record costs beyond its lines, at most. */
const COMMIT_OVERHEAD_BYTES = 300;

/** A batch on its way. Both calls give the offsets of its commits. */
export interface Delivery {
  send(): Promise<number[]>;
  find(): Promise<number[] | undefined>;
}

interface Waiting {
  commit: Commit;
  resolve(offset: number): void;
  reject(error: unknown): void;
}

/** The appends of one handle to one partition. */
export class Outbox {
  readonly #retrier: Retrier;
  readonly #pack: (commits: Commit[]) => Promise<Delivery>;
  readonly #waiting: Waiting[] = [];
  #busy = false;

  constructor(retrier: Retrier, pack: (commits: Commit[]) => Promise<Delivery>) {
    this.#retrier = retrier;
    this.#pack = pack;
  }

  post(commit: Commit): Promise<number> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ commit, resolve, reject });
      if (!this.#busy) setImmediate(() => this.#drain());
      this.#busy = true;
    });
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      const bytesOf = ({ commit }: Waiting): number => commitBytes(commit) + COMMIT_OVERHEAD_BYTES;
      const group = takeFitting(this.#waiting, LIMITS.commitBytes, bytesOf);
      const sent: Delivery[] = [];
      const commits = group.map(({ commit }) => commit);
      try {
        const offsets = await this.#retrier.run((signal) => this.#deliver(commits, sent, signal));
        for (const [at, { resolve }] of group.entries()) resolve(offsets[at] as number);
      } catch (error) {
        for (const { reject } of group) reject(sent.length > 0 ? unknownOutcome(error) : error);
        if (!hasCode(error, "too_large")) for (const { reject } of this.#waiting.splice(0)) reject(error);
      }
    }
    this.#busy = false;
  }

  async #deliver(commits: Commit[], sent: Delivery[], signal: AbortSignal): Promise<number[]> {
    for (const earlier of sent) {
      const offsets = await earlier.find();
      if (offsets) return offsets;
    }
    const batch = await this.#pack(commits);
    signal.throwIfAborted();
    sent.push(batch);
    try {
      return await batch.send();
    } catch (error) {
      if (error instanceof NotStored || hasCode(error, "forbidden") || hasCode(error, "too_large")) sent.pop();
      throw error;
    }
  }
}

/** Removes from the front of a queue as many as fit, and one at least. */
export function takeFitting<T>(queue: T[], mostBytes: number, bytesOf: (item: T) => number): T[] {
  let bytes = 0;
  const over = queue.findIndex((item, at) => {
    bytes += bytesOf(item);
    return at > 0 && bytes > mostBytes;
  });
  return queue.splice(0, over < 0 ? queue.length : over);
}

function unknownOutcome(cause: unknown): MinutebookError {
  const message = `The events were sent, and may or may not be stored. Append again with the same ids. ${messageOf(cause)}`;
  return new MinutebookError("unknown_outcome", message, { cause });
}
