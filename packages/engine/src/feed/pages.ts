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
import { SourceBehind, type Step, type Track } from "./track.js";

type Services = BookServices<"replica" | "growth">;

const PAGE_STEPS = 1000;
const PAGE_CHARS = 128_000;

/** A change as JSON. Text can be shared between subscribers, which an object that they might alter cannot. */
export interface ChangeLine {
  cursor: string;
  op: Change["op"];
  space?: string;
  id?: string;
  json: string;
}

export type FeedPages = AsyncGenerator<readonly ChangeLine[]>;

interface Page<P> {
  lines: readonly ChangeLine[];
  at: P;
  /** Where it could have read to. */
  end: P;
  isFull: boolean;
  /** What it stopped for. */
  behind?: SourceBehind;
}

const pagesOfTurn = (): Map<string, Page<unknown>> => new Map();

/** The first page is empty, and says that the feed has opened. It ends on `signal`, on closing, or once it `isOutdated`. */
export async function* followTrack<P>(
  services: Services,
  track: Track<P>,
  { after, ...query }: FeedQuery,
  signal: AbortSignal,
  isOutdated = (): boolean => false,
): FeedPages {
  const { replica, stopping, growth } = services;
  const opened = await track.open(after);
  const identity = `${track.identity} ${JSON.stringify(query)}`;
  const last = query.follow === false ? opened.end : undefined;
  const pageFrom = async (at: P): Promise<Page<P>> => {
    if (!track.covers(track.end(), last ?? at)) await track.catchUp();
    if (!track.covers(track.end(), last ?? at)) throw shorterLog();
    const [end, pages] = [last ?? track.end(), services.perBook(pagesOfTurn)];
    if (pages.size === 0) setImmediate(() => pages.clear());
    const key = `${replica.views.build()} ${identity} ${track.cursorOf(at)} ${track.cursorOf(end)}`;
    if (!pages.has(key)) pages.set(key, readPage(track, query.view, at, end));
    return pages.get(key) as Page<P>;
  };
  yield [];
  for (let at = opened.start; !signal.aborted && !stopping.aborted; ) {
    // A rebuild or an erasure takes the views back, and another process may do so in the middle of a page.
    const build = replica.views.build();
    const page = await pageFrom(at).catch((error: unknown) => {
      if (!stopping.aborted && replica.views.build() === build) throw error;
    });
    if (!page || replica.views.build() !== build) continue;
    if (isOutdated()) return;
    at = page.at;
    if (page.lines.length > 0) yield page.lines;
    await page.behind?.catchUp().catch((error: unknown) => {
      if (!stopping.aborted) throw error;
    });
    if (page.isFull) await nextTurn();
    else if (last) return;
    else if (page.lines.length === 0 && track.covers(page.end, track.end())) await growth.next(track.space, signal);
  }
}

function readPage<P>(track: Track<P>, view: string, from: P, end: P): Page<P> {
  const lines: ChangeLine[] = [];
  let [at, steps, chars] = [from, 0, 0];
  try {
    for (const { at: reached, space, delta } of track.walk(from, end)) {
      at = reached;
      if (delta) {
        const line = lineOf(track.cursorOf(at), space, view, delta);
        lines.push(line);
        chars += line.json.length;
      }
      if (++steps >= PAGE_STEPS || chars >= PAGE_CHARS) return { lines, at, end, isFull: true };
    }
  } catch (error) {
    if (error instanceof SourceBehind) return { lines, at, end, isFull: true, behind: error };
    throw error;
  }
  return { lines, at, end, isFull: false };
}

export function lineOf(
  cursor: string,
  space: string | undefined,
  view: string,
  delta: NonNullable<Step<unknown>["delta"]>,
): ChangeLine {
  return { cursor, op: delta.op, space, id: delta.id, json: JSON.stringify({ cursor, space, view, ...delta }) };
}

function shorterLog(): MinutebookError {
  const fault = "The log no longer holds all that this feed has delivered: it was swapped for an older copy";
  return new MinutebookError("corrupt", `${fault}. Subscribe again, from a snapshot.`);
}
