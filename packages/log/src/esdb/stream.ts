import {
  AccessDeniedError,
  BACKWARDS,
  type BinaryEventData,
  END,
  MaxAppendSizeExceededError,
  NO_STREAM,
  NotLeaderError,
  type RecordedEvent,
  STREAM_EXISTS,
  StreamDeletedError,
  StreamNotFoundError,
  WrongExpectedVersionError,
} from "@eventstore/db-client";
import { MinutebookError, messageOf } from "@minutebook/core";
import { type Address, timeoutOf } from "../remote/address.js";
import { NotStored } from "../remote/outbox.js";
import { closedError, Retrier } from "../remote/retrier.js";
import { type Client, channelOf, closeClient, newClient } from "./client.js";

const READ_BYTES = 2_000_000;

/** The requests that are made of one stream. Each is one attempt; `retrier` is there to repeat them. */
export class Stream {
  readonly shown: string;
  readonly retrier: Retrier;
  readonly #address: Address;
  readonly #subscriptions = new Set<() => void>();
  #client: Client | undefined;
  #closed = false;

  constructor(address: Address) {
    this.shown = address.shown;
    this.retrier = new Retrier(address.shown, timeoutOf(address));
    this.#address = address;
    this.#client = newClient(address, this.retrier.requestMs);
  }

  /** Some megabytes at most, from a revision on; or the last event. Undefined if there is no such stream. */
  read(from: number | "last", maxCount: number): Promise<RecordedEvent[] | undefined> {
    const range =
      from === "last" ? ({ fromRevision: END, direction: BACKWARDS } as const) : { fromRevision: BigInt(from) };
    return this.#use(async (client) => {
      const reading = client.readStream(this.#address.name, { ...range, maxCount, requiresLeader: true });
      const events: RecordedEvent[] = [];
      let bytes = 0;
      try {
        for await (const { event } of reading) {
          if (event) events.push(event);
          bytes += event?.data instanceof Uint8Array ? event.data.length : 0;
          if (bytes > READ_BYTES) break;
        }
        return events;
      } catch (error) {
        if (error instanceof StreamNotFoundError) return undefined;
        throw error;
      } finally {
        reading.on("error", () => {});
        if (!reading.readableEnded) reading.cancel().catch(() => {});
      }
    });
  }

  /** The settings that let the server remove events. */
  async limits(): Promise<Record<"$maxAge" | "$maxCount" | "$tb", unknown>> {
    const { metadata } = await this.#use((client) =>
      client.getStreamMetadata(this.#address.name, { requiresLeader: true }),
    );
    return { $maxAge: metadata?.maxAge, $maxCount: metadata?.maxCount, $tb: metadata?.truncateBefore };
  }

  /** Gives the revision of the last event. Undefined if the stream was not as expected: there when `isFirst`, or gone. */
  append(events: BinaryEventData[], isFirst = false): Promise<number | undefined> {
    const expectedRevision = isFirst ? NO_STREAM : STREAM_EXISTS;
    return this.#use(async (client) => {
      const options = { expectedRevision, requiresLeader: true, deadline: this.retrier.requestMs } as const;
      try {
        return Number((await client.appendToStream(this.#address.name, events, options)).nextExpectedRevision);
      } catch (error) {
        if (error instanceof WrongExpectedVersionError) return undefined;
        throw error;
      }
    });
  }

  /** Calls `onNews` once it is confirmed, and for each new event. Resolves when it ends, whatever the reason. */
  subscribe(signal: AbortSignal, onNews: () => void): Promise<void> {
    return new Promise((resolve) => {
      const subscription = this.#current().subscribeToStream(this.#address.name, { fromRevision: END });
      const finish = (): void => {
        signal.removeEventListener("abort", finish);
        this.#subscriptions.delete(finish);
        subscription.unsubscribe().catch(() => {});
        resolve();
      };
      signal.addEventListener("abort", finish);
      this.#subscriptions.add(finish);
      subscription.on("confirmation", onNews).on("data", onNews).on("error", finish).on("end", finish);
    });
  }

  close(): void {
    this.#closed = true;
    this.retrier.close();
    if (this.#client) this.#drop(this.#client);
  }

  /** Reads have no deadline in the client, and a stuck channel stays stuck: a late answer costs the whole client. */
  async #use<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const client = this.#current();
    // Discovery has a deadline for each node. Under the request's, one silent node would hide all the others.
    await channelOf(client);
    if (client !== this.#client) throw new NotStored("the connection was dropped");
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const expire = (): void => reject(new Error("the server did not answer"));
      timer = setTimeout(() => setImmediate(expire), this.retrier.requestMs).unref();
    });
    try {
      return await Promise.race([work(client), late]);
    } catch (error) {
      // The client has been told who leads, and goes there next.
      if (error instanceof NotLeaderError) throw new NotStored("the server is not the leader");
      const refusal = this.#refusal(error);
      if (!refusal) this.#drop(client);
      throw refusal ?? error;
    } finally {
      clearTimeout(timer);
    }
  }

  #refusal(error: unknown): MinutebookError | undefined {
    const at = `EventStoreDB at ${this.shown}`;
    if (error instanceof AccessDeniedError) {
      return new MinutebookError(
        "forbidden",
        `${at} denied access. Check the user, the password and the stream's ACL.`,
      );
    }
    if (/self.signed|unable to (?:verify|get local issuer)|certificate has expired|altnames/i.test(messageOf(error))) {
      return new MinutebookError(
        "forbidden",
        `${at} has a certificate that is not trusted. Name its authority with "tlsCAFile".`,
      );
    }
    if (error instanceof StreamDeletedError) {
      return new MinutebookError("corrupt", `${at} has deleted the stream for good. Restore it from a backup.`);
    }
    if (error instanceof MaxAppendSizeExceededError) {
      return new MinutebookError(
        "too_large",
        `${at} refused a commit as too large. Set MaxAppendSize to 1 MiB or more.`,
      );
    }
    return undefined;
  }

  #current(): Client {
    if (this.#closed) throw closedError();
    this.#client ??= newClient(this.#address, this.retrier.requestMs);
    return this.#client;
  }

  #drop(client: Client): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    for (const finish of this.#subscriptions) finish();
    closeClient(client);
  }
}
