import type { Operation } from "@minutebook/core";
import type { Book, Space } from "@minutebook/engine";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import type { Service } from "../options.js";
import type { Line } from "./lines.js";

export type GrantedBook = ReturnType<Book["withGrant"]>;

/** A request that has passed its route's checks. */
export interface Call {
  /** The query or the body, as it was sent: valid, but not normalised. */
  input: Record<string, unknown>;
  /** The `{space}` of the path, as the caller's key opens it. Absent if the path has none. */
  readonly space: Space;
  /** What the path names. */
  params: Record<string, string>;
  /** The book, as the caller's key opens it. */
  readonly granted: GrantedBook;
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

/** What a route may do otherwise than its operation says. */
export interface Serving {
  /** Checked in place of `input`, where the engine checks the rest and twice would be slow. */
  envelope?: z.ZodType;
  /** Each line, if the body may be JSON Lines. */
  lines?: z.ZodType;
  output?: z.ZodType;
  /** The media type of the response, if it is not JSON. */
  produces?: string;
  /** What it returns is the response, unless it has taken over `reply`. `asUsual` calls the operation's method. */
  handle?(call: Call, asUsual: () => Promise<unknown>): unknown;
}

/** An operation as it is served. The server, the OpenAPI document and the tests of access all read this. */
export interface Route extends Omit<Operation, "route">, Omit<Serving, "output" | "handle"> {
  /** The `operationId`: the client's method, with `book.` or `keys.` before it unless it is one of a space. */
  name: string;
  method: "GET" | "POST" | "DELETE";
  /** A key that does not open its `{space}` is refused. */
  path: string;
  handle(call: Call): unknown;
}

interface Mounting {
  /** Before each name. */
  prefix?: string;
  /** Before each path. */
  under?: string;
  special?: Readonly<Record<string, Serving>>;
}

/** A route that is no method of anything. */
export function route(
  name: string,
  address: Operation["route"],
  role: Operation["role"],
  rest: Omit<Route, "name" | "method" | "path" | "role">,
): Route {
  const [method, path] = address.split(" ") as [Route["method"], string];
  return { ...rest, name, method, path, role };
}

/** A route for each operation, which calls the method of its name unless `special` says otherwise. */
export function routesOf(
  operations: Readonly<Record<string, Operation>>,
  methodsFor: (call: Call) => object,
  { prefix = "", under = "", special = {} }: Mounting,
): Route[] {
  return Object.entries(operations).map(([name, { route: address, role, ...operation }]) => {
    const { args = [], resultField } = operation;
    const asUsual = async (call: Call): Promise<unknown> => {
      const methods = methodsFor(call) as Record<string, (...args: unknown[]) => unknown>;
      const options = Object.fromEntries(Object.entries(call.input).filter(([field]) => !args.includes(field)));
      const result = await methods[name]?.(...args.map((arg) => call.params[arg] ?? call.input[arg]), options);
      return resultField ? { [resultField]: result } : result;
    };
    const { handle, ...serving } = special[name] ?? {};
    return route(prefix + name, address.replace(" ", ` ${under}`) as typeof address, role, {
      ...operation,
      output: resultField ? z.object({ [resultField]: operation.output }) : operation.output,
      ...serving,
      handle: handle ? (call) => handle(call, () => asUsual(call)) : asUsual,
    });
  });
}
