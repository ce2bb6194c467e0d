import { once } from "node:events";
import { problemOf, tooFast } from "./problem.js";
import type { Call } from "./route.js";

export const EVENTS_TYPE = "text/event-stream";

type Page = readonly { cursor: string; op: string; json: string }[];

/** Subscribers at one place share a page, and so its bytes. */
const frames = new WeakMap<Page, Buffer>();

/** Sends a feed as server-sent events. The next page is read only when the socket has taken the last. */
export async function sendFeed(call: Call, space: string | undefined): Promise<void> {
  const { load, settings, metrics } = call.service;
  const holding = load.subscribers.holding(call.granted.grant.id);
  if (!holding(1)) {
    const fault = `This key has its share of this node's limit of ${settings.maxSubscribers} subscribers`;
    throw tooFast(`${fault}. Follow many spaces in one feed.`);
  }
  metrics.subscribers.set(load.subscribers.used);
  try {
    const signal = call.signal();
    const resumed = call.request.headers["last-event-id"];
    const pages = call.granted.feed(space, resumed ? { ...call.input, after: resumed } : call.input, signal);
    // A bad cursor fails here, while there is still a status to give.
    await pages.next();
    await stream(call, pages, signal);
  } finally {
    holding(0);
    metrics.subscribers.set(load.subscribers.used);
  }
}

async function stream(call: Call, pages: AsyncIterable<Page>, signal: AbortSignal): Promise<void> {
  const { settings, metrics } = call.service;
  const response = call.reply.hijack().raw;
  response.writeHead(200, {
    "content-type": EVENTS_TYPE,
    "cache-control": "no-store",
    // Asks a proxy not to hold events back.
    "x-accel-buffering": "no",
    connection: "close",
  });
  const finish = (frame: string): void => {
    if (response.writableEnded) return;
    // A subscriber that has stopped reading would never take the end.
    if (response.writableNeedDrain && signal.aborted) response.destroy();
    else response.end(frame);
  };
  const fail = (error: unknown): void => finish(`event: problem\ndata: ${JSON.stringify(problemOf(error))}\n\n`);
  const beat = (): unknown => response.writableEnded || response.writableNeedDrain || response.write(": heartbeat\n\n");
  const heartbeat = setInterval(() => call.checkKey().then(beat, fail), settings.heartbeatMs);
  response.write("retry: 1000\n\n");
  try {
    for await (const page of pages) {
      await call.checkKey();
      if (response.writableEnded) break;
      metrics.changesSent.inc(page.length);
      if (!response.write(frameOf(page))) await once(response, "drain", { signal });
    }
    finish(call.input.follow === false && !signal.aborted ? "event: end\ndata: {}\n\n" : "");
  } catch (error) {
    if (signal.aborted) finish("");
    else fail(error);
  } finally {
    clearInterval(heartbeat);
  }
}

function frameOf(page: Page): Buffer {
  let frame = frames.get(page);
  if (!frame) {
    const events = page.map(
      ({ cursor, op, json }) => `${op === "snapshot_end" ? `event: ${op}\n` : ""}id: ${cursor}\ndata: ${json}\n\n`,
    );
    frame = Buffer.from(events.join(""));
    frames.set(page, frame);
  }
  return frame;
}
