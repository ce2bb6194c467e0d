import { type Commit, hasCode, type LogEntry, MinutebookError, type Position } from "@minutebook/core";
import { allPartitions, partitionOf } from "../partition.js";
import type { Log, LogFacts, RemoteOptions } from "../port.js";
import type { Backend, Description } from "./backend.js";
import { missingLog, replacedLog } from "./label.js";
import { RemotePartition } from "./partition.js";

const KNOWN_LOG_WAIT_MS = 3000;

/** A Kafka topic or an EventStoreDB stream as the log. Any number of nodes may append to it and follow it. */
export class RemoteLog implements Log {
  readonly identity: string;
  readonly partitions: number;
  readonly remote = true;
  readonly forget: Log["forget"];
  readonly discard: Log["discard"];
  readonly #backend: Backend;
  readonly #partitions: RemotePartition[];

  /** A node that knows the log does not wait long for it, since it has views to serve. */
  static async open(backend: Backend, options: RemoteOptions): Promise<RemoteLog> {
    const { retrier, discovers } = backend;
    const waitMs = Math.min(retrier.timeoutMs, options.known && !discovers ? KNOWN_LOG_WAIT_MS : Infinity);
    try {
      return new RemoteLog(backend, await retrier.run(() => inspect(backend, options), waitMs), true);
    } catch (error) {
      if (options.known && hasCode(error, "unavailable")) return new RemoteLog(backend, options.known, false);
      backend.close();
      throw error;
    }
  }

  private constructor(backend: Backend, facts: LogFacts, isChecked: boolean) {
    this.identity = facts.identity;
    this.partitions = facts.partitions;
    this.#backend = backend;
    this.#partitions = allPartitions(facts).map((number) => new RemotePartition(backend, number, facts, isChecked));
    if (!facts.forgets) return;
    this.discard = ({ partition, offset }) => this.#at(partition).discard(offset);
    this.forget = async (digests, spaces) => {
      const searched = new Set(spaces?.map((space) => this.#at(this.partitionOf(space))) ?? this.#partitions);
      for (const partition of searched) await partition.forget(digests);
    };
  }

  partitionOf(space: string): number {
    return partitionOf(space, this.partitions);
  }

  async append(space: string, commit: Commit): Promise<Position> {
    const partition = this.partitionOf(space);
    return { partition, offset: await this.#at(partition).outbox.post(commit) };
  }

  end(partition: number): Promise<number> {
    return this.#at(partition).end();
  }

  read(partition: number, after: number): Promise<LogEntry[]> {
    return this.#at(partition).read(after);
  }

  follow(onGrowth: (partition: number) => void, partitions: readonly number[] = allPartitions(this)): () => void {
    const following = new AbortController();
    const { signal } = following;
    const stop = (): void => following.abort();
    this.#backend.retrier.closed.addEventListener("abort", stop, { signal });
    for (const partition of partitions) void this.#at(partition).watch(signal, () => onGrowth(partition));
    this.#backend.keepRemoving?.(partitions, signal);
    return stop;
  }

  async close(): Promise<void> {
    this.#backend.close();
  }

  #at(partition: number): RemotePartition {
    return this.#partitions[partition] as RemotePartition;
  }
}

async function inspect(backend: Backend, { create, known, rescue, onNotice }: RemoteOptions): Promise<LogFacts> {
  const describe = async (): Promise<Description | undefined> => {
    const found = await backend.describe();
    if (found?.refusal && !rescue) throw new MinutebookError("invalid", found.refusal);
    return found;
  };
  let found = await describe();
  if (!found?.label && create && !known) {
    await backend.create();
    found = await describe();
  }
  if (known && found?.label?.identity !== known.identity) throw replacedLog(backend.shown);
  if (!found?.label) throw missingLog(backend.shown);
  await Promise.all(allPartitions(found.label).map((partition) => backend.checkWhole(partition, 0)));
  if (!known && found.notice) onNotice?.(found.notice);
  return { ...found.label, forgets: found.forgets };
}
