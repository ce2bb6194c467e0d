import {
  type AppendOptions,
  type EventInput,
  type ImportOptions,
  type ImportResult,
  MinutebookError,
  type Receipt,
} from "@minutebook/core";
import { toLines, toStream } from "./encoding.js";
import { call, type Remote } from "./operations.js";

export const BYTES_TYPE = "application/octet-stream";

/** Every event gets its id here, so that a repeat of the request stores nothing twice. */
export async function append(
  remote: Remote,
  events: readonly EventInput[],
  options: AppendOptions,
): Promise<Receipt[]> {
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
export async function importMessages(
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
