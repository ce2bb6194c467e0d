import type { z } from "zod";
import type { Role } from "../access.js";

/** What a client must know in order to wait for a request, and to repeat it. */
export interface RetryRules {
  /** With `"once"`, a repeat could do it twice. With `"idempotent"`, it changes the log, but only the first time. */
  writes?: "once" | "idempotent";
  /** It may take any time. */
  longRunning?: true;
  /** It spends a chat model's tokens, and the server does its own retrying. */
  costly?: true;
}

/** One thing that can be asked of Minutebook. Its method, route, OpenAPI entry and client methods all come from this. */
export interface Operation<Method = unknown> extends RetryRules {
  /** The path may hold `{id}`. That of a space's operation is under `/v1/spaces/{space}`. */
  route: `${"GET" | "POST" | "DELETE"} /${string}`;
  role: Role | "anyone";
  /** It concerns the whole node, so the key must open every space. */
  everySpace?: true;
  summary: string;
  /** The method's arguments before its options, each by its name in `input` or in the path. */
  args?: readonly string[];
  /** The JSON body of a POST; the query of any other. */
  input?: z.ZodType;
  /** The first argument is the body of this POST, as bytes or JSON Lines, so `input` is its query. */
  upload?: "bytes" | "lines";
  output: z.ZodType<Method extends (...args: never) => Promise<infer Result> ? Result : unknown>;
  /** The response is an object with the result in this field. */
  resultField?: string;
  /** Never set: it only carries the type. */
  readonly signature?: Method;
}

/** The method's signature is written out, so that an editor shows the names of its parameters and types. */
export function operation<Method>(definition: Operation<Method>): Operation<Method> {
  return definition;
}

export type MethodsOf<Operations extends Record<string, { signature?: unknown }>> = {
  [Name in keyof Operations]: NonNullable<Operations[Name]["signature"]>;
};

/** The code behind each method. It gets what the method was called on, and `{}` for options that were left out. */
export type Handlers<Target, Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Result
    ? (target: Target, ...args: Required<Args>) => Result
    : never;
};
