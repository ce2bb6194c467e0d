/*
 * The layer of kafkajs below its producer and consumer: connections, TLS, SASL and the wire format. The layers above
 * resend with rewound sequence numbers, reset offsets silently and need a consumer group, and a log can use none of it.
 * These modules are not its public interface, which is why its version is pinned exactly.
 */
import { createRequire } from "node:module";
import type { Broker, ITopicConfig, Logger } from "kafkajs";

export interface Exchange<T> {
  request: object;
  response: { decode(payload: Buffer): Promise<T>; parse(decoded: T): Promise<T> };
}

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(): void;
  destroy(): void;
}

export interface Pool {
  pool: { requestQueue: RequestQueue; sessionLifetime: { toNumber(): number } }[];
  send<T>(exchange: Exchange<T>): Promise<T>;
}

export interface FullBroker extends Broker {
  listOffsets(request: {
    isolationLevel: number;
    topics: { topic: string; partitions: { partition: number; timestamp: number }[] }[];
  }): Promise<{ responses: { partitions: { offset: string }[] }[] }>;
  createTopics(request: { topics: ITopicConfig[]; timeout: number }): Promise<unknown>;
  describeConfigs(request: {
    resources: { type: number; name: string }[];
  }): Promise<{ resources: { configEntries: { configName: string; configValue: string }[] }[] }>;
}

export interface Metadata {
  brokers: { nodeId: number; host: string; port: number }[];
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

interface Api<T> {
  protocol(choice: { version: number }): (fields: object) => Exchange<T>;
}

const load = createRequire(import.meta.url);

export const BrokerClass: new (options: object) => FullBroker = load("kafkajs/src/broker");
export const PoolClass: new (options: object) => Pool = load("kafkajs/src/network/connectionPool");
export const DecoderClass: new (bytes: Buffer) => object = load("kafkajs/src/protocol/decoder");
export const metadataApi: Api<Metadata> = load("kafkajs/src/protocol/requests/metadata");
export const fetchApi: Api<unknown> = load("kafkajs/src/protocol/requests/fetch");
export const crc32c: (bytes: Buffer) => number = load("kafkajs/src/protocol/recordBatch/crc32C");
export const errorOf: (code: number) => Error = load("kafkajs/src/protocol/error").createErrorFromCode;
export const decodeBatch: (decoder: object) => Promise<{ records: WireRecord[] }> = load(
  "kafkajs/src/protocol/recordBatch/v0/decoder",
);

const say = (): void => {};
export const SILENT: Logger = {
  info: say,
  error: say,
  warn: say,
  debug: say,
  setLogLevel: say,
  namespace: () => SILENT,
};

/** The name of the broker's error code, such as `NOT_ENOUGH_REPLICAS`. */
export function typeOf(error: unknown): string | undefined {
  const { type, errors } = error as { type?: string; errors?: { type?: string }[] };
  return type ?? errors?.[0]?.type;
}
