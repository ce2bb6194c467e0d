import { z } from "zod";
import { LIMITS } from "../limits.js";
import { quote } from "../text.js";
import { isNormalised, parseIso, toIso } from "../time.js";

const LONE_SURROGATE = /\p{Cs}/u;

/** Text that identifies something. Half a surrogate pair has no UTF-8 form, so two such names would collide. */
function identifier(maxChars: number): z.ZodString {
  return z
    .string()
    .min(1)
    .max(maxChars)
    .refine((text) => text.trim() !== "", "must not be blank")
    .refine((text) => !LONE_SURROGATE.test(text), "must be well-formed Unicode");
}

export const nameSchema = identifier(LIMITS.nameChars);

/** Longer than an id that a caller may choose, since the engine derives some ids from others. */
export const storedIdSchema = identifier(LIMITS.nameChars * 2);

export const statementSchema = z
  .string()
  .max(LIMITS.statementChars)
  .refine((text) => text.trim() !== "", "must not be blank");

export const textSchema = z
  .string()
  .refine((text) => text.length * 3 <= LIMITS.textBytes || Buffer.byteLength(text) <= LIMITS.textBytes, {
    message: `is longer than the limit of ${LIMITS.textBytes} bytes; split it, or attach it by reference`,
    params: { tooLarge: true },
  });

/** Any ISO 8601 time, normalised to UTC with milliseconds. */
export const timeSchema = z
  .string()
  .transform((text, context) => {
    if (isNormalised(text)) return text;
    const instant = parseIso(text);
    if (instant) return toIso(instant.epochMs);
    context.addIssue(`must be an ISO 8601 time such as 2026-03-01T14:30:00Z, not ${quote(text)}`);
    return z.NEVER;
  })
  .pipe(z.string())
  .describe("An ISO 8601 time. With no zone it is read as UTC.");

export const seqSchema = z.int().min(0);

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/**
 * Checked in place: zod's own JSON schema recurses without a bound, and drops a key named `__proto__`. It is no
 * `z.custom`, which the agents' frameworks cannot turn into the JSON Schema of a tool.
 */
export const metadataSchema = (z.unknown() as z.ZodType<Record<string, Json>, Record<string, Json>>)
  .superRefine((value, context) => {
    const fault = isPlainObject(value) ? jsonFault(value) : { message: "must be an object", tooLarge: false };
    if (fault) context.addIssue({ code: "custom", message: fault.message, params: { tooLarge: fault.tooLarge } });
  })
  .meta({ type: "object", description: "Any JSON object." });

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function jsonFault(root: object): { message: string; tooLarge: boolean } | undefined {
  const tooBig = { message: `is larger than the limit of ${LIMITS.metadataBytes} bytes`, tooLarge: true };
  let level: unknown[] = [root];
  let values = 0;
  for (let depth = 0; level.length > 0; depth++) {
    const next: unknown[] = [];
    for (const value of level) {
      if (Array.isArray(value) || isPlainObject(value)) {
        if (depth >= LIMITS.metadataDepth) {
          return { message: `is nested deeper than the limit of ${LIMITS.metadataDepth} levels`, tooLarge: true };
        }
        for (const child of Object.values(value)) {
          if (++values > LIMITS.metadataBytes) return tooBig;
          if (child !== undefined) next.push(child);
        }
      } else if (
        !(value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
      ) {
        return { message: "must hold only JSON values", tooLarge: false };
      }
    }
    level = next;
  }
  return Buffer.byteLength(JSON.stringify(root)) > LIMITS.metadataBytes ? tooBig : undefined;
}

export const strings = z.array(z.string());
/** 32 bytes in base64url. */
export const bytes32 = z.string().regex(/^[\w-]{43}$/);

// Each schema takes time to build when a program starts, so the commonest fields share theirs.
const [someBoolean, someTrue] = [z.boolean().optional(), z.literal(true).optional()];

export const flag = (about: string) => someBoolean.describe(about);
/** A field that is `true` or absent. */
export const onlyIf = (about: string) => someTrue.describe(about);
export const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).max(LIMITS.listItems);

export const commonFields = {
  id: storedIdSchema.optional().describe("Unique within the space. Random if absent."),
  actor: nameSchema.optional().describe("Who or what made the event."),
  traceId: nameSchema.optional(),
  metadata: metadataSchema.optional(),
};

export const audienceSchema = listOf(nameSchema).min(1);
export const noteSchema = z.string().max(LIMITS.statementChars).optional().describe("Why, in words.");
