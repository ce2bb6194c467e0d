// Where every worker thread begins. Each service is loaded apart, since the indexer needs none of the engine.
import { getPriority, setPriority } from "node:os";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { heedExit } from "@minutebook/views/folding";
import { type Reply, type Request, type Service, type Start, sendableError } from "./protocol.js";

const SERVICES = {
  indexer: () => import("./indexer-service.js"),
  projections: () => import("./projection-service.js"),
  tasks: () => import("./task-service.js"),
};
/** On a busy core it still gets a quarter, since it sometimes holds a lock. */
const NICER = 5;
const LINGER_MS = 100;

const port = parentPort as MessagePort;
const send = (reply: Reply): void => port.postMessage(reply);
const { service: name, settings, guard } = workerData as Start & { guard: Int32Array };
heedExit(guard);
// Long work gives way to the thread that acknowledges. Elsewhere a priority is the whole process's.
if (name === "tasks" && process.platform === "linux") setPriority(Math.min(getPriority() + NICER, 19));
const { start } = await SERVICES[name]();
const service: Service = await start(settings as never, (event, detail) => send({ event, detail }));
const underWay = new Set<Promise<unknown>>();

async function answer({ id, method, args }: Request): Promise<void> {
  try {
    send({ id, result: method === "ready" ? true : await service[method]?.(...(args as never[])) });
  } catch (error) {
    send({ id, error: sendableError(error) });
  }
}

function end(): void {
  port.close();
  // A user's module may hold a timer or a socket, and closing the book waits for this thread. This ends the thread alone.
  if (name === "projections") setTimeout(() => process.exit(), LINGER_MS).unref();
}

port.on("message", (request: Request) => {
  const answering = answer(request).finally(() => underWay.delete(answering));
  underWay.add(answering);
  if (request.method === "close") void Promise.all(underWay).then(end);
});
