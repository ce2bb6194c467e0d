import type { LogEntry } from "@minutebook/core";
import type { Log } from "@minutebook/log";
import type { Views } from "@minutebook/views";
import { unlessLate } from "./contact.js";

const NOTICES_PER_PAGE = 10;

/** Deals with what the ledger did not take: it tells of foreign records, and has the log drop losers' bodies. */
export class RejectedCommits {
  readonly #log: Log;
  readonly #views: Views;
  readonly #notify: (notice: string) => void;
  /** In each partition. A rebuild passes the same records again. */
  readonly #toldThrough = new Map<number, number>();
  #discarding: Promise<void> = Promise.resolve();

  constructor(log: Log, views: Views, notify: (notice: string) => void) {
    this.#log = log;
    this.#views = views;
    this.#notify = notify;
  }

  /** After a page of one partition has been folded. */
  handle(partition: number, after: number, entries: readonly LogEntry[]): void {
    let page: Map<number, LogEntry> | undefined;
    let foreign = 0;
    for (const rejection of this.#views.rejected({ partition, offset: after })) {
      page ??= new Map(entries.map((entry) => [entry.position.offset, entry]));
      const entry = rejection.partition === partition ? page.get(rejection.offset) : undefined;
      if (!entry) break;
      if (rejection.space !== undefined) this.#discard(entry);
      else if (rejection.offset > (this.#toldThrough.get(partition) ?? 0)) {
        this.#toldThrough.set(partition, rejection.offset);
        const where = `offset ${rejection.offset} of partition ${partition}`;
        if (++foreign <= NOTICES_PER_PAGE) this.#notify(`The record at ${where} is skipped: ${rejection.reason}.`);
      }
    }
    if (foreign > NOTICES_PER_PAGE) this.#notify(`So are ${foreign - NOTICES_PER_PAGE} more records that follow it.`);
  }

  /** Gives the discards that have begun a moment to end. A log that is out of reach must not hold up closing. */
  drain(): Promise<void> {
    return unlessLate(this.#discarding);
  }

  /** Every node does this, so one that fails is not missed; an erasure sweeps up whatever all of them left. */
  #discard({ position, commit }: LogEntry): void {
    if (!this.#log.discard || commit.events.every(({ body }) => body === null)) return;
    this.#discarding = this.#discarding.then(() => this.#log.discard?.(position)).catch(() => {});
  }
}
