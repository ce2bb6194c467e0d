import { MinutebookError } from "@minutebook/core";
import { allPartitions, partitionOf } from "../partition.js";
import type { Address } from "../remote/address.js";
import { shapeOf } from "./inspect.js";
import { keepCompacting } from "./nudge.js";
import { kafkaOptions } from "./options.js";
import { isCompacted } from "./settings.js";
import { type KafkaRecord, Topic } from "./topic.js";

const BATCH_BYTES = 900_000;
const ROW_OVERHEAD_BYTES = 20;
/** No space has an empty name, so to a consumer this deletes nothing. */
const NUDGE: KafkaRecord = { key: JSON.stringify(["", ""]), value: null };

export interface Row {
  space: string;
  id: string;
  /** Null deletes the row, and has compaction remove its earlier values. */
  value: string | null;
}

/** A compacted topic of rows for any Kafka client, keyed by `[space, id]` in JSON. A space keeps to one partition. */
export class RowTopic {
  readonly shown: string;
  readonly #topic: Topic;
  readonly #partitions: number;
  readonly #stopNudging: () => void;

  static async open(address: Address, suffix: string): Promise<RowTopic> {
    const named = { ...address, name: `${address.name}.${suffix}`, shown: `${address.shown}.${suffix}` };
    const topic = new Topic(kafkaOptions(named));
    try {
      const shape = await topic.retrier.run(() => shapeOf(topic, true));
      if (isCompacted(shape)) return new RowTopic(topic, shape.partitions);
      const fault = `${named.shown} is not compacted, so erased rows would stay in it`;
      throw new MinutebookError("invalid", `${fault}. Set its cleanup.policy to compact.`);
    } catch (error) {
      topic.close();
      throw error;
    }
  }

  private constructor(topic: Topic, partitions: number) {
    this.shown = topic.options.shown;
    this.#topic = topic;
    this.#partitions = partitions;
    this.#stopNudging = keepCompacting(topic, allPartitions({ partitions }), NUDGE);
  }

  /** Whether it has never held a record. */
  async isNew(): Promise<boolean> {
    const ask = (partition: number): Promise<number> => this.#topic.retrier.run(() => this.#topic.next(partition));
    return (await Promise.all(allPartitions({ partitions: this.#partitions }).map(ask))).every((next) => next === 0);
  }

  /** Resolves once every row is stored, each space's in order. After a fault, some may be stored twice. */
  async publish(rows: readonly Row[]): Promise<void> {
    const byPartition = new Map<number, KafkaRecord[]>();
    for (const { space, id, value } of rows) {
      const partition = partitionOf(space, this.#partitions);
      const records = byPartition.get(partition) ?? [];
      byPartition.set(partition, records);
      records.push({ key: JSON.stringify([space, id]), value });
    }
    const results = await Promise.allSettled([...byPartition].map(([partition, all]) => this.#send(partition, all)));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }

  close(): void {
    this.#stopNudging();
    this.#topic.close();
  }

  async #send(partition: number, records: KafkaRecord[]): Promise<void> {
    while (records.length > 0) {
      let bytes = 0;
      const over = records.findIndex(({ key, value }, at) => {
        bytes += ROW_OVERHEAD_BYTES + Buffer.byteLength(key) + Buffer.byteLength(value ?? "");
        return at > 0 && bytes > BATCH_BYTES;
      });
      const batch = records.splice(0, over < 0 ? records.length : over);
      await this.#topic.retrier.run(() => this.#topic.produce(partition, batch));
    }
  }
}
