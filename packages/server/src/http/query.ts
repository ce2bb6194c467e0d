import { MinutebookError, quote, tryJson } from "@minutebook/core";
import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return rest;
}

/**
 * Reads a query string by a schema. A field that can only be text is taken as it is. Any other is read as JSON if it
 * is JSON, so `before=12` is a seq, and both `before=m1` and `before="12"` are ids.
 */
export function queryReader(schema: z.ZodType): (query: Record<string, unknown>) => Record<string, unknown> {
  const fields = Object.entries(jsonSchemaOf(schema, "input").properties ?? {});
  const typed = new Set(fields.filter(([, field]) => (field as JsonSchema).type !== "string").map(([name]) => name));
  return (query) =>
    Object.fromEntries(
      Object.entries(query).map(([name, text]) => {
        if (typeof text === "string") return [name, typed.has(name) ? asJson(text) : text];
        throw new MinutebookError("invalid", `The query has ${quote(name)} twice. Give it once.`, { field: name });
      }),
    );
}

export function asJson(text: string): unknown {
  const value = tryJson(text);
  return value === undefined ? text : value;
}
