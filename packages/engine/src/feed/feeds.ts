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
  opens,
  type Role,
  stoppable,
  validate,
} from "@minutebook/core";
import { asViewer } from "../access/participant.js";
import type { BookServices, SpaceHandle } from "../handle.js";
import { projectionFeed } from "../projections/feed.js";
import { bookTrack } from "./book-track.js";
import { type FeedPages, followTrack } from "./pages.js";
import { spaceTrack } from "./space-track.js";
import { builtInSource, type Source, type Track } from "./track.js";

type Uses = "replica" | "growth" | "projections";

/** The one view that each filter is for. */
const FILTERS = { owner: "state", subject: "tether" } as const;

export async function* spaceFeed(handle: SpaceHandle<Uses>, input: unknown, signal: AbortSignal): FeedPages {
  const { services, space, role = "admin" } = handle;
  const query = checkView(services, asViewer(handle, validate(feedQuerySchema, input, "Options")));
  await handle.flushExpiries();
  yield* follow(services, role, query, (source) => spaceTrack(services.replica, source, space), signal);
}

export async function* bookFeed(
  services: BookServices<Uses | "expiry">,
  grant: Grant,
  input: unknown,
  signal: AbortSignal,
): FeedPages {
  const { prefix = "", ...asked } = validate(bookFeedQuerySchema, input, "Options");
  const query = checkView(services, asViewer(grant, asked));
  await services.replica.catchUp();
  await services.expiry.flushAll((space) => space.startsWith(prefix) && opens(grant, space));
  yield* follow(services, grant.role, query, (source) => bookTrack(services.replica, source, grant, prefix), signal);
}

function follow<P>(
  services: BookServices<Uses>,
  role: Role,
  asked: FeedQuery,
  trackOf: (source: Source) => Track<P>,
  signal: AbortSignal,
): FeedPages {
  const query = { ...asked, hidesReceipts: !hasRole({ role }, "auditor") };
  const view = feedNameSchema.safeParse(query.view).data;
  if (!view) return projectionFeed(services, role, query, trackOf, signal);
  return followTrack(services, trackOf(builtInSource({ ...query, view })), query, signal);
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

function checkView<Q extends FeedQuery>({ projections }: BookServices<"projections">, query: Q): Q {
  const names = [...feedNameSchema.options, ...projections.definitions.map(({ name }) => name)];
  if (!names.includes(query.view))
    throw new MinutebookError("invalid", `Options: "view" must be one of ${names.join(", ")}.`, { field: "view" });
  for (const field of ["owner", "subject"] as const) {
    if (query[field] === undefined || query.view === FILTERS[field]) continue;
    const message = `The ${query.view} view cannot be filtered by "${field}". Use "owner" with state, and "subject" with tether.`;
    throw new MinutebookError("invalid", message, { field });
  }
  return query;
}
