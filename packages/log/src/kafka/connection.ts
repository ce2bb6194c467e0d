import { isIP, type Socket, connect as tcp } from "node:net";
import { connect as tls } from "node:tls";
import { BrokerClass, type FullBroker, type Pool, PoolClass, SILENT } from "./kafkajs.js";
import type { KafkaOptions } from "./options.js";

export type Work<T> = (broker: FullBroker, pool: Pool) => Promise<T>;

/** How much of a login's life a connection takes new work for. */
const SESSION_SHARE = 0.7;

/**
 * One socket to one broker. It never reconnects: after a broken socket or a late answer it is dead, so that no request
 * can meet the remains of another. It keeps no process alive; whoever waits for an answer does that.
 *
 * Nor does it log in twice. kafkajs would do so amid other requests, which a broker answers by closing the socket, and
 * a broker refuses a second login under a new name, which is what AWS's renewed credentials have.
 */
export class Connection {
  readonly #pool: Pool;
  readonly #broker: FullBroker;
  readonly #underWay = new Set<(error: Error) => void>();
  readonly #bornMs = performance.now();
  #isRetired = false;
  #socket: Socket | undefined;
  #ready: Promise<void> | undefined;
  #death: Error | undefined;

  constructor(host: string, port: number, options: KafkaOptions) {
    this.#pool = new PoolClass({
      host,
      port,
      sasl: options.sasl,
      clientId: "minutebook",
      logger: SILENT,
      connectionTimeout: options.timeoutMs,
      requestTimeout: options.timeoutMs,
      enforceRequestTimeout: false,
      reauthenticationThreshold: Number.MIN_SAFE_INTEGER,
      socketFactory: ({ onConnect }: { onConnect(): void }) => this.#dial(host, port, options, onConnect),
    });
    // The pool would open a second socket for fetches.
    const only = this.#pool.pool[0] as Pool["pool"][0];
    this.#pool.pool.fill(only);
    // Left alone, an idle queue sets a timer every millisecond for ever.
    const { requestQueue: queue } = only;
    const schedule = queue.scheduleCheckPendingRequests.bind(queue);
    queue.scheduleCheckPendingRequests = () => void (queue.pending.length > 0 && schedule());
    this.#broker = new BrokerClass({ connectionPool: this.#pool, logger: SILENT, allowAutoTopicCreation: false });
  }

  /** False once it is dead, or its login is about to expire. */
  get isUsable(): boolean {
    const lifetimeMs = this.#pool.pool[0]?.sessionLifetime.toNumber() || Infinity;
    return !this.#death && performance.now() - this.#bornMs < lifetimeMs * SESSION_SHARE;
  }

  /** Ends it once what is under way has been answered. */
  retire(): void {
    this.#isRetired = true;
    if (this.#underWay.size === 0) this.destroy(new Error("the connection was retired"));
  }

  use<T>(timeoutMs: number, work: Work<T>): Promise<T> {
    if (this.#death) return Promise.reject(this.#death);
    return new Promise((resolve, reject) => {
      // When this process was the slow one, the answer is already waiting: it gets one turn to be read.
      const expire = (): void => {
        if (this.#underWay.has(reject)) this.destroy(new Error("a broker did not answer"));
      };
      const timer = setTimeout(() => setImmediate(expire), timeoutMs).unref();
      this.#underWay.add(reject);
      this.#ready ??= this.#broker.connect().catch((error: Error) => this.destroy(error));
      this.#ready
        .then(() => (this.#death ? Promise.reject(this.#death) : work(this.#broker, this.#pool)))
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(timer);
          this.#underWay.delete(reject);
          if (this.#isRetired) this.retire();
        });
    });
  }

  destroy(reason: Error): void {
    if (this.#death) return;
    this.#death = reason;
    for (const reject of this.#underWay) reject(reason);
    this.#underWay.clear();
    // With the error, so that kafkajs clears its own timers.
    this.#socket?.destroy(reason);
    this.#pool.pool[0]?.requestQueue.destroy();
  }

  #dial(host: string, port: number, options: KafkaOptions, onConnect: () => void): Socket {
    if (this.#socket || this.#death) throw new Error("the connection has ended");
    const socket = options.tls
      ? tls({ host, port, servername: isIP(host) ? undefined : host, ...options.tls }, onConnect)
      : tcp({ host, port }, onConnect);
    socket.setNoDelay(true).setKeepAlive(true, 30_000).unref();
    socket.on("error", (error) => this.destroy(error));
    socket.on("end", () => this.destroy(new Error("a broker closed the connection")));
    this.#socket = socket;
    return socket;
  }
}
