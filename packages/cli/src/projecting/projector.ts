import { setTimeout as sleep } from "node:timers/promises";
import { MinutebookError, type ViewName } from "@minutebook/core";
import type { Book, Health } from "@minutebook/engine";
import { notice } from "../terminal/output.js";
import { stopSignal, untilAborted } from "../terminal/signals.js";

const POLL_MS = 50;

type Publisher = Awaited<ReturnType<Book["publish"]>>[number];
type Published = ReturnType<Publisher["status"]>;

export interface ProjectorOptions {
  to: string;
  views: readonly ViewName[];
  replay?: boolean;
  once?: boolean;
}

export interface ProjectorStatus extends Health {
  views: Published[];
}

/** One run of `minutebook project`. The Writer and the projections, if there are any, run because the book is open. */
export class Projector {
  #running: { book: Book; publishers: Publisher[] } | undefined;

  /** Until a signal, or with `once` until all is published. */
  async run(book: Book, { to, views, replay, once }: ProjectorOptions): Promise<Published[]> {
    const publishers = await book.publish(to, views, replay);
    const published = (): Published[] => publishers.map((each) => each.status());
    this.#running = { book, publishers };
    try {
      if (!once) {
        const stop = stopSignal();
        const topics = published().map(({ topic }) => topic);
        notice(topics.length > 0 ? `Publishing to ${topics.join(", ")}.` : "Following the log.");
        await untilAborted(stop);
        return published();
      }
      for (const name of await book.spaces()) await book.space(name).settled();
      for (;;) {
        const status = await this.status();
        const error = [...status.partitions, ...status.views].find((each) => each.error)?.error;
        if (error) throw new MinutebookError("unavailable", error);
        if (status.views.every(({ lag }) => lag === 0)) return status.views;
        await sleep(POLL_MS);
      }
    } finally {
      this.#running = undefined;
    }
  }

  async status(): Promise<ProjectorStatus> {
    if (!this.#running) return { ready: false, partitions: [], foreign: [], views: [] };
    const { book, publishers } = this.#running;
    const health = await book.health();
    const views = publishers.map((each) => each.status());
    return { ...health, ready: health.ready && views.every(({ error }) => error === undefined), views };
  }
}
