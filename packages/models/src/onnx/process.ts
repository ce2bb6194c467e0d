import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MinutebookError, oneLine } from "@minutebook/core";
import type { Reply, Request, Spec } from "./protocol.js";

interface Waiter<Output> {
  resolve(outputs: Output[]): void;
  reject(error: Error): void;
}

/** The child that runs a model. It starts on demand, starts again after a crash, and holds its parent only while busy. */
export class InferenceProcess<Input, Output> {
  readonly #spec: Spec;
  readonly #waiters = new Map<number, Waiter<Output>>();
  #child: ChildProcess | undefined;
  #lastId = 0;
  #closed = false;

  constructor(spec: Spec) {
    this.#spec = spec;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async run(inputs: readonly Input[], urgent: boolean): Promise<Output[]> {
    try {
      return await this.#send(inputs, urgent);
    } catch (error) {
      // A child that was killed says nothing about these inputs. One that dies on them twice does.
      if (this.#closed || !(error instanceof Stopped)) throw error;
      return await this.#send(inputs, urgent);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    const child = this.#child;
    if (!child) return;
    child.ref();
    await new Promise((resolve) => child.once("exit", resolve).once("error", resolve).kill("SIGKILL"));
  }

  #send(inputs: readonly Input[], urgent: boolean): Promise<Output[]> {
    if (this.#closed) return Promise.reject(new MinutebookError("unavailable", "The model is closed."));
    return new Promise((resolve, reject) => {
      const child = this.#child ?? this.#start();
      const request: Request<Input> = { id: ++this.#lastId, inputs, urgent };
      this.#waiters.set(request.id, { resolve, reject });
      child.ref();
      child.channel?.ref();
      // A send fails only when the child has gone, and its exit then fails every waiter.
      child.send?.(request, () => undefined);
    });
  }

  #start(): ChildProcess {
    const { path, execArgv } = entryPoint();
    const child = fork(path, [JSON.stringify(this.#spec)], {
      execArgv,
      // ONNX Runtime would report each model that it loads to its maker.
      env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const stopped = (why: string): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      for (const waiter of this.#waiters.values()) waiter.reject(new Stopped("unavailable", `its process ${why}`));
      this.#waiters.clear();
    };
    child.on("exit", (code, signal) => stopped(`ended with ${signal ?? `code ${code}`}`));
    child.on("error", (error) => stopped(`could not start (${error.message})`));
    child.on("message", (reply: Reply<Output>) => this.#receive(child, reply));
    this.#child = child;
    return child;
  }

  #receive(child: ChildProcess, reply: Reply<Output>): void {
    const waiter = this.#waiters.get(reply.id);
    this.#waiters.delete(reply.id);
    if ("error" in reply) waiter?.reject(new MinutebookError("unavailable", oneLine(reply.error)));
    else waiter?.resolve(reply.outputs);
    if (this.#waiters.size > 0 || this.#closed) return;
    child.unref();
    child.channel?.unref();
  }
}

class Stopped extends MinutebookError {}

/** In the bundle the child lies beside this code. Run from source, it needs the loader that development uses. */
function entryPoint(): { path: string; execArgv: string[] } {
  const fromSource = import.meta.url.endsWith(".ts");
  return {
    path: fileURLToPath(new URL(fromSource ? "inference.ts" : "inference.js", import.meta.url)),
    execArgv: fromSource ? ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href] : [],
  };
}
