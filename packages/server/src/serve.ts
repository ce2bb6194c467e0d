import { setMaxListeners } from "node:events";
import type { AddressInfo } from "node:net";
import { MinutebookError, messageOf } from "@minutebook/core";
import type { Book } from "@minutebook/engine";
import { type Logger, pino } from "pino";
import { Pool } from "./http/allowances.js";
import { appOf } from "./http/app.js";
import { HELD_BYTES } from "./http/body.js";
import { isLoopback } from "./http/gate.js";
import { Metrics } from "./metrics.js";
import { DEFAULTS, type ServeOptions, type Service, type Settings } from "./options.js";
import { ROUTES } from "./routes/index.js";
import { startWebhooks } from "./webhooks/deliver.js";

const SWEEP_MS = 50;

export interface Server {
  url: string;
  /** Stops taking requests, ends feeds, and waits for the requests under way. The book stays open. */
  close(): Promise<void>;
}

/** JSON lines on standard error. */
export function newLogger(level: string): Logger {
  return pino({ level, base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, pino.destination(2));
}

/** Puts a book behind the HTTP API. */
export async function serve(book: Book, options: ServeOptions = {}): Promise<Server> {
  const { logger = newLogger("silent"), webhooks, ...given } = options;
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  const settings: Settings = { ...DEFAULTS, ...Object.fromEntries(chosen) };
  const { host, port, drainMs } = settings;
  if (!(await book.keys.exist()) && !isLoopback(host)) {
    const message = `With no API keys, the server listens on loopback only. Run "minutebook keys create" before using ${host}.`;
    throw new MinutebookError("forbidden", message);
  }

  const draining = new AbortController();
  setMaxListeners(0, draining.signal);
  const service: Service = {
    book,
    settings,
    logger,
    metrics: new Metrics(book),
    draining: draining.signal,
    load: { subscribers: new Pool(settings.maxSubscribers), bodyBytes: new Pool(HELD_BYTES) },
  };
  const app = appOf(ROUTES, service);
  await app.listen({ host, port }).catch((cause: unknown) => {
    const message = `Cannot listen on ${host} port ${port} (${messageOf(cause)}). Choose another with --port or --host.`;
    throw new MinutebookError("unavailable", message, { cause });
  });

  let delivering: Promise<unknown>[] = [];
  let closing: Promise<void> | undefined;
  const drain = async (): Promise<void> => {
    draining.abort();
    const sweep = setInterval(() => app.server.closeIdleConnections(), SWEEP_MS);
    const deadline = setTimeout(() => app.server.closeAllConnections(), drainMs);
    await Promise.all([app.close(), ...delivering]);
    clearInterval(sweep);
    clearTimeout(deadline);
  };
  try {
    if (webhooks) delivering = await startWebhooks(service, webhooks.hooks, webhooks.folder);
  } catch (error) {
    await drain();
    throw error;
  }
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
  return { url, close: () => (closing ??= drain()) };
}
