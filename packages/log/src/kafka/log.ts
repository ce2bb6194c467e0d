import { type Commit, type LogEntry, MinutebookError, type Position } from "@minutebook/core";
import { allPartitions, partitionOf, SHARED_PARTITION } from "../partition.js";
import type { Log, LogFacts, RemoteOptions } from "../port.js";
import type { Address } from "../remote/address.js";
import { firstContact } from "../remote/first-contact.js";
import { missingLog } from "../remote/label.js";
import { labelOf, labelTopic, refusalOf, shapeOf, truncated } from "./inspect.js";
import { NUDGE } from "./layout.js";
import { keepCompacting } from "./nudge.js";
import { kafkaOptions } from "./options.js";
import { Partition } from "./partition.js";
import { compactionLagOf, isCompacted } from "./settings.js";
import { Topic } from "./topic.js";
import { watch } from "./watch.js";

/** A Kafka topic as the log. Any number of nodes may append to it and follow it. */
export class KafkaLog implements Log {
  readonly identity: string;
  readonly partitions: number;
  readonly remote = true;
  readonly forget: Log["forget"];
  readonly discard: Log["discard"];
  readonly #topic: Topic;
  readonly #partitions: Partition[];
  readonly #following = new Set<() => void>();

  static async open(address: Address, options: RemoteOptions): Promise<KafkaLog> {
    const topic = new Topic(kafkaOptions(address));
    try {
      const contact = await firstContact(topic.retrier, address.shown, options.known, () => inspect(topic, options));
      return new KafkaLog(topic, contact.facts, contact.reached);
    } catch (error) {
      topic.close();
      throw error;
    }
  }

  private constructor(topic: Topic, facts: LogFacts, isChecked: boolean) {
    this.identity = facts.identity;
    this.partitions = facts.partitions;
    this.#topic = topic;
    this.#partitions = allPartitions(facts).map((number) => new Partition(topic, number, facts, isChecked));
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
    const watching = new AbortController();
    for (const partition of partitions) {
      void watch(this.#topic, partition, watching.signal, (failed) => {
        if (failed) this.#at(partition).distrust();
        onGrowth(partition);
      });
    }
    const stopNudging = keepCompacting(this.#topic, partitions, NUDGE);
    const stop = (): void => {
      watching.abort();
      stopNudging();
      this.#following.delete(stop);
    };
    this.#following.add(stop);
    return stop;
  }

  async close(): Promise<void> {
    for (const stop of this.#following) stop();
    this.#topic.close();
  }

  #at(partition: number): Partition {
    return this.#partitions[partition] as Partition;
  }
}

async function inspect(topic: Topic, { create, known, rescue, onNotice }: RemoteOptions): Promise<LogFacts> {
  const { shown } = topic.options;
  const mayCreate = create && !known;
  const shape = await shapeOf(topic, mayCreate);
  let label = await labelOf(topic, SHARED_PARTITION);
  const refusal = refusalOf(topic, shape, label);
  if (refusal && !rescue) throw new MinutebookError("invalid", refusal);
  if (!label && mayCreate) {
    await labelTopic(topic, shape);
    label = await labelOf(topic, SHARED_PARTITION);
  }
  if (!label) throw missingLog(shown);
  await Promise.all(
    allPartitions(label).map(async (partition) => {
      if (!(await labelOf(topic, partition))) throw truncated(shown, partition);
    }),
  );
  if (!known && compactionLagOf(shape) === undefined) {
    const remedy = "Set its cleanup.policy to compact, and a max.compaction.lag.ms";
    onNotice?.(`What is erased ${isCompacted(shape) ? "may" : "will"} stay in ${shown} for ever. ${remedy}.`);
  }
  return { ...label, forgets: isCompacted(shape) };
}
