import { fork } from "node:child_process";
import type { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import { getPriority, setPriority } from "node:os";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { exitGuard, isSharedSafely } from "@minutebook/views";
import type { Request, Start } from "./protocol.js";

/** It emits "message", "error" and, after its last message, `lastEvent`. */
export interface Spawned {
  events: EventEmitter;
  lastEvent: string;
  send(request: Request): void;
  /** Whether it keeps this process alive. */
  hold(isHeld: boolean): void;
}

/** Twice the usual, so that most of what a transaction allocates is garbage before it would be copied. */
const YOUNG_MB = 96;
/** On a busy core it still gets a tenth, since it sometimes holds a lock. */
const NICER = 10;

/** In the bundle a service's code lies beside this. Run from source, it needs the loader that development uses. */
const IS_SOURCE = import.meta.url.endsWith(".ts");
const entryOf = (name: string): URL => new URL(`${name}.${IS_SOURCE ? "ts" : "js"}`, import.meta.url);
const locate = (module: string): URL => pathToFileURL(createRequire(import.meta.url).resolve(module));

/**
 * A thread's code is compiled by V8's own threads, at full priority, and on few cores appends wait behind those. So tasks
 * get a process, wherever a second one can open a busy store.
 */
export function spawn(start: Start): Spawned {
  return start.isApart && isSharedSafely ? spawnProcess(start) : spawnThread(start);
}

function spawnThread({ transferList, ...start }: Start): Spawned {
  const workerData = { ...start, guard: exitGuard() };
  const options = { workerData, transferList, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MB } };
  const entry = entryOf(start.service === "indexer" ? "indexer-service" : "worker");
  const script = (): string => {
    const [loader, code] = [new URL("index.mjs", locate("tsx/esm/api")), entry].map((url) => JSON.stringify(url));
    return `import(${loader}).then(({ register }) => (register(), import(${code})))`;
  };
  const worker = IS_SOURCE ? new Worker(script(), { ...options, eval: true }) : new Worker(entry, options);
  return {
    events: worker,
    lastEvent: "exit",
    send: (request) => worker.postMessage(request),
    hold: (isHeld) => (isHeld ? worker.ref() : worker.unref()),
  };
}

function spawnProcess(start: Start): Spawned {
  const loader = IS_SOURCE ? ["--import", locate("tsx").href] : [];
  const child = fork(entryOf("worker"), {
    execArgv: ["--v8-pool-size=1", `--max-semi-space-size=${YOUNG_MB / 3}`, ...loader],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  // Before it starts its threads, which inherit it.
  if (child.pid !== undefined) setPriority(child.pid, Math.min(getPriority() + NICER, 19));
  // A send fails only when the child has gone, and its end then fails every call.
  const send = (message: Start | Request): void => void child.send?.(message, () => undefined);
  // Not as an argument, since the settings hold keys.
  send(start);
  return {
    events: child,
    lastEvent: "close",
    send,
    hold(isHeld) {
      for (const each of [child, child.channel]) each?.[isHeld ? "ref" : "unref"]();
    },
  };
}
