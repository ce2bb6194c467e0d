/*
 * All that is taken from kafkajs's private files, which is why its version is pinned. It supplies SASL and the wire
 * format. Its public interface cannot serve a log:
 *
 * 1. It flattens batches and checks no CRC, so neither a damaged batch nor one that compaction has emptied shows.
 * 2. Its consumer needs a group and resets an offset silently. Its producer may drop the batch after a failed one.
 * 3. An idle connection sets a timer every millisecond, which also keeps the process alive.
 * 4. It logs in again amid other requests, which a broker answers by closing the socket.
 */
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import type { ITopicConfig, Broker as PublicBroker } from "kafkajs";
import type { KafkaOptions, Server } from "./options.js";

export interface Broker extends Pick<PublicBroker, "connect" | "produce"> {
  listOffsets(request: object): Promise<{ responses: { partitions: { offset: string }[] }[] }>;
  createTopics(request: { topics: ITopicConfig[]; timeout: number }): Promise<unknown>;
  describeConfigs(request: object): Promise<{ resources: { configEntries: Record<string, string>[] }[] }>;
  /** Unlike `metadata`, it does not fail for the whole topic when one partition has no leader. */
  metadataOf(topic: string): Promise<Metadata>;
  /** Version 5 of the response, as it came. */
  fetchBytes(request: object): Promise<Buffer>;
  loginLifetimeMs(): number;
  clearTimers(): void;
}

export interface Metadata {
  brokers: (Server & { nodeId: number })[];
  controllerId: number;
  topicMetadata: {
    topicErrorCode: number;
    partitionMetadata: { partitionId: number; leader: number; replicas: number[] }[];
  }[];
}

export interface WireRecord {
  offset: string;
  key: Buffer | null;
  value: Buffer | null;
  isControlRecord: boolean;
}

const load = createRequire(import.meta.url);
const BrokerClass = load("kafkajs/src/broker");
const Pool = load("kafkajs/src/network/connectionPool");
const Decoder = load("kafkajs/src/protocol/decoder");
const decodeBatch = load("kafkajs/src/protocol/recordBatch/v0/decoder");
const metadataV6 = load("kafkajs/src/protocol/requests/metadata").protocol({ version: 6 });
const fetchV5 = load("kafkajs/src/protocol/requests/fetch").protocol({ version: 5 });
const logger = load("kafkajs/src/loggers").createLogger({ level: 0, logCreator: () => () => {} });

export const crc32c: (bytes: Buffer) => number = load("kafkajs/src/protocol/recordBatch/crc32C");
export const errorOf: (code: number) => Error = load("kafkajs/src/protocol/error").createErrorFromCode;

export async function decodeRecords(batch: Buffer): Promise<WireRecord[]> {
  return (await decodeBatch(new Decoder(batch))).records;
}

/** A broker at the end of one socket, which logs in once and times nothing but that. */
export function brokerAt(server: Server, options: KafkaOptions, dial: (onConnect: () => void) => Socket): Broker {
  const pool = new Pool({
    ...server,
    logger,
    sasl: options.sasl,
    clientId: "minutebook",
    connectionTimeout: options.timeoutMs,
    requestTimeout: options.timeoutMs,
    enforceRequestTimeout: false,
    reauthenticationThreshold: Number.MIN_SAFE_INTEGER,
    socketFactory: ({ onConnect }: { onConnect(): void }) => dial(onConnect),
  });
  // The pool would open a second socket for fetches.
  const [only] = pool.pool;
  pool.pool.fill(only);
  const { requestQueue: queue } = only;
  const schedule = queue.scheduleCheckPendingRequests.bind(queue);
  queue.scheduleCheckPendingRequests = () => void (queue.pending.length > 0 && schedule());

  const asIs = async (answer: unknown): Promise<unknown> => answer;
  return Object.assign(new BrokerClass({ connectionPool: pool, logger, allowAutoTopicCreation: false }), {
    metadataOf(topic: string): Promise<Metadata> {
      const { request, response } = metadataV6({ topics: [topic], allowAutoTopicCreation: false });
      return pool.send({ request, response: { ...response, parse: asIs } });
    },
    fetchBytes: (fields: object) => pool.send({ ...fetchV5(fields), response: { decode: asIs, parse: asIs } }),
    loginLifetimeMs: () => only.sessionLifetime.toNumber() || Infinity,
    clearTimers: () => queue.destroy(),
  });
}

/** The name of the broker's error code, such as `NOT_ENOUGH_REPLICAS`. */
export function typeOf(error: unknown): string | undefined {
  const { type, errors } = error as { type?: string; errors?: { type?: string }[] };
  return type ?? errors?.[0]?.type;
}
