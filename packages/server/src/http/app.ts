import { STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { MinutebookError } from "@minutebook/core";
import { type FastifyInstance, type FastifyReply, type FastifyRequest, fastify } from "fastify";
import type { Service } from "../options.js";
import { addConsole } from "./console.js";
import { Gate } from "./gate.js";
import { handlerOf, keyIds } from "./handler.js";
import { PROBLEM_TYPE, type Problem, problem, problemOf } from "./problem.js";
import type { Route } from "./route.js";

/** How long a sender whose request was refused may go on sending, so that it gets to read the refusal. */
const LINGER_MS = 5000;

export function appOf(routes: readonly Route[], service: Service): FastifyInstance {
  const { logger, metrics } = service;
  const fail = (error: unknown, request: FastifyRequest, reply: FastifyReply): void => {
    const document = problemOf(error);
    // Messages quote what was sent, so the log gets only the place in the code.
    if (document.status === 500) logger.error({ code: document.code, frames: framesOf(error) }, "a request failed");
    send(document, request, reply);
  };
  const app = fastify({
    routerOptions: { maxParamLength: 8192 },
    return503OnClosing: false,
    // A HEAD of a feed would never end.
    exposeHeadRoutes: false,
    frameworkErrors: fail,
    clientErrorHandler: refuseMalformed,
  });
  // Bodies are read by each route's handler, after its checks.
  for (const method of ["POST", "PUT", "PATCH", "DELETE", "OPTIONS", "QUERY"])
    app.addHttpMethod(method, { hasBody: false, overrideExisting: true });
  app.setErrorHandler(fail);
  app.setNotFoundHandler((request, reply) => {
    const path = request.url.split("?")[0] ?? "";
    const allowed = (["GET", "POST", "DELETE"] as const).filter((method) => app.findRoute({ method, url: path }));
    if (allowed.length === 0) throw new MinutebookError("not_found", "There is no such route. See /openapi.json.");
    reply.header("allow", allowed.join(", "));
    send(problem(405, "invalid", `This address takes ${allowed.join(" or ")}.`), request, reply);
  });
  app.addHook("onSend", (_request, reply, _payload, done) => {
    reply.header("cache-control", "no-store").header("x-content-type-options", "nosniff");
    if (service.draining.aborted) reply.header("connection", "close");
    done();
  });
  app.addHook("onResponse", (request, { statusCode: status, elapsedTime }, done) => {
    const { name: route = "none" } = request.routeOptions.config as { name?: string };
    metrics.requests.inc({ route, status });
    const level = status >= 400 && status !== 429 ? "info" : "debug";
    logger[level]({ route, status, key: keyIds.get(request), ms: Math.round(elapsedTime) }, "request");
    done();
  });

  const gate = new Gate(service);
  for (const route of routes) {
    const { method, name, path } = route;
    app.route({
      method,
      url: path.replace(/\{(\w+)\}/g, ":$1"),
      config: { name },
      handler: handlerOf(route, service, gate),
    });
  }
  addConsole(app, gate, service.settings.consoleFolder);
  return app;
}

function send(document: Problem, { raw }: FastifyRequest, reply: FastifyReply): void {
  if (document.status === 401) reply.header("www-authenticate", "Bearer");
  if (document.status === 429 || document.status === 503) reply.header("retry-after", document.retryAfter ?? 1);
  void reply.code(document.status).type(PROBLEM_TYPE).send(JSON.stringify(document));
  if (raw.complete) return;
  raw.on("data", () => {}).resume();
  setTimeout(() => raw.complete || raw.socket.destroy(), LINGER_MS).unref();
}

/** For what is not HTTP at all, and so never becomes a request. */
function refuseMalformed({ code }: { code?: string }, socket: Duplex): void {
  if (code === "ECONNRESET" || !socket.writable) return void socket.destroy();
  const document =
    code === "HPE_HEADER_OVERFLOW"
      ? problem(431, "too_large", "The address and headers are over the limit. Send less in them.")
      : problem(code === "ERR_HTTP_REQUEST_TIMEOUT" ? 408 : 400, "invalid", "No well-formed HTTP request arrived.");
  const body = JSON.stringify(document);
  const head = `HTTP/1.1 ${document.status} ${STATUS_CODES[document.status]}\r\nConnection: close\r\n`;
  socket.end(`${head}Content-Type: ${PROBLEM_TYPE}\r\nContent-Length: ${body.length}\r\n\r\n${body}`, () =>
    socket.destroy(),
  );
}

function framesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const [, frames = ""] = error.message ? (error.stack ?? "").split(error.message) : [undefined, error.stack];
  return [error.name, ...frames.split("\n").filter((line) => /^\s+at /.test(line))].map((line) => line.trim());
}
