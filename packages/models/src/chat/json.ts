import { tryJson } from "@minutebook/core";
import { z } from "zod";

/** A reply without the reasoning that some models put before it. */
export function withoutReasoning(text: string): string {
  const trimmed = text.trim();
  if (!trimmed.startsWith("<think>")) return trimmed;
  const end = trimmed.indexOf("</think>");
  return end < 0 ? "" : trimmed.slice(end + "</think>".length).trim();
}

/** The JSON in a reply, which a server that ignores schemas lets the model wrap in a fence or in prose. */
export function jsonIn(text: string): unknown {
  const between = (open: string, close: string): string => text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
  const [object, list] = [between("{", "}"), between("[", "]")];
  const candidates = [text, ...(list.length > object.length ? [list, object] : [object])];
  return candidates.map(tryJson).find((value) => value !== undefined);
}

/** For `ChatRequest.schema`. Strict servers want every field required: use `nullable`, not `optional`. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema);
  return rest;
}
