import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "@minutebook/core";
import { Counter, Gauge, Registry } from "prom-client";
import { notice } from "../terminal/output.js";
import type { ProjectorStatus } from "./projector.js";

type ReadStatus = () => Promise<ProjectorStatus>;
type Answer = [status: number, type: string, body: string];

const json = (status: number, body: object): Answer => [status, "application/json", JSON.stringify(body)];

/** Serves a projector's health and lag, until the result is called. Nothing in it names a space or holds anyone's words. */
export async function serveMonitor(read: ReadStatus, host: string, port: number): Promise<() => void> {
  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(read, request.url?.split("?")[0]).catch((error: unknown) =>
      json(503, { ready: false, error: messageOf(error) }),
    );
    response.writeHead(status, { "content-type": type }).end(body);
  });
  await once(server.listen(port, host), "listening");
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  notice(`Health and lag are at ${url}/readyz and ${url}/metrics.`);
  return () => server.close().closeAllConnections();
}

async function answer(read: ReadStatus, path: string | undefined): Promise<Answer> {
  if (path === "/healthz") return json(200, { alive: true });
  if (path !== "/readyz" && path !== "/metrics") return json(404, { error: "Try /healthz, /readyz or /metrics." });
  const status = await read();
  if (path === "/readyz") return json(status.ready ? 200 : 503, status);
  const registry = metricsOf(status);
  return [200, registry.contentType, await registry.metrics()];
}

function metricsOf({ ready, partitions, views }: ProjectorStatus): Registry {
  const registry = new Registry();
  const named = (name: string, help: string, ...labelNames: string[]) => ({
    name: `minutebook_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  new Gauge(named("ready", "1 when the log and the topics are in reach.")).set(Number(ready));
  const folding = new Gauge(named("partition_lag_offsets", "How far the views are behind the log.", "partition"));
  for (const { partition, lag } of partitions) if (lag !== undefined) folding.set({ partition }, lag);
  const publishing = new Gauge(named("publish_lag_offsets", "How far a topic is behind the views.", "view"));
  const published = new Counter(named("published_rows_total", "Changes published by this process.", "view"));
  for (const { view, lag, rows } of views) {
    publishing.set({ view }, lag);
    published.inc({ view }, rows);
  }
  return registry;
}
