import { once } from "node:events";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { MinutebookError, messageOf } from "@minutebook/core";
import { exitGuard } from "@minutebook/views";
import { type Reply, type Request, reviveError, type Start } from "./protocol.js";

/** Twice the usual, so that most of what a transaction allocates is garbage before it would be copied. */
const YOUNG_MB = 96;

interface Waiter {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * Calls on a worker thread, which opens the store as another process would. It keeps its process alive only while it
 * has work. A child process would not do: only within one process does LMDB open a busy file safely on every system.
 */
export class Thread {
  /** False until it has loaded, and once it has ended. */
  isReady = false;
  hasEnded = false;
  readonly #worker: Worker;
  readonly #waiters = new Map<number, Waiter>();
  #lastId = 0;

  constructor(start: Start, onEvent: (name: string, detail: unknown) => void = () => {}) {
    this.#worker = spawn(start);
    this.#worker.on("message", (reply: Reply) => {
      if ("event" in reply) return onEvent(reply.event, reply.detail);
      const waiter = this.#waiters.get(reply.id);
      this.#waiters.delete(reply.id);
      if (this.#waiters.size === 0 && !this.hasEnded) this.#worker.unref();
      if (reply.error) waiter?.reject(reviveError(reply.error));
      else waiter?.resolve(reply.result);
    });
    this.#worker.on("error", (error) => this.#end(error));
    this.#worker.on("exit", () => this.#end("it ended"));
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
      this.#worker.postMessage({ id: ++this.#lastId, method, args } satisfies Request);
      this.#waiters.set(this.#lastId, { resolve: resolve as Waiter["resolve"], reject });
      this.#worker.ref();
    });
  }

  /** It closes its files and ends by itself. Stopping it from outside could cut a transaction short. */
  async close(): Promise<void> {
    if (this.hasEnded) return;
    const exited = once(this.#worker, "exit");
    const closed = this.call("close");
    [this.hasEnded, this.isReady] = [true, false];
    await Promise.allSettled([closed, exited]);
  }

  #end(cause: unknown): void {
    [this.hasEnded, this.isReady] = [true, false];
    const error = new MinutebookError("unavailable", `A worker thread stopped: ${messageOf(cause)}. Try again.`, {
      cause,
    });
    for (const { reject } of this.#waiters.values()) reject(error);
    this.#waiters.clear();
  }
}

/** In the bundle the thread's code lies beside this. Run from source, it needs the loader that development uses. */
function spawn({ transferList, ...start }: Start): Worker {
  const workerData = { ...start, guard: exitGuard() };
  const options = { workerData, transferList, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MB } };
  const file = start.service === "indexer" ? "indexer-service" : "worker";
  if (!import.meta.url.endsWith(".ts")) return new Worker(new URL(`${file}.js`, import.meta.url), options);
  const loader = new URL("index.mjs", pathToFileURL(createRequire(import.meta.url).resolve("tsx/esm/api")));
  const [from, entry] = [loader, new URL(`${file}.ts`, import.meta.url)].map((url) => JSON.stringify(url));
  const script = `import(${from}).then(({ register }) => (register(), import(${entry})))`;
  return new Worker(script, { ...options, eval: true });
}
