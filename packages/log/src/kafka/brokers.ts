import { MinutebookError, messageOf } from "@minutebook/core";
import type { Retrier } from "../remote/retrier.js";
import { Connection, type Work } from "./connection.js";
import { errorOf, type Metadata, typeOf } from "./kafkajs.js";
import type { KafkaOptions, Server } from "./options.js";

const UNKNOWN_TOPIC = 3;

/** The way to one topic: who leads each partition, and the connections to them. It retries nothing. */
export class Brokers {
  readonly #options: KafkaOptions;
  readonly #retrier: Retrier;
  readonly #connections = new Map<string, Connection>();
  #servers: Server[];
  #metadata: Promise<Metadata> | undefined;

  constructor(options: KafkaOptions, retrier: Retrier) {
    this.#options = options;
    this.#retrier = retrier;
    this.#servers = options.hosts;
  }

  /** Asked anew. The topic has no partitions if it does not exist. */
  async describe(): Promise<{ brokers: number; partitions: Metadata["topicMetadata"][0]["partitionMetadata"] }> {
    this.#metadata = undefined;
    const { brokers, topicMetadata } = await this.#known();
    return { brokers: brokers.length, partitions: topicMetadata[0]?.partitionMetadata ?? [] };
  }

  atController<T>(work: Work<T>): Promise<T> {
    return this.#at(({ controllerId }) => controllerId, "ask", 0, work);
  }

  /** A broker answers a connection's requests in turn, so work that may wait long takes a `lane` of its own. */
  atLeader<T>(partition: number, lane: string, work: Work<T>, waitMs = 0): Promise<T> {
    const leaderIn = ({ topicMetadata }: Metadata): number | undefined =>
      topicMetadata[0]?.partitionMetadata.find(({ partitionId }) => partitionId === partition)?.leader;
    return this.#at(leaderIn, lane, waitMs, work);
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.destroy(this.#retrier.closed.reason);
  }

  async #at<T>(pick: (all: Metadata) => number | undefined, lane: string, waitMs: number, work: Work<T>): Promise<T> {
    const known = this.#known();
    try {
      const metadata = await known;
      const server = metadata.brokers.find(({ nodeId }) => nodeId === pick(metadata));
      if (!server) throw new Error("the topic is missing, or a partition of it has no leader");
      return await this.#use(server, lane, waitMs, work);
    } catch (error) {
      if (this.#metadata === known) this.#metadata = undefined;
      throw error;
    }
  }

  #known(): Promise<Metadata> {
    this.#metadata ??= this.#askAround();
    return this.#metadata;
  }

  async #askAround(): Promise<Metadata> {
    let failure: unknown;
    for (const server of this.#servers) {
      try {
        const metadata = await this.#use(server, "ask", 0, (it) => it.metadataOf(this.#options.name));
        const code = metadata.topicMetadata[0]?.topicErrorCode ?? 0;
        if (code !== 0 && code !== UNKNOWN_TOPIC) throw this.#refusal(errorOf(code)) ?? errorOf(code);
        const all = [server, ...metadata.brokers, ...this.#options.hosts];
        this.#servers = [...new Map(all.map((each) => [`${each.host}:${each.port}`, each])).values()];
        return metadata;
      } catch (error) {
        if (error instanceof MinutebookError) throw error;
        failure ??= error;
        this.#servers = [...this.#servers.filter((each) => each !== server), server];
      }
    }
    throw failure;
  }

  async #use<T>({ host, port }: Server, lane: string, waitMs: number, work: Work<T>): Promise<T> {
    this.#retrier.closed.throwIfAborted();
    const name = `${host}:${port} ${lane}`;
    let connection = this.#connections.get(name);
    if (!connection?.isUsable) {
      connection?.retire();
      connection = new Connection({ host, port }, this.#options);
      this.#connections.set(name, connection);
    }
    try {
      return await connection.use(this.#retrier.requestMs + waitMs, work);
    } catch (error) {
      throw this.#refusal(error) ?? error;
    }
  }

  /** Failures that trying again cannot mend. */
  #refusal(error: unknown): MinutebookError | undefined {
    const { name, code, message } = error as NodeJS.ErrnoException;
    const refuse = (fault: string): MinutebookError =>
      new MinutebookError("forbidden", `Kafka at ${this.#options.shown} ${fault}.`);
    // kafkajs gives a socket that broke during the exchange the same name as a wrong password.
    const isRefused = /SASL/.test(name) && /mechanism|credentials|invalid|not supported/i.test(message);
    if (isRefused || /^(?:UNSUPPORTED_SASL_MECHANISM|SASL_AUTHENTICATION_FAILED)$/.test(typeOf(error) ?? "")) {
      return refuse('refused the login. Check the credentials and the "sasl" mechanism in the address');
    }
    if (typeOf(error) === "ILLEGAL_SASL_STATE") return refuse("takes no login on this port. Check the port");
    if (typeOf(error)?.endsWith("AUTHORIZATION_FAILED")) {
      return refuse("denied access. Grant Create, Describe, DescribeConfigs, Read and Write on the topic");
    }
    if (typeof code === "string" && /CERT|SELF_SIGNED|UNABLE_TO_/.test(code)) {
      return refuse(`failed the TLS handshake (${messageOf(error)}). Check "ca", "cert" and "key" in the address`);
    }
    return undefined;
  }
}
