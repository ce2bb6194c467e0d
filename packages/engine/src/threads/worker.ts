// Where the threads for tasks and for users' projections begin. Each loads only its own service.
import { getPriority, setPriority } from "node:os";
import { workerData } from "node:worker_threads";
import type { Start } from "./protocol.js";
import { serve } from "./serve.js";

/** On a busy core it still gets a quarter, since it sometimes holds a lock. */
const NICER = 5;
const LINGER_MS = 100;

if ((workerData as Start).service === "tasks") {
  // Long work gives way to the thread that acknowledges. Elsewhere a priority is the whole process's.
  if (process.platform === "linux") setPriority(Math.min(getPriority() + NICER, 19));
  await serve((await import("./task-service.js")).start);
} else {
  await serve((await import("./projection-service.js")).start);
  // A user's module may hold a timer or a socket, and closing the book waits for this thread. This ends the thread alone.
  setTimeout(() => process.exit(), LINGER_MS).unref();
}
