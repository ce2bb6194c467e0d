import { once } from "node:events";
import { MinutebookError, messageOf } from "@minutebook/core";
import { type Reply, reviveError, type Start } from "./protocol.js";
import { type Spawned, spawn } from "./spawn.js";

interface Waiter {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Calls on a service that runs elsewhere, and opens the store for itself. It keeps this process alive only while it has work. */
export class Thread {
  /** False until it has loaded, and once it has ended. */
  isReady = false;
  hasEnded = false;
  readonly #worker: Spawned;
  readonly #waiters = new Map<number, Waiter>();
  #lastId = 0;

  constructor(start: Start, onEvent: (name: string, detail: unknown) => void = () => {}) {
    this.#worker = spawn(start);
    this.#worker.events.on("message", (reply: Reply) => {
      if ("event" in reply) return onEvent(reply.event, reply.detail);
      const waiter = this.#waiters.get(reply.id);
      this.#waiters.delete(reply.id);
      if (this.#waiters.size === 0 && !this.hasEnded) this.#worker.hold(false);
      if (reply.error) waiter?.reject(reviveError(reply.error));
      else waiter?.resolve(reply.result);
    });
    this.#worker.events.on("error", (error) => this.#end(error));
    this.#worker.events.on(this.#worker.lastEvent, () => this.#end("it ended"));
    this.call("ready").then(
      () => {
        this.isReady = true;
      },
      // The next call meets the same failure.
      () => {},
    );
  }

  get isBusy(): boolean {
    return this.#waiters.size > 0;
  }

  call<T>(method: string, ...args: unknown[]): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.hasEnded) return reject(new MinutebookError("unavailable", "The book is closed. Open it again."));
      this.#worker.send({ id: ++this.#lastId, method, args });
      this.#waiters.set(this.#lastId, { resolve: resolve as Waiter["resolve"], reject });
      this.#worker.hold(true);
    });
  }

  /** It closes its files and ends by itself. Stopping it from outside could cut a transaction short. */
  async close(): Promise<void> {
    if (this.hasEnded) return;
    const exited = once(this.#worker.events, this.#worker.lastEvent);
    const closed = this.call("close");
    [this.hasEnded, this.isReady] = [true, false];
    await Promise.allSettled([closed, exited]);
  }

  #end(cause: unknown): void {
    [this.hasEnded, this.isReady] = [true, false];
    const error = new MinutebookError("unavailable", `A worker stopped: ${messageOf(cause)}. Try again.`, {
      cause,
    });
    for (const { reject } of this.#waiters.values()) reject(error);
    this.#waiters.clear();
  }
}
