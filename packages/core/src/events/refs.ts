import { z } from "zod";
import { LIMITS } from "../limits.js";
import { isRange } from "../rules/ranges.js";
import { listOf, nameSchema, storedIdSchema } from "./fields.js";

export const eventRefSchema = z.strictObject({ id: storedIdSchema });
export const premiseSchema = z.strictObject({ name: nameSchema, version: nameSchema });

const premiseRangeSchema = z.strictObject({
  name: nameSchema,
  range: z.string().max(LIMITS.statementChars).refine(isRange, 'must be a semver range such as ">=1.2.0 <1.4.1"'),
});

export const refSchema = z.union([eventRefSchema, premiseSchema], {
  error: "must be { id } or { name, version }, with strings as values",
});

export const targetSchema = z.union([eventRefSchema, premiseSchema, premiseRangeSchema], {
  error: "must be { id }, { name, version } or { name, range }, with strings as values",
});

export const refsSchema = listOf(refSchema);

/** An event of the same space. */
export type EventRef = z.infer<typeof eventRefSchema>;
/** One exact version of something outside the space. */
export type Premise = z.infer<typeof premiseSchema>;
export type Ref = z.infer<typeof refSchema>;
export type Target = z.infer<typeof targetSchema>;

/** `m1`, `left-pad@1.3.0` or `left-pad@<2`. */
export function showRef(ref: Target): string {
  if ("id" in ref) return ref.id;
  return `${ref.name}@${"version" in ref ? ref.version : ref.range}`;
}

export function eventIdsOf(refs: readonly Target[]): string[] {
  return refs.flatMap((ref) => ("id" in ref ? [ref.id] : []));
}
