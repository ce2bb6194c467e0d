// How `minutebook project` stands. The Writer and the projections, if there are any, run because the book is open.
import { setTimeout as sleep } from "node:timers/promises";
import { MinutebookError } from "@minutebook/core";
import type { Book, Health } from "@minutebook/engine";

const POLL_MS = 50;

export interface Projector {
  book: Book;
  publishers: Awaited<ReturnType<Book["publish"]>>;
}

export interface ProjectorStatus extends Health {
  views: ReturnType<Projector["publishers"][number]["status"]>[];
}

/** With no projector, the store is still being opened. */
export async function statusOf(projector: Projector | undefined): Promise<ProjectorStatus> {
  if (!projector) return { ready: false, partitions: [], foreign: [], views: [] };
  const health = await projector.book.health();
  const views = projector.publishers.map((each) => each.status());
  return { ...health, ready: health.ready && views.every(({ error }) => error === undefined), views };
}

export async function untilPublished(projector: Projector): Promise<void> {
  for (const name of await projector.book.spaces()) await projector.book.space(name).settled();
  for (;;) {
    const { partitions, views } = await statusOf(projector);
    const error = [...partitions, ...views].find((each) => each.error)?.error;
    if (error) throw new MinutebookError("unavailable", error);
    if (views.every(({ lag }) => lag === 0)) return;
    await sleep(POLL_MS);
  }
}
