import { type AnyFeedName, type Change, type ChangesOptions, stoppable } from "@minutebook/core";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { type Remote, requestOf } from "./operations.js";
import { errorOf, isTransient, type Request, type Transport } from "./transport.js";

/** A feed that reconnects from its last change for as long as it takes, once it has been open. */
export function followFeed<V extends AnyFeedName>(
  remote: Remote,
  operation: "changes" | "book.changes",
  options: ChangesOptions<V>,
): AsyncIterableIterator<Change<V>> {
  const { transport } = remote;
  const { signal, ...query } = options ?? {};
  return stoppable(signal, async function* (stopped) {
    const ended = new AbortController();
    const end = (): void => ended.abort();
    stopped.addEventListener("abort", end);
    const forget = transport.onClose(end);
    /** Why the last connection ended. It counts as the next one's first failure, so that one waits too. */
    let lost: unknown;
    const connect = async (): Promise<ReturnType<typeof messagesOf>> => {
      const failure = lost;
      lost = undefined;
      if (failure) throw failure;
      const messages = messagesOf(transport, requestOf(remote, operation, [query]), ended.signal);
      await messages.next();
      return messages;
    };
    try {
      for (let retries: number | undefined; ; retries = Infinity) {
        const messages = await transport.retrying(connect, { retries, signal: ended.signal });
        try {
          for await (const message of messages) {
            if (!message || message.event === "end" || ended.signal.aborted) return;
            const data: unknown = JSON.parse(message.data);
            if (message.event === "problem") throw errorOf(data);
            query.after = (data as Change).cursor;
            yield data as Change<V>;
          }
        } catch (error) {
          if (!isTransient(error)) throw error;
          lost = error;
        }
      }
    } catch (error) {
      if (!ended.signal.aborted) throw error;
    } finally {
      forget();
    }
  });
}

/** One connection: nothing once it is open, then its events. Its end is an error, and so is too long a silence. */
async function* messagesOf(
  transport: Transport,
  request: Request,
  ended: AbortSignal,
): AsyncGenerator<EventSourceMessage | undefined> {
  const connection = new AbortController();
  const abort = (): void => connection.abort();
  const watched = <T>(work: Promise<T>): Promise<T> => {
    const timer = setTimeout(abort, transport.timeoutMs);
    return work.finally(() => clearTimeout(timer));
  };
  ended.addEventListener("abort", abort);
  try {
    const reader = (await watched(transport.send(request, connection.signal))).body?.getReader();
    yield undefined;
    const decoder = new TextDecoder();
    const arrived: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (message) => arrived.push(message) });
    while (reader) {
      const { done, value } = await watched(reader.read()).catch((cause) =>
        Promise.reject(transport.lost(cause, request)),
      );
      if (done) break;
      parser.feed(decoder.decode(value, { stream: true }));
      yield* arrived.splice(0);
    }
    throw transport.lost(new Error("it ended the feed"), request);
  } finally {
    ended.removeEventListener("abort", abort);
    abort();
  }
}
