import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { heedExit } from "@minutebook/views/folding";
import { type Reply, type Request, type Service, type Start, sendableError } from "./protocol.js";

type Emit = (event: string, detail: unknown) => void;

/** Opens a service, and answers the calls of the thread that started this one. Resolves once it has been closed. */
export async function serve(start: (settings: never, emit: Emit) => Service | Promise<Service>): Promise<void> {
  const port = parentPort as MessagePort;
  const send = (reply: Reply): void => port.postMessage(reply);
  const { settings, guard } = workerData as Start & { guard: Int32Array };
  heedExit(guard);
  const service = await start(settings as never, (event, detail) => send({ event, detail }));

  async function answer({ id, method, args }: Request): Promise<void> {
    try {
      send({ id, result: method === "ready" ? true : await service[method]?.(...(args as never[])) });
    } catch (error) {
      send({ id, error: sendableError(error) });
    }
  }

  const underWay = new Set<Promise<void>>();
  await new Promise((resolve) => {
    port.on("message", (request: Request) => {
      const answering = answer(request).finally(() => underWay.delete(answering));
      underWay.add(answering);
      if (request.method === "close") resolve(Promise.all(underWay));
    });
  });
  port.close();
}
