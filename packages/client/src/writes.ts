import {
  type AppendOptions,
  type EventInput,
  type ImportAudience,
  type ImportResult,
  MinutebookError,
  type Receipt,
} from "@minutebook/core";
import { toJson, toLines } from "./encoding.js";
import type { Request, Transport } from "./transport.js";

/** Every event gets its id here, so that a repeat of the request stores nothing twice. */
export async function append(
  transport: Transport,
  path: Request["path"],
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
  const body = toJson({ ...options, events: Array.isArray(events) ? events.map(withId) : events });
  const { receipts } = await transport.json<{ receipts: Receipt[] }>({
    method: "POST",
    path,
    body,
    writes: "idempotent",
  });
  // An id of ours can be a duplicate only of this call's earlier attempt.
  return receipts.map((receipt) => (ours.has(receipt.id) ? { ...receipt, status: "accepted" } : receipt));
}

/** One request, since a message's stable id depends on all that came before it. Only an array can be sent again. */
export async function importMessages(
  transport: Transport,
  path: Request["path"],
  messages: Iterable<unknown> | AsyncIterable<unknown>,
  query: ImportAudience,
): Promise<ImportResult> {
  if (typeof messages !== "object" || !messages || !(Symbol.iterator in messages || Symbol.asyncIterator in messages)) {
    throw new MinutebookError("invalid", "The messages must be an array or an iterable.");
  }
  const faults: unknown[] = [];
  const body = (): ReadableStream<Uint8Array> => toLines(messages, (error) => faults.push(error));
  const writes = Array.isArray(messages) ? "idempotent" : "once";
  return transport
    .json<ImportResult>({ method: "POST", path, query, body, writes, patient: true })
    .catch((error: unknown) => Promise.reject(faults[0] ?? error));
}
