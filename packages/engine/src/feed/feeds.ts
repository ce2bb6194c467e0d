import {
  type AnyFeedName,
  bookFeedQuerySchema,
  type Change,
  type FeedQuery,
  feedNameSchema,
  feedQuerySchema,
  type Grant,
  hasRole,
  MinutebookError,
  stoppable,
  validate,
} from "@minutebook/core";
import { asViewer } from "../access/participant.js";
import type { BookServices, SpaceHandle } from "../handle.js";
import { projectionFeed } from "../projections/feed.js";
import { BookTrack } from "./book-track.js";
import { type ChangeLine, followTrack } from "./pages.js";
import { SpaceTrack } from "./space-track.js";

/** The one view that each filter is for. */
const FILTERS = { owner: "state", subject: "tether" } as const;

export type FeedPages = AsyncGenerator<readonly ChangeLine[]>;

export async function* spaceFeed(
  handle: SpaceHandle<"replica" | "growth" | "projections">,
  input: unknown,
  signal: AbortSignal,
): FeedPages {
  const query = checkFilters(asViewer(handle, validate(feedQuerySchema, input, "Options")));
  const { services, space, role = "admin" } = handle;
  const names = [...feedNameSchema.options, ...services.projections.definitions.map(({ name }) => name)];
  if (!names.includes(query.view)) {
    throw new MinutebookError("invalid", `Options: "view" must be one of ${names.join(", ")}.`, { field: "view" });
  }
  await handle.flushExpiries();
  const view = feedNameSchema.safeParse(query.view).data;
  if (!view) return yield* projectionFeed(handle, query, signal);
  const hidesReceipts = !hasRole({ role }, "auditor");
  yield* followTrack(
    services,
    new SpaceTrack(services.replica, space, { ...query, view, hidesReceipts }),
    query,
    signal,
  );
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
export function changesOf<V extends AnyFeedName>(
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
    if (query[field] === undefined || query.view === FILTERS[field]) continue;
    const message = `The ${query.view} view cannot be filtered by "${field}". Use "owner" with state, and "subject" with tether.`;
    throw new MinutebookError("invalid", message, { field });
  }
  return query;
}
