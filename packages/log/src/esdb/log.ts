/*
 *   revision   0       1        2        …        one stream, and so one partition
 *              label   commit   commit
 *
 * A commit is one binary event, so that it is atomic and its bytes are kept. Its offset is its revision. The server
 * cannot remove part of an event, so this log has no `forget`.
 */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type BinaryEventData, binaryEvent, type RecordedEvent } from "@eventstore/db-client";
import {
  type Commit,
  decodeCommit,
  encodeCommit,
  FOREIGN,
  type LogEntry,
  MinutebookError,
  type Position,
} from "@minutebook/core";
import type { Log, RemoteOptions } from "../port.js";
import type { Address } from "../remote/address.js";
import { firstContact } from "../remote/first-contact.js";
import { damagedLog, replacedLog } from "../remote/label.js";
import { Outbox, type Parcel } from "../remote/outbox.js";
import { inRounds } from "../remote/rounds.js";
import { looksSealed, seal, unseal } from "../remote/seal.js";
import { checkedAddress, discovers } from "./client.js";
import { bytesOf, identityOf, inspect, refusalOf } from "./inspect.js";
import { Stream } from "./stream.js";

const COMMIT_TYPE = "minutebook-commit";
const READ_EVENTS = 2000;
const TRUST_MS = 30_000;
const PAUSE_MS = 500;

/** An EventStoreDB stream as the log. It is checked again after any failure, and every half minute of use. */
export class EventStoreLog implements Log {
  readonly identity: string;
  readonly partitions = 1;
  readonly remote = true;
  readonly end = inRounds(() => this.#persist(() => this.#askEnd()));
  readonly #stream: Stream;
  readonly #outbox: Outbox;
  readonly #closing = new AbortController();
  #trustedUntil: number;
  #refusal: string | undefined;
  /** The stream is known to reach at least this far. */
  #seen: number | undefined;
  /** Fewer where events are large, since the server sends all that is asked for. */
  #pageEvents = READ_EVENTS;

  static async open(given: Address, options: RemoteOptions): Promise<EventStoreLog> {
    const address = checkedAddress(given);
    if (address.parameters.get("tls") === "true" && address.parameters.get("tlsVerifyCert") === "false") {
      options.onNotice?.(
        'The log\'s certificate is not verified, so anyone on the way can pose as it. Name its authority with "tlsCAFile" instead.',
      );
    }
    const stream = new Stream(address);
    const { retrier, shown } = stream;
    try {
      const waitMs = discovers(address) ? retrier.timeoutMs : undefined;
      const contact = await firstContact(retrier, shown, options.known, () => inspect(stream, options), waitMs);
      return new EventStoreLog(stream, contact.facts.identity, contact.reached);
    } catch (error) {
      stream.close();
      throw error;
    }
  }

  private constructor(stream: Stream, identity: string, isChecked: boolean) {
    this.identity = identity;
    this.#stream = stream;
    this.#trustedUntil = isChecked ? Date.now() + TRUST_MS : 0;
    this.#outbox = new Outbox(stream.retrier, (commits) => this.#attempt(() => this.#pack(commits)));
  }

  partitionOf(): number {
    return 0;
  }

  async append(_space: string, commit: Commit): Promise<Position> {
    return { partition: 0, offset: await this.#outbox.post(commit) };
  }

  read(_partition: number, after: number): Promise<LogEntry[]> {
    return this.#persist(async () => {
      const entries: LogEntry[] = [];
      for (const event of await this.#page(after)) {
        const offset = after + entries.length + 1;
        const commit = Number(event.revision) === offset ? await this.#commitOf(event) : undefined;
        if (!commit && entries.length > 0) break;
        if (!commit)
          throw damagedLog(this.#stream.shown, 0, offset, "the commit there is missing or fails its checksum");
        entries.push({ position: { partition: 0, offset }, commit });
      }
      return entries;
    });
  }

  /** A subscription only says that there is news; commits are read by position. So a gap between two loses nothing. */
  follow(onGrowth: (partition: number) => void): () => void {
    const following = new AbortController();
    const { signal } = following;
    const stop = (): void => following.abort();
    const tell = (): void => void (signal.aborted || onGrowth(0));
    this.#closing.signal.addEventListener("abort", stop, { signal });
    void (async () => {
      while (!signal.aborted) {
        await this.#stream.subscribe(signal, tell).catch(() => {});
        this.#trustedUntil = 0;
        tell();
        await sleep(PAUSE_MS, undefined, { ref: false });
      }
    })();
    return stop;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#stream.close();
  }

  async #page(after: number): Promise<RecordedEvent[]> {
    const events = await this.#stream.read(after + 1, this.#pageEvents);
    if (!events) throw replacedLog(this.#stream.shown);
    this.#pageEvents = Math.min(Math.max(2 * events.length, 16), READ_EVENTS);
    return events;
  }

  /** Undefined if it is damaged. */
  async #commitOf({ id, type, data }: RecordedEvent): Promise<Commit | undefined> {
    const bytes = bytesOf(data);
    if (type !== COMMIT_TYPE && !looksSealed(bytes)) return FOREIGN;
    const opened = unseal(id, bytes);
    if (!opened) return undefined;
    if (opened.identity === this.identity) return decodeCommit(opened.bytes);
    await this.#check();
    return FOREIGN;
  }

  /** The last event may be a megabyte, so it is asked for only when there is a new one. */
  async #askEnd(): Promise<number> {
    const seen = this.#seen;
    if (seen !== undefined && (await this.#stream.read(seen + 1, 1))?.length === 0) return seen;
    return this.#askLast();
  }

  async #askLast(): Promise<number> {
    const seen = this.#seen ?? 0;
    const [last] = (await this.#stream.read("last", 1)) ?? [];
    if (!last) throw replacedLog(this.#stream.shown);
    if (last.revision < seen) throw damagedLog(this.#stream.shown, 0, seen, "the stream no longer reaches that far");
    return this.#see(Number(last.revision));
  }

  #see(revision: number): number {
    this.#seen = Math.max(this.#seen ?? 0, revision);
    return this.#seen;
  }

  async #pack(commits: Commit[]): Promise<Parcel> {
    if (this.#refusal) throw new MinutebookError("unavailable", this.#refusal);
    const before = this.#seen ?? (await this.#askLast());
    const events = commits.map((commit): BinaryEventData => {
      const id = randomUUID();
      return binaryEvent({ id, type: COMMIT_TYPE, data: seal(this.identity, id, encodeCommit(commit)) });
    });
    const offsetsTo = (last: number): number[] => {
      this.#see(last);
      return events.map((_, at) => last - events.length + 1 + at);
    };
    const send = async (): Promise<number[]> => {
      const last = await this.#stream.append(events);
      if (last === undefined) throw replacedLog(this.#stream.shown);
      return offsetsTo(last);
    };
    const find = async (): Promise<number[] | undefined> => {
      for (let after = before, end = await this.#askLast(); after < end; ) {
        const page = await this.#page(after);
        const hit = page.find(({ id }) => id === events.at(-1)?.id);
        if (hit) return offsetsTo(Number(hit.revision));
        after = Number(page.at(-1)?.revision ?? end);
      }
      return undefined;
    };
    return { send, find: () => this.#attempt(find) };
  }

  #persist<T>(work: () => Promise<T>): Promise<T> {
    return this.#stream.retrier.run(() => this.#attempt(work));
  }

  async #attempt<T>(work: () => Promise<T>): Promise<T> {
    try {
      if (Date.now() > this.#trustedUntil) await this.#check();
      return await work();
    } catch (error) {
      this.#trustedUntil = 0;
      throw error;
    }
  }

  async #check(): Promise<void> {
    this.#refusal = await refusalOf(this.#stream);
    if ((await identityOf(this.#stream)) !== this.identity) throw replacedLog(this.#stream.shown);
    await this.#askLast();
    this.#trustedUntil = Date.now() + TRUST_MS;
  }
}
