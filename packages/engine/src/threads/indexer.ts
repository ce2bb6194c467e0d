import { GAP, textOfCommit } from "@minutebook/core";
import type { FoldInput, Views } from "@minutebook/views";
import type { SentEntry } from "./indexer-service.js";
import { Thread } from "./thread.js";

/** Folding so many events takes about as long as starting a thread. */
const WORTH_A_THREAD = 4000;
/** What a transaction and its sync cost, in events. */
const TRANSACTION = 4;

/**
 * Writes the views. A process starts by doing that itself, and moves it to a thread once it has done enough to pay for
 * one. So a short program never starts a thread, and a busy one indexes beside its appends.
 */
export class Indexer {
  readonly #views: Views;
  #workLeft = WORTH_A_THREAD;
  #thread: Thread | undefined;

  constructor(views: Views) {
    this.#views = views;
  }

  /** As `Views.fold`. */
  async fold(partition: number, after: number, entries: readonly FoldInput[]): Promise<string[]> {
    const work = entries.reduce((sum, { commit }) => sum + commit.events.length, TRANSACTION);
    this.#workLeft -= work;
    if (this.#workLeft < 0) this.#start();
    const thread = this.#thread;
    if (thread && (thread.isReady || work >= WORTH_A_THREAD)) {
      const sent = entries.map(
        ({ position, commit, built }): SentEntry =>
          built ? [position, textOfCommit(commit), built.bytes] : [position, commit === GAP ? undefined : commit],
      );
      try {
        return await thread.call("fold", partition, after, sent);
      } catch (error) {
        if (!thread.hasEnded) throw error;
      }
    }
    return this.#views.fold(partition, after, entries);
  }

  /** At the next fold. */
  moveToThread(): void {
    if (this.#workLeft < Infinity) this.#workLeft = 0;
  }

  /** For a thread that acknowledges nobody's appends. */
  stayInPlace(): void {
    this.#workLeft = Infinity;
  }

  #start(): void {
    if (this.#thread && !this.#thread.hasEnded) return;
    // One that has ended is not replaced at every fold.
    this.#workLeft = WORTH_A_THREAD;
    const { folder, log } = this.#views;
    this.#thread = new Thread({ service: "indexer", settings: { folder, log } });
  }

  async close(): Promise<void> {
    this.stayInPlace();
    await this.#thread?.close();
  }
}
