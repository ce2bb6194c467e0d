/*
 *   subscriber pulls ─► read one page from its place ─► at the end? wait for growth ─► …
 *
 * 1. Nothing is queued for a subscriber. It holds a place and at most one page, so a slow one holds up nobody.
 * 2. A page is read within one turn of the event loop, and bounded in work and in size.
 * 3. Subscribers that are at the same place in the same turn share one page.
 */
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Change, type FeedQuery, MinutebookError } from "@minutebook/core";
import type { BookServices } from "../handle.js";
import type { Track } from "./track.js";

type Services = BookServices<"replica" | "growth">;

const PAGE_STEPS = 1000;
const PAGE_CHARS = 128_000;

/** A change as JSON. Text can be shared between subscribers, which an object that they might alter cannot. */
export interface ChangeLine {
  cursor: string;
  op: Change["op"];
  json: string;
}

interface Page<P> {
  lines: readonly ChangeLine[];
  at: P;
  full: boolean;
}

const pagesOfTurn = (): Map<string, Page<unknown>> => new Map();

/** The first page is empty, and says that the feed has opened. It ends on `signal`, or when the book closes. */
export async function* followTrack<P>(
  services: Services,
  track: Track<P>,
  query: FeedQuery,
  signal: AbortSignal,
): AsyncGenerator<readonly ChangeLine[]> {
  const opened = await track.open(query.after);
  const last = query.follow === false ? opened.end : undefined;
  yield [];
  for (let at = opened.start; !signal.aborted && !services.stopping.aborted; ) {
    const page = await nextPage(services, track, query, at, last);
    at = page.at;
    if (page.lines.length > 0) yield page.lines;
    if (page.full) await nextTurn();
    else if (last) return;
    else if (page.lines.length === 0 && track.covers(page.end, track.end()))
      await services.growth.next(track.space, signal);
  }
}

/** A rebuild or an erasure takes the views back, and another process may do so in the middle of a page. */
async function nextPage<P>(
  services: Services,
  track: Track<P>,
  query: FeedQuery,
  at: P,
  last?: P,
): Promise<Page<P> & { end: P }> {
  const { views } = services.replica;
  for (;;) {
    const build = views.build();
    try {
      if (!track.covers(track.end(), last ?? at)) await track.catchUp();
      const end = track.end();
      if (!track.covers(end, last ?? at)) throw shorterLog();
      const page = sharedPage(services, track, query, at, last ?? end);
      if (views.build() === build) return { ...page, end };
    } catch (error) {
      if (views.build() === build) throw error;
    }
  }
}

function sharedPage<P>(services: Services, track: Track<P>, query: FeedQuery, from: P, end: P): Page<P> {
  const pages = services.perBook(pagesOfTurn);
  if (pages.size === 0) setImmediate(() => pages.clear());
  const key = `${services.replica.views.build()} ${track.identity} ${track.cursorOf(from)} ${track.cursorOf(end)}`;
  const page = (pages.get(key) as Page<P> | undefined) ?? readPage(track, query, from, end);
  pages.set(key, page);
  return page;
}

function readPage<P>(track: Track<P>, { view }: FeedQuery, from: P, end: P): Page<P> {
  const lines: ChangeLine[] = [];
  let [at, steps, chars] = [from, 0, 0];
  for (const { at: reached, space, delta } of track.walk(from, end)) {
    at = reached;
    if (delta) {
      const cursor = track.cursorOf(at);
      const json = JSON.stringify({ cursor, space, view, ...delta });
      lines.push({ cursor, op: delta.op, json });
      chars += json.length;
    }
    if (++steps >= PAGE_STEPS || chars >= PAGE_CHARS) return { lines, at, full: true };
  }
  return { lines, at, full: false };
}

function shorterLog(): MinutebookError {
  const fault = "The log no longer holds all that this feed has delivered: it was swapped for an older copy";
  return new MinutebookError("corrupt", `${fault}. Subscribe again, from a snapshot.`);
}
