import { on } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { heedExit } from "@minutebook/views/folding";
import { type Reply, type Request, type Service, type Start, sendableError } from "./protocol.js";

type Emit = (event: string, detail: unknown) => void;

if (!parentPort) {
  // The channel closes however the parent ends. A signal to the whole group is for the parent, which closes in good order.
  process.on("disconnect", () => process.exit());
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);
}

const messages = parentPort ? on(parentPort, "message") : on(process, "message");
/** A process is told by its first message. */
export const started: Start & { guard?: Int32Array } = workerData ?? (await messages.next()).value[0];

/** Resolves once it has left, or cannot. */
function send(reply: Reply): Promise<unknown> | undefined {
  if (!parentPort) return new Promise((resolve) => process.send?.(reply, resolve));
  parentPort.postMessage(reply);
}

/** Opens a service, and answers the calls of whoever started it. Resolves once it has been closed. */
export async function serve(start: (settings: never, emit: Emit) => Service | Promise<Service>): Promise<void> {
  if (started.guard) heedExit(started.guard);
  const service = await start(started.settings as never, (event, detail) => send({ event, detail }));

  async function answer({ id, method, args }: Request): Promise<void> {
    try {
      await send({ id, result: method === "ready" ? true : await service[method]?.(...(args as never[])) });
    } catch (error) {
      await send({ id, error: sendableError(error) });
    }
  }

  const underWay = new Set<Promise<void>>();
  for await (const [request] of messages as AsyncIterable<[Request]>) {
    const answering = answer(request).finally(() => underWay.delete(answering));
    underWay.add(answering);
    if (request.method === "close") break;
  }
  await Promise.all(underWay);
  if (parentPort) parentPort.close();
  else process.exit();
}
