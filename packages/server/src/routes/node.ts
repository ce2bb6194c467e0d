import { inTime, MinutebookError } from "@minutebook/core";
import { z } from "zod";
import { shuttingDown } from "../http/problem.js";
import { type Route, route } from "../http/route.js";

const READY_MS = 2000;

export const NODE_ROUTES: Route[] = [
  route("node.health", "GET /healthz", "anyone", {
    summary: "Whether the process answers",
    output: z.object({ status: z.literal("ok") }),
    handle: () => ({ status: "ok" }),
  }),
  route("node.readiness", "GET /readyz", "anyone", {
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
  }),
  route("node.metrics", "GET /metrics", "auditor", {
    everySpace: true,
    summary: "Prometheus metrics",
    output: z.string(),
    produces: "text/plain; version=0.0.4; charset=utf-8",
    handle: ({ service: { metrics, logger } }) =>
      metrics.render((why) => logger.warn({ why }, "lag cannot be measured")),
  }),
];
