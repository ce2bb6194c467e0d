import {
  type AppendOptions,
  type EventInput,
  type EventsOptions,
  type Handlers,
  type ImportOptions,
  type ImportResult,
  MinutebookError,
  type Receipt,
  type SpaceBase,
  type SpaceMethods,
  type StoredEvent,
  spaceClass,
} from "@minutebook/core";
import { toLines, toStream } from "./encoding.js";
import { followFeed } from "./feed.js";
import { call, forEachOperation, type Remote, requestOf, routes } from "./operations.js";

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
  importFile: (remote, file, options) => call(remote, "importFile", [file, options], { body: file }),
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

/** Every event gets its id here, so that a repeat of the request stores nothing twice. */
async function append(remote: Remote, events: readonly EventInput[], options: AppendOptions): Promise<Receipt[]> {
  const ours = new Set<string>();
  const withId = (event: EventInput): EventInput => {
    if (typeof event !== "object" || !event || event.id !== undefined) return event;
    // Not `randomUUID`, which a browser withholds from a page that came over plain HTTP.
    const id = `e${Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    ours.add(id);
    return { ...event, id };
  };
  const receipts = await call<Receipt[]>(remote, "append", [
    Array.isArray(events) ? events.map(withId) : events,
    options,
  ]);
  // An id of ours can be a duplicate only of this call's earlier attempt.
  return receipts.map((receipt) => (ours.has(receipt.id) ? { ...receipt, status: "accepted" } : receipt));
}

/** One request, since a message's stable id depends on all that came before it. Only an array can be sent again. */
async function importMessages(
  remote: Remote,
  messages: Iterable<unknown> | AsyncIterable<unknown>,
  { onProgress, ...audience }: ImportOptions,
): Promise<ImportResult> {
  if (typeof messages !== "object" || !messages || !(Symbol.iterator in messages || Symbol.asyncIterator in messages)) {
    throw new MinutebookError("invalid", "The messages must be an array or an iterable.");
  }
  const faults: unknown[] = [];
  const body = (): ReadableStream<Uint8Array> => toStream(toLines(messages), (error) => faults.push(error));
  const writes = Array.isArray(messages) ? "idempotent" : "once";
  const result = await call<ImportResult>(remote, "import", [messages, audience], { body, writes }).catch(
    (error: unknown) => Promise.reject(faults[0] ?? error),
  );
  onProgress?.({ ...result });
  return result;
}
