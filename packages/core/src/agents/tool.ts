import type { z } from "zod";
import type { SpaceMethods } from "../operations/index.js";
import type { ViewerOptions } from "../operations/options.js";
import type { SpaceBase } from "../operations/space.js";

/** For whom a model works. The application or the key fixes it: a model can be talked into any argument. */
export interface Agent {
  space: SpaceBase & Omit<SpaceMethods, "importFile">;
  /** The actor of what it appends. */
  name: string | undefined;
  /** What a model writes for a group of people is for them alone, since it may repeat what it read for them. */
  listeners: string[] | undefined;
  /** The options of each read of a tool that has a `strict` form, unless the space is already bound to its viewer. */
  readFor?: ViewerOptions;
}

/** A tool of a model's, for MCP and the frameworks alike. */
export interface Tool<
  Input extends z.ZodObject = z.ZodObject,
  Result = object,
  Strict extends z.ZodObject = z.ZodObject,
> {
  description: string;
  input: Input;
  writes?: "adds" | "withdraws";
  /** Its result could be taken for all that there is. */
  searches?: true;
  run(agent: Agent, input: z.input<Input>): Promise<Result>;
  /** What the model reads, if not the JSON. */
  show?(result: Result): string;
  /** The form that the frameworks offer. Strict function calling demands that every field be required. */
  strict?: {
    input: Strict;
    toInput(given: z.output<Strict>): z.input<Input>;
    /** The part of the result that the model reads. */
    toOutput(result: Result, input: z.input<Input>): object;
  };
}

export function tool<Input extends z.ZodObject, Result extends object, Strict extends z.ZodObject>(
  definition: Tool<Input, Result, Strict>,
): Tool<Input, Result, Strict> {
  return definition;
}
