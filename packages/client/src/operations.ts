import type { RetryRules } from "@minutebook/core";
import { toJson } from "./encoding.js";
import ROUTES from "./routes.json" with { type: "json" };
import type { Request, Transport } from "./transport.js";

/** An operation without its schemas, so that the client needs no validator. `npm run schemas` writes the table. */
interface ClientRoute extends RetryRules, Pick<Request, "method" | "path" | "upload"> {
  args?: readonly string[];
  hasOptions: boolean;
  resultField?: string;
}

export const routes = ROUTES as Readonly<Record<string, ClientRoute>>;

/** A server, or one space on it. */
export interface Remote {
  transport: Transport;
  space?: string;
}

/** The request for a call of the operation `name`. The body of an upload is left to the caller. */
export function requestOf({ space }: Remote, name: string, values: readonly unknown[]): Request {
  const { args = [], hasOptions, ...route } = routes[name] as ClientRoute;
  const params: Record<string, unknown> = { space };
  const fields: Record<string, unknown> = hasOptions ? { ...(values[args.length] as object) } : {};
  if (!route.upload)
    for (const [at, arg] of args.entries()) (route.path.includes(`{${arg}}`) ? params : fields)[arg] = values[at];
  const isInBody = route.method === "POST" && !route.upload;
  return { ...route, params, ...(isInBody ? { body: toJson(fields) } : { query: fields }) };
}

export async function call<T>(
  remote: Remote,
  name: string,
  values: readonly unknown[],
  changes: Partial<Request> = {},
): Promise<T> {
  const result = await remote.transport.json<Record<string, T>>({ ...requestOf(remote, name, values), ...changes });
  const field = routes[name]?.resultField;
  return (field ? result[field] : result) as T;
}

/** `make` for each operation of a space, the book or a part of it, by the name of its method. */
export function forEachOperation<T>(prefix: "" | `${string}.`, make: (name: string) => unknown): T {
  const names = Object.keys(routes).filter((name) => name.replace(/\w+$/, "") === prefix);
  return Object.fromEntries(names.map((name) => [name.slice(prefix.length), make(name)])) as T;
}
