import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { FoldInput, Views } from "@minutebook/views";
import { toSend } from "./sent-entries.js";
import { Thread } from "./thread.js";

/** Until the code is warm, folding so many events takes about as long as starting a thread. */
const WORTH_A_THREAD = 2000;
/** While the thread starts, fewer than this are folded in place. */
const WORTH_WAITING = 500;
/** What a transaction and its sync cost, in events. */
const TRANSACTION = 2;

/**
 * Writes the views. A process starts by doing that itself, and moves it to a thread once it has done enough to pay for
 * one. So a short program never starts a thread, and a busy one indexes beside its appends.
 */
export class Indexer {
  readonly #views: Views;
  #workLeft = WORTH_A_THREAD;
  #thread: Thread | undefined;
  #offers: MessagePort | undefined;

  constructor(views: Views) {
    this.#views = views;
  }

  get isOnThread(): boolean {
    return this.#thread?.isReady ?? false;
  }

  /** Told of events before they are appended, so that the thread loads meanwhile. With no number, it starts anyway. */
  expect(events = WORTH_A_THREAD): void {
    this.#workLeft -= events;
    if (this.#workLeft > 0 || (this.#thread && !this.#thread.hasEnded)) return;
    // One that has ended is not replaced at every fold.
    this.#workLeft = WORTH_A_THREAD;
    const { folder, log } = this.#views;
    const { port1, port2: offers } = new MessageChannel();
    this.#offers = port1;
    this.#thread = new Thread({ service: "indexer", settings: { folder, log, offers }, transferList: [offers] });
  }

  /**
   * Lets the transaction under way take a large commit too, if that is there in time. Each transaction writes the end of
   * every series that it touches, so fewer cost much less. Only for the embedded log, which has one partition.
   */
  offer(entry: FoldInput): void {
    if (entry.commit.events.length >= WORTH_WAITING) this.#offers?.postMessage(toSend(entry));
  }

  /** As `Views.fold`. */
  async fold(partition: number, after: number, entries: readonly FoldInput[]): Promise<string[]> {
    const eventsOf = (some: readonly FoldInput[]): number =>
      some.reduce((sum, { commit }) => sum + commit.events.length, 0);
    this.expect(TRANSACTION + eventsOf(entries.filter(({ built }) => !built)));
    const thread = this.#thread;
    if (thread && (thread.isReady || eventsOf(entries) >= WORTH_WAITING)) {
      try {
        return await thread.call("fold", partition, after, entries.map(toSend));
      } catch (error) {
        if (!thread.hasEnded) throw error;
      }
    }
    return this.#views.fold(partition, after, entries);
  }

  /** For a thread that acknowledges nobody's appends. */
  stayInPlace(): void {
    this.#workLeft = Infinity;
  }

  async close(): Promise<void> {
    this.stayInPlace();
    await this.#thread?.close();
  }
}
