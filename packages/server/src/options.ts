import { fileURLToPath } from "node:url";
import type { Book } from "@minutebook/engine";
import type { Logger } from "pino";
import type { Pool } from "./http/allowances.js";
import type { Metrics } from "./metrics.js";
import type { Webhook } from "./webhooks/config.js";

export const DEFAULTS = {
  host: "127.0.0.1",
  port: 7410,
  /** The space of an MCP client that names none. */
  space: "default",
  /** For each key, in bursts of up to one second's worth. 0 is no limit. */
  requestsPerSecond: 10_000,
  maxSubscribers: 10_000,
  heartbeatMs: 15_000,
  /** How long a JSON body may take to arrive. */
  bodyTimeoutMs: 30_000,
  /** How long a shutdown waits for the requests under way. */
  drainMs: 10_000,
  /** The largest chat export that a request may bring. */
  uploadBytes: 2 ** 30,
  /** The folder under which an admin may have backups made. None may without it. */
  backups: undefined as string | undefined,
  /** Where the bundle puts the console: beside this code. */
  consoleFolder: fileURLToPath(new URL("console", import.meta.url)),
};

export type Settings = typeof DEFAULTS;

export interface ServeOptions extends Partial<Settings> {
  logger?: Logger;
  /** What to deliver, and the folder that keeps how far each has come. */
  webhooks?: { hooks: readonly Webhook[]; folder: string };
}

/** What the requests of one server share. */
export interface Service {
  book: Book;
  settings: Settings;
  logger: Logger;
  metrics: Metrics;
  /** Aborts when the shutdown begins. */
  draining: AbortSignal;
  /** What is open now. */
  load: { subscribers: Pool; bodyBytes: Pool };
}
