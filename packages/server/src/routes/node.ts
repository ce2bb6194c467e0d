import { inTime, MinutebookError } from "@minutebook/core";
import { z } from "zod";
import { shuttingDown } from "../http/problem.js";
import type { Route } from "../http/route.js";

const READY_MS = 2000;

export const NODE_ROUTES: Route[] = [
  {
    name: "node.health",
    method: "GET",
    path: "/healthz",
    role: "anyone",
    summary: "Whether the process answers",
    output: z.object({ status: z.literal("ok") }),
    handle: () => ({ status: "ok" }),
  },
  {
    name: "node.readiness",
    method: "GET",
    path: "/readyz",
    role: "anyone",
    summary: "Whether the views have caught up with the log, and the node is not shutting down",
    output: z.object({ status: z.literal("ready") }),
    async handle({ service: { book, draining } }) {
      if (draining.aborted) throw shuttingDown();
      // Anyone may ask, so the reason, which may name a path or a broker, is left to the log.
      const caughtUp = book.vitals.catchUp().then(
        () => true,
        () => false,
      );
      if (await inTime(caughtUp, READY_MS)) return { status: "ready" };
      throw new MinutebookError("unavailable", "This node has not caught up with its log. Try again, or try another.");
    },
  },
  {
    name: "node.metrics",
    method: "GET",
    path: "/metrics",
    role: "auditor",
    everySpace: true,
    summary: "Prometheus metrics",
    output: z.string(),
    produces: "text/plain; version=0.0.4; charset=utf-8",
    handle: ({ service: { metrics, logger } }) =>
      metrics.render((why) => logger.warn({ why }, "lag cannot be measured")),
  },
];
