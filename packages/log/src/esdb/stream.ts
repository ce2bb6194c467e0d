import * as esdb from "@eventstore/db-client";
import { MinutebookError, messageOf } from "@minutebook/core";
import type { RemoteOptions } from "../port.js";
import type { Address } from "../remote/address.js";
import { NotStored } from "../remote/backend.js";
import { Retrier } from "../remote/retrier.js";
import { channelOf, closeClient, newClient, type Settings, settingsOf } from "./client.js";

const READ_BYTES = 2_000_000;
const UNTRUSTED = /self.signed|unable to (?:verify|get local issuer)|certificate has expired|altnames/i;
const UNVERIFIED =
  'The log\'s certificate is not verified, so anyone on the way can pose as it. Name its authority with "tlsCAFile" instead.';

/**
 * The requests that are made of one stream. Each is one attempt; `retrier` is there to repeat them. All but `watch`
 * go to the leader, since a follower may not have an invalidation yet.
 */
export class Stream {
  readonly shown: string;
  readonly retrier: Retrier;
  readonly discovers: boolean;
  readonly #settings: Settings;
  readonly #subscriptions = new Set<() => void>();
  #client: esdb.EventStoreDBClient | undefined;

  constructor(address: Address, onNotice: RemoteOptions["onNotice"]) {
    this.shown = address.shown;
    this.discovers = address.scheme === "esdb+discover" || address.hosts.length > 1;
    this.#settings = settingsOf(address);
    this.retrier = new Retrier(address.shown, this.#settings.timeoutMs);
    if (this.#settings.tls && !this.#settings.tlsVerifyCert) onNotice?.(UNVERIFIED);
  }

  /** Some megabytes at most, from a revision on; or the last event. Undefined if there is no such stream. */
  read(from: number | "last", maxCount: number): Promise<esdb.RecordedEvent[] | undefined> {
    const range: esdb.ReadStreamOptions =
      from === "last" ? { fromRevision: esdb.END, direction: esdb.BACKWARDS } : { fromRevision: BigInt(from) };
    return this.#use(async (client) => {
      const reading = client.readStream(this.#settings.name, { ...range, maxCount, requiresLeader: true });
      const events: esdb.RecordedEvent[] = [];
      let bytes = 0;
      try {
        for await (const { event } of reading) {
          if (!event) continue;
          events.push(event);
          bytes += bytesOf(event).length;
          if (bytes > READ_BYTES) break;
        }
        return events;
      } catch (error) {
        if (error instanceof esdb.StreamNotFoundError) return undefined;
        throw error;
      } finally {
        reading.on("error", () => {});
        if (!reading.readableEnded) reading.cancel().catch(() => {});
      }
    });
  }

  async metadata(): Promise<esdb.StreamMetadata> {
    return (
      (await this.#use((it) => it.getStreamMetadata(this.#settings.name, { requiresLeader: true }))).metadata ?? {}
    );
  }

  /** Gives the revision of the last event. Undefined if the stream was not as expected: there when `isFirst`, or gone. */
  append(events: esdb.BinaryEventData[], isFirst = false): Promise<number | undefined> {
    const expectedRevision = isFirst ? esdb.NO_STREAM : esdb.STREAM_EXISTS;
    return this.#use(async (client) => {
      const options = { expectedRevision, requiresLeader: true, deadline: this.retrier.requestMs } as const;
      try {
        return Number((await client.appendToStream(this.#settings.name, events, options)).nextExpectedRevision);
      } catch (error) {
        if (error instanceof esdb.WrongExpectedVersionError) return undefined;
        throw error;
      }
    });
  }

  /** Calls `onNews` once it is confirmed, and for each new event. Resolves when it ends, whatever the reason. */
  watch(_partition: number, signal: AbortSignal, onNews: () => void): Promise<void> {
    return new Promise((resolve) => {
      const client = newClient(this.#settings, this.retrier.requestMs, this.#settings.nodePreference);
      const subscription = client.subscribeToStream(this.#settings.name, { fromRevision: esdb.END });
      const finish = (): void => {
        if (!this.#subscriptions.delete(finish)) return;
        signal.removeEventListener("abort", finish);
        subscription.unsubscribe().catch(() => {});
        closeClient(client);
        resolve();
      };
      signal.addEventListener("abort", finish);
      this.#subscriptions.add(finish);
      subscription.on("confirmation", onNews).on("data", onNews).on("error", finish).on("end", finish);
    });
  }

  close(): void {
    this.retrier.close();
    this.#disconnect();
  }

  /** Reads have no deadline in the client, and a stuck channel stays stuck: a late answer costs the whole client. */
  async #use<T>(work: (client: esdb.EventStoreDBClient) => Promise<T>): Promise<T> {
    this.retrier.closed.throwIfAborted();
    this.#client ??= newClient(this.#settings, this.retrier.requestMs);
    const client = this.#client;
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
      if (error instanceof esdb.NotLeaderError) throw new NotStored("the server is not the leader");
      const refusal = refusalOf(error, `EventStoreDB at ${this.shown}`);
      if (!refusal && client === this.#client) this.#disconnect();
      throw refusal ?? error;
    } finally {
      clearTimeout(timer);
    }
  }

  #disconnect(): void {
    for (const finish of this.#subscriptions) finish();
    if (this.#client) closeClient(this.#client);
    this.#client = undefined;
  }
}

export function bytesOf({ data }: esdb.RecordedEvent): Buffer {
  return data instanceof Uint8Array ? Buffer.from(data.buffer, data.byteOffset, data.length) : Buffer.alloc(0);
}

/** Failures that trying again cannot mend. */
function refusalOf(error: unknown, at: string): MinutebookError | undefined {
  if (error instanceof esdb.AccessDeniedError)
    return new MinutebookError("forbidden", `${at} denied access. Check the user, the password and the stream's ACL.`);
  if (error instanceof esdb.StreamDeletedError)
    return new MinutebookError("corrupt", `${at} has deleted the stream for good. Restore it from a backup.`);
  if (error instanceof esdb.MaxAppendSizeExceededError)
    return new MinutebookError("too_large", `${at} refused a commit as too large. Set MaxAppendSize to 1 MiB or more.`);
  if (!UNTRUSTED.test(messageOf(error))) return undefined;
  const fault = `${at} has a certificate that is not trusted. Name its authority with "tlsCAFile".`;
  return new MinutebookError("forbidden", fault);
}
