import { MinutebookError } from "@minutebook/core";
import { allPartitions, partitionOf } from "../partition.js";
import type { Address } from "../remote/address.js";
import { takeFitting } from "../remote/outbox.js";
import { keepCompacting } from "./nudge.js";
import { isCompacted } from "./settings.js";
import { bytesOf, type KafkaRecord, Topic } from "./topic.js";

const BATCH_BYTES = 900_000;
/** No space has an empty name, so to a consumer this deletes nothing. */
const NUDGE: KafkaRecord = { key: JSON.stringify(["", ""]), value: null };

export interface Row {
  space: string;
  id: string;
  /** Null deletes the row, and has compaction remove its earlier values. */
  value: string | null;
}

/** A compacted topic of rows for any Kafka client, keyed by `[space, id]` in JSON. A space keeps to one partition. */
export class RowTopic extends Topic {
  #partitions: number[] = [];

  static async open(address: Address, suffix: string): Promise<RowTopic> {
    const topic = new RowTopic({ ...address, name: `${address.name}.${suffix}`, shown: `${address.shown}.${suffix}` });
    try {
      const shape = await topic.retrier.run(() => topic.shapeOnceMade());
      if (!isCompacted(shape)) {
        const fault = `${topic.shown} is not compacted, so erased rows would stay in it`;
        throw new MinutebookError("invalid", `${fault}. Set its cleanup.policy to compact.`);
      }
      topic.#partitions = allPartitions(shape);
      void keepCompacting(topic, topic.#partitions, NUDGE, topic.retrier.closed);
      return topic;
    } catch (error) {
      topic.close();
      throw error;
    }
  }

  /** Whether it has never held a record. */
  async isNew(): Promise<boolean> {
    const ends = await Promise.all(this.#partitions.map((partition) => this.retrier.run(() => this.next(partition))));
    return ends.every((next) => next === 0);
  }

  /** Resolves once every row is stored, each space's in order. After a fault, some may be stored twice. */
  async publish(rows: readonly Row[]): Promise<void> {
    const queues = this.#partitions.map((): KafkaRecord[] => []);
    for (const { space, id, value } of rows) {
      queues[partitionOf(space, queues.length)]?.push({ key: JSON.stringify([space, id]), value });
    }
    const sends = queues.map(async (records, partition) => {
      while (records.length > 0) {
        const batch = takeFitting(records, BATCH_BYTES, bytesOf);
        await this.retrier.run(() => this.produce(partition, batch));
      }
    });
    for (const result of await Promise.allSettled(sends)) if (result.status === "rejected") throw result.reason;
  }
}
