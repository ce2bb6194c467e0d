import { isIP, type Socket, connect as tcp } from "node:net";
import { connect as tls } from "node:tls";
import { type Broker, brokerAt } from "./kafkajs.js";
import type { KafkaOptions, Server } from "./options.js";

export type Work<T> = (broker: Broker) => Promise<T>;

/** How much of a login's life a connection takes new work for. */
const SESSION_SHARE = 0.7;

/**
 * One socket to one broker. It never reconnects: after a broken socket or a late answer it is dead, so that no request
 * can meet the remains of another. It keeps no process alive; whoever waits for an answer does that.
 *
 * Nor does it log in twice: a broker refuses a second login under a new name, which AWS's renewed credentials have.
 */
export class Connection {
  readonly #broker: Broker;
  readonly #underWay = new Set<(error: Error) => void>();
  readonly #bornMs = performance.now();
  #isRetired = false;
  #socket: Socket | undefined;
  #ready: Promise<void> | undefined;
  #death: Error | undefined;

  constructor(server: Server, options: KafkaOptions) {
    this.#broker = brokerAt(server, options, (onConnect) => this.#dial(server, options, onConnect));
  }

  /** False once it is dead, or its login is about to expire. */
  get isUsable(): boolean {
    return !this.#death && performance.now() - this.#bornMs < this.#broker.loginLifetimeMs() * SESSION_SHARE;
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
        .then(() => (this.#death ? Promise.reject(this.#death) : work(this.#broker)))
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
    this.#broker.clearTimers();
  }

  #dial({ host, port }: Server, options: KafkaOptions, onConnect: () => void): Socket {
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
