import { MinutebookError, messageOf } from "@minutebook/core";
import type { Address } from "../remote/address.js";
import { NotStored } from "../remote/backend.js";
import { Retrier } from "../remote/retrier.js";
import { decodeFetched, type Fetched } from "./batches.js";
import { Brokers } from "./brokers.js";
import { typeOf } from "./kafkajs.js";
import { type KafkaOptions, kafkaOptions } from "./options.js";
import { RESERVED_SETTINGS, settingsFor, type TopicShape } from "./settings.js";

const TOPIC_RESOURCE = 2;
const LATEST = -1;
const ALL_REPLICAS = -1;
const GZIP = 1;
const RECORD_OVERHEAD_BYTES = 14;
/** Under a topic's default limit of 1,048,588. */
const PLAIN_BATCH_BYTES = 1_000_000;

export interface KafkaRecord {
  key: string;
  /** Null is a tombstone. */
  value: string | Buffer | null;
}

export function bytesOf({ key, value }: KafkaRecord): number {
  return RECORD_OVERHEAD_BYTES + Buffer.byteLength(key) + Buffer.byteLength(value ?? "");
}

/** The requests that are made of one topic. Each is one attempt; `retrier` is there to repeat them. */
export class Topic {
  readonly shown: string;
  readonly options: KafkaOptions;
  readonly retrier: Retrier;
  readonly #brokers: Brokers;

  constructor(address: Address) {
    this.shown = address.shown;
    this.options = kafkaOptions(address);
    this.retrier = new Retrier(address.shown, this.options.timeoutMs);
    this.#brokers = new Brokers(this.options, this.retrier);
  }

  /** Undefined if there is no such topic. */
  async shape(): Promise<TopicShape | undefined> {
    const { brokers, partitions } = await this.#brokers.describe();
    if (partitions.length === 0) return undefined;
    const resource = { type: TOPIC_RESOURCE, name: this.options.name };
    const { resources } = await this.#brokers.atController((it) => it.describeConfigs({ resources: [resource] }));
    return {
      brokers,
      partitions: partitions.length,
      replicas: Math.min(...partitions.map(({ replicas }) => replicas.length)),
      settings: Object.fromEntries((resources[0]?.configEntries ?? []).map((it) => [it.configName, it.configValue])),
    };
  }

  /** Makes the topic if there is none. That takes a while, so the attempt then fails, to be repeated. */
  async shapeOnceMade(): Promise<TopicShape> {
    const shape = await this.shape();
    if (shape) return shape;
    await this.#make();
    throw new Error("the new topic is not ready");
  }

  /** Another node's having made it first is no failure. */
  async #make(without: string[] = []): Promise<void> {
    const { name: topic, shown, partitions: numPartitions, replicas, compactionLagMs } = this.options;
    const replicationFactor = replicas ?? Math.min((await this.#brokers.describe()).brokers, 3);
    const settings = Object.entries(settingsFor(replicationFactor, compactionLagMs));
    const configEntries = settings.flatMap(([name, value]) => (without.includes(name) ? [] : { name, value }));
    const topics = [{ topic, numPartitions, replicationFactor, configEntries }];
    try {
      await this.#brokers.atController((broker) => broker.createTopics({ topics, timeout: this.retrier.requestMs }));
    } catch (error) {
      const type = typeOf(error) ?? "";
      if (type === "TOPIC_ALREADY_EXISTS") return;
      if (!/^INVALID_|^POLICY_/.test(type)) throw error;
      if (without.length === 0) return this.#make(RESERVED_SETTINGS);
      const remedy = 'Check "replicas", "partitions" and "compactionLagMs" in the address, or make the topic yourself';
      throw new MinutebookError("invalid", `Kafka would not make ${shown} (${type}). ${remedy}.`);
    }
  }

  /** The offset that the next replicated record will have. */
  async next(partition: number): Promise<number> {
    const topics = [{ topic: this.options.name, partitions: [{ partition, timestamp: LATEST }] }];
    const answer = await this.#brokers.atLeader(partition, "ask", (it) =>
      it.listOffsets({ isolationLevel: 0, topics }),
    );
    return Number(answer.responses[0]?.partitions[0]?.offset);
  }

  /** The first batch comes whole, whatever its size. With `waitMs`, the broker waits for a record to give. */
  fetch(partition: number, from: number, maxBytes: number, waitMs = 0): Promise<Fetched> {
    const topics = [{ topic: this.options.name, partitions: [{ partition, fetchOffset: String(from), maxBytes }] }];
    const request = { isolationLevel: 0, maxWaitTime: waitMs, minBytes: 1, maxBytes, topics };
    const lane = waitMs > 0 ? `watch ${partition}` : "read";
    return this.#brokers.atLeader(partition, lane, (it) => it.fetchBytes(request).then(decodeFetched), waitMs);
  }

  /** Resolves once `produce` has a connection to use. */
  async connect(partition: number): Promise<void> {
    await this.#brokers.atLeader(partition, `write ${partition}`, async () => {});
  }

  /** Stores the records as one batch, on every replica that is in sync. Gives the offset of the first. */
  async produce(partition: number, messages: KafkaRecord[]): Promise<number> {
    const bytes = messages.reduce((sum, record) => sum + bytesOf(record), 0);
    const request = {
      topicData: [{ topic: this.options.name, partitions: [{ partition, messages }] }],
      acks: ALL_REPLICAS,
      timeout: this.retrier.requestMs,
      // Only keys can push a batch over the limit, and they are nearly all alike.
      compression: bytes > PLAIN_BATCH_BYTES ? GZIP : 0,
    };
    try {
      const answer = await this.#brokers.atLeader(partition, `write ${partition}`, (it) => it.produce(request));
      return Number(answer.topics[0].partitions[0].baseOffset);
    } catch (error) {
      if (typeOf(error) === "NOT_ENOUGH_REPLICAS") throw new NotStored(messageOf(error));
      if (typeOf(error) !== "MESSAGE_TOO_LARGE") throw error;
      const fault = `Kafka at ${this.shown} refused ${bytes} bytes as too many`;
      throw new MinutebookError("too_large", `${fault}. Raise the topic's max.message.bytes.`);
    }
  }

  close(): void {
    this.retrier.close();
    this.#brokers.close();
  }
}
