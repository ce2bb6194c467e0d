import { type Grant, hot, MinutebookError, validate } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import type { Service } from "../options.js";
import {
  BYTES_TYPE,
  bodyType,
  hasBody,
  hold,
  JSON_TYPE,
  LINES_TYPE,
  parseJson,
  readBody,
  readBytes,
  UPLOAD_BYTES,
} from "./body.js";
import { checkRole, type Gate } from "./gate.js";
import { readLines } from "./lines.js";
import { shuttingDown } from "./problem.js";
import { queryReader } from "./query.js";
import type { Call, Route } from "./route.js";

const NOTHING = z.strictObject({});
const UPLOAD_TYPES = { bytes: BYTES_TYPE, lines: LINES_TYPE };
const NO_GRANT: Grant = { role: "reader", spaces: [], prefixes: [] };

/** The key of each request that was admitted with one, for the log. */
export const keyIds = new WeakMap<FastifyRequest, string>();

/** Key, role and space come first, so that nobody without them can make the server read a body. */
export function handlerOf(
  route: Route,
  service: Service,
  gate: Gate,
): (request: FastifyRequest, reply: FastifyReply) => Promise<unknown> {
  const schema = route.envelope ?? route.input ?? NOTHING;
  const isInQuery = route.method !== "POST" || route.upload !== undefined;
  const readQuery = queryReader(isInQuery ? schema : NOTHING);
  const hotSchema = hot(schema);
  const types = route.upload ? [UPLOAD_TYPES[route.upload]] : [JSON_TYPE, ...(route.lines ? [LINES_TYPE] : [])];

  return async (request, reply) => {
    const { raw, headers } = request;
    let grant = NO_GRANT;
    if (route.role === "anyone") await gate.admitAnyone(headers);
    else {
      if (service.draining.aborted) throw shuttingDown();
      grant = await gate.admit(headers);
      if (grant.id) keyIds.set(request, grant.id);
      checkRole(grant, route.role, route.everySpace);
    }
    const { params, query } = addressOf(request);
    const granted = service.book.withGrant(grant);
    granted.onStale = () => void (reply.raw.headersSent || reply.raw.setHeader("minutebook-stale", "true"));
    granted.onServing = gate.meter();
    const space = params.space === undefined ? undefined : granted.space(params.space);
    const holding = service.load.bodyBytes.holding(grant.id);
    const call: Call = {
      input: {},
      // A getter in this literal would make every request build a new kind of object.
      space: space as Space,
      params,
      granted,
      service,
      request,
      reply,
      lines: undefined,
      signal: () => signalOf(reply, service.draining),
      checkKey: () => gate.identify(headers),
    };
    try {
      if (isInQuery) call.input = readQuery(query);
      else if (Object.keys(query).length > 0)
        throw new MinutebookError("invalid", "A POST takes its options in the body. Move them out of the query.");
      // A health check may add anything to defeat a cache.
      if (isInQuery && route.role !== "anyone") validate(hotSchema(), call.input, "The query");

      const type = route.upload || (!isInQuery && hasBody(raw)) ? bodyType(raw, types) : undefined;
      const { bodyTimeoutMs } = service.settings;
      if (type === JSON_TYPE) call.input = parseJson(await readBody(raw, holding, bodyTimeoutMs), "The body") as never;
      else if (type === LINES_TYPE) call.lines = readLines(raw, holding, service.draining, call.checkKey);
      else if (type === BYTES_TYPE) {
        hold(holding, UPLOAD_BYTES);
        call.bytes = readBytes(raw, bodyTimeoutMs, service.draining);
      }
      if (!isInQuery && !call.lines) validate(hotSchema(), call.input, "The body");
      if (route.produces) reply.type(route.produces);
      return await route.handle(call);
    } finally {
      holding(0);
    }
  };
}

/** A URL cannot hold the segments "." and "..", so such a name travels in the query, with "-" in its place. */
function addressOf(request: FastifyRequest): { params: Record<string, string>; query: Record<string, unknown> } {
  const params = request.params as Record<string, string>;
  const query = request.query as Record<string, unknown>;
  for (const name in params) {
    const value = query[name];
    if (params[name] !== "-" || (value !== "." && value !== "..")) continue;
    params[name] = value;
    delete query[name];
  }
  return { params, query };
}

function signalOf({ raw }: FastifyReply, draining: AbortSignal): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    draining.removeEventListener("abort", abort);
    controller.abort();
  };
  draining.addEventListener("abort", abort);
  raw.once("close", abort);
  if (draining.aborted || raw.destroyed) abort();
  return controller.signal;
}
