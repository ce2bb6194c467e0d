import type { z } from "zod";
import type { Role } from "../access.js";
import type { Target } from "../events/refs.js";

/** What a client must know in order to wait for a request, and to repeat it. */
export interface RetryRules {
  /** With `"once"`, a repeat could do it twice. With `"idempotent"`, it changes the log, but only the first time. */
  writes?: "once" | "idempotent";
  /** It may take any time. */
  longRunning?: true;
  /** It spends a chat model's tokens, and the server does its own retrying. */
  costly?: true;
}

/** One thing that can be asked of Minutebook. Its method, route, OpenAPI entry, clients and flags all come from this. */
export interface Operation<Method = unknown> extends RetryRules {
  /** The path may hold `{id}`. That of a space's operation is under `/v1/spaces/{space}`. */
  route: `${"GET" | "POST" | "DELETE"} /${string}`;
  role: Role | "anyone";
  /** It concerns the whole node, so the key must open every space. */
  everySpace?: true;
  /** The build also makes it the method's comment. */
  summary: string;
  /** The method's argument before its options, by its name in `input` or in the path. */
  args?: readonly string[];
  /** The JSON body of a POST; the query of any other. */
  input?: z.ZodType;
  /** The first argument is the body of this POST, as bytes or JSON Lines, so `input` is its query. */
  upload?: "bytes" | "lines";
  output: z.ZodType;
  /** The response is an object with the result in this field. */
  resultField?: string;
  /** It only carries the method's type. Give it where that does not follow from the rest, as for a stream. */
  readonly signature?: Method;
}

/** A method's first parameter, by the name in `args`. */
interface Arguments {
  id: [id: string];
  record: [id: string];
  verdict: [id: string];
  question: [question: string];
  target: [target: Target];
  lock: [lock: unknown];
  advisories: [advisories: unknown];
}

type Options<Fields> = keyof Fields extends never ? [] : object extends Fields ? [options?: Fields] : [options: Fields];

type MethodOf<Arg, Input, Output> = (
  ...args: Arg extends keyof Arguments ? [...Arguments[Arg], ...Options<Omit<Input, Arg>>] : Options<Input>
) => Promise<Output>;

export function operation<Output, Input = unknown, Arg extends string = "", Method = MethodOf<Arg, Input, Output>>(
  route: Operation["route"],
  role: Operation["role"],
  rest: Omit<Operation<Method>, "route" | "role"> & {
    args?: readonly [Arg];
    input?: z.ZodType<unknown, Input>;
    output: z.ZodType<Output>;
  },
): Operation<NoInfer<Method>> {
  return { route, role, ...rest };
}

export function signature<Method>(): Method | undefined {
  return undefined;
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
