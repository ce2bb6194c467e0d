import {
  bookFeedQuerySchema,
  type Change,
  type FeedQuery,
  feedQuerySchema,
  type Grant,
  MinutebookError,
  stoppable,
  type ViewName,
  validate,
} from "@minutebook/core";
import { FEED_VIEWS } from "@minutebook/views";
import { asViewer } from "../access/participant.js";
import type { BookServices, SpaceHandle } from "../handle.js";
import { BookTrack } from "./book-track.js";
import { type ChangeLine, followTrack } from "./pages.js";
import { SpaceTrack } from "./space-track.js";

export type FeedPages = AsyncGenerator<readonly ChangeLine[]>;

export async function* spaceFeed(
  handle: SpaceHandle<"replica" | "growth">,
  input: unknown,
  signal: AbortSignal,
): FeedPages {
  const query = checkFilters(asViewer(handle, validate(feedQuerySchema, input, "Options")));
  await handle.flushExpiries();
  yield* followTrack(handle.services, new SpaceTrack(handle.services.replica, handle.space, query), query, signal);
}

export async function* bookFeed(
  services: BookServices<"replica" | "growth" | "expiry">,
  grant: Grant,
  input: unknown,
  signal: AbortSignal,
): FeedPages {
  const query = checkFilters(asViewer(grant, validate(bookFeedQuerySchema, input, "Options")));
  const track = new BookTrack(services.replica, query, grant);
  await track.catchUp();
  await services.expiry.flushAll((space) => track.follows(space));
  yield* followTrack(services, track, query, signal);
}

/** A feed, change by change. */
export function changesOf<V extends ViewName>(
  options: { signal?: AbortSignal } | undefined,
  open: (query: unknown, signal: AbortSignal) => FeedPages,
): AsyncIterableIterator<Change<V>> {
  const { signal, ...query } = options ?? {};
  return stoppable(signal, async function* (stopped) {
    for await (const page of open(query, stopped)) {
      for (const { json } of page) {
        if (stopped.aborted) return;
        yield JSON.parse(json) as Change<V>;
      }
    }
  });
}

function checkFilters<Q extends FeedQuery>(query: Q): Q {
  for (const field of ["owner", "subject"] as const) {
    if (query[field] === undefined || FEED_VIEWS[query.view].filters.includes(field)) continue;
    const message = `The ${query.view} view cannot be filtered by "${field}". Use "owner" with state, and "subject" with tether.`;
    throw new MinutebookError("invalid", message, { field });
  }
  return query;
}
