import type { Role } from "@minutebook/core";
import type { Book, Space } from "@minutebook/engine";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { z } from "zod";
import type { Service } from "../options.js";
import type { Line } from "./lines.js";

export const SPACE = "/v1/spaces/{space}";

export type Guest = ReturnType<Book["guest"]>;

/** A request that has passed its route's checks. */
export interface Call<I = unknown> {
  /** The query or the body, as it was sent: valid, but not normalised. */
  input: I;
  /** The `{space}` of the path, as the caller's key opens it. */
  readonly space: Space;
  /** The `{id}` of the path. */
  id: string;
  /** The book, as the caller's key opens it. */
  readonly guest: Guest;
  service: Service;
  request: FastifyRequest;
  reply: FastifyReply;
  /** The body, if it came as JSON Lines. */
  lines: AsyncIterable<Line | "pause"> | undefined;
  /** The body, on a route that takes bytes. */
  bytes?: AsyncIterable<Uint8Array>;
  /** Aborts when the caller goes away or the server shuts down. */
  signal(): AbortSignal;
  /** Throws if the caller's key has been revoked since the request began. */
  checkKey(): Promise<unknown>;
}

/** One operation of the API. The server, the OpenAPI document and the tests of access all read this. */
export interface Route<S extends z.ZodType = z.ZodType> {
  /** The `operationId`: the client's method, with `book.` or `keys.` before it unless it is one of a space. */
  name: string;
  method: "GET" | "POST" | "DELETE";
  /** May hold `{space}` and `{id}`. A key that does not open the `{space}` is refused. */
  path: string;
  role: Role | "anyone";
  /** It concerns the whole node, so the key must open every space. */
  everySpace?: true;
  summary: string;
  /** The JSON body of a POST; the query of any other. */
  input?: S;
  /** Checked in place of `input`, where the engine checks the rest and twice would be slow. */
  envelope?: z.ZodType;
  /** Each line, if the body may be JSON Lines. */
  lines?: z.ZodType;
  /** The body of this POST is bytes of any length, so `input` is its query. */
  bytes?: true;
  /** The body of this POST is JSON Lines alone, so `input` is its query. */
  onlyLines?: true;
  output: z.ZodType;
  /** The media type of the response, if it is not JSON. */
  produces?: string;
  /** What it returns is the response, unless it has taken over `reply`. */
  handle(call: Call<z.input<S>>): unknown;
}

export function route<S extends z.ZodType = z.ZodUnknown>(definition: Route<S>): Route {
  return definition as Route;
}
