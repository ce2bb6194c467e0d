import {
  type EventsOptions,
  type Handlers,
  type SpaceBase,
  type SpaceMethods,
  type StoredEvent,
  spaceClass,
} from "@minutebook/core";
import { followFeed } from "./feed.js";
import { call, forEachOperation, type Remote, requestOf, routes } from "./operations.js";
import { append, BYTES_TYPE, importMessages } from "./writes.js";

const EVENTS_PAGE = 500;

/** A space on a server. Each method is that of the library's `Space`, with the same results and errors. */
export interface RemoteSpace extends SpaceBase, SpaceMethods {}

/** A method is one plain request, unless it is named here. */
const handlers: Handlers<Remote, SpaceMethods> = {
  ...forEachOperation<Handlers<Remote, SpaceMethods>>("", (name) => {
    return (remote: Remote, ...args: unknown[]) => call(remote, name, args);
  }),
  append,
  import: importMessages,
  importFile: (remote, file, options) => call(remote, "importFile", [file, options], { body: file, type: BYTES_TYPE }),
  recall: (remote, question, options) =>
    call(remote, "recall", [question, options], options.assist?.length ? { longRunning: true, costly: true } : {}),
  answer: (remote, question, { signal, ...options }) => call(remote, "answer", [question, options], { signal }),
  changes: (remote, options) => followFeed(remote, "changes", options),
  events,
  async settled(remote) {
    while (!(await call<{ settled: boolean }>(remote, "settled", [])).settled);
  },
  async *export(remote) {
    const request = requestOf(remote, "export", []);
    const { body } = await remote.transport.send(request, undefined);
    try {
      if (body) yield* body;
    } catch (cause) {
      throw remote.transport.lost(cause, request);
    }
  },
};

/** @internal */
export const RemoteSpace = spaceClass<Remote, SpaceMethods>(handlers, routes);

async function* events(remote: Remote, options: EventsOptions): AsyncIterable<StoredEvent> {
  const asOf = options.asOf ?? Math.max(await call<number>(remote, "head", []), options.minSeq ?? 0);
  let { after, limit = Infinity } = options;
  for (let isFull = true; isFull; ) {
    const query = { ...options, asOf, after, limit: Math.min(limit, EVENTS_PAGE) };
    const page = await call<StoredEvent[]>(remote, "events", [query]);
    after = page.at(-1)?.seq;
    limit -= page.length;
    isFull = page.length === EVENTS_PAGE && limit > 0;
    yield* page;
  }
}
