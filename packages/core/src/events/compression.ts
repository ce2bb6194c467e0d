import { z } from "zod";
import { jointScope, latestTime, Refusal } from "../rules/entry.js";
import { quote } from "../text.js";
import { defineEvent, eventSchema } from "./define.js";
import { flag, listOf, nameSchema, seqSchema, statementSchema, storedIdSchema, textSchema } from "./fields.js";
import { eventRefSchema, premiseSchema } from "./refs.js";

const FORMAT_1_TYPES = ["name", "date", "identifier", "number", "quantity", "order", "attribution"] as const;
const MEANING_TYPES = ["polarity", "holder", "decision", "change", "claim"] as const;
export const FACT_TYPES = [...FORMAT_1_TYPES, ...MEANING_TYPES] as const;
export const factTypeSchema = z.enum(FACT_TYPES);

/** A value for each type. A certificate of format 1 has none for those of meaning. */
function byType<T extends z.ZodType>(value: T) {
  const each = <K extends string, V>(types: readonly K[], schema: V) =>
    Object.fromEntries(types.map((type) => [type, schema])) as Record<K, V>;
  return z.strictObject({ ...each(FORMAT_1_TYPES, value), ...each(MEANING_TYPES, value.optional()) });
}

export const thresholdSchema = z.number().min(0).max(0.99);

/** Losses are whole ten-thousandths, rounded up, so that every node compares the same numbers. */
export const TOTAL_LOSS = 10_000;

const count = z.int().min(0);
const loss = z.int().min(0).max(TOTAL_LOSS);

export const criteriaSchema = z.strictObject({
  types: z
    .array(factTypeSchema)
    .min(1)
    .optional()
    .describe("The types that must be certified. If absent, all that have enough samples to be tested."),
  thresholds: byType(thresholdSchema).describe("A loss above this is a violation."),
  allowance: z.number().min(0.001).max(0.5).describe("The share of memories that may be violations. Usually 0.1."),
  delta: z.number().min(0.000001).max(0.5).describe("The chance of any false certificate in the space. Usually 0.05."),
  level: z.int().min(50).max(99).describe("Of the bound on a new memory's loss, in percent. Usually 90."),
  rounds: z.int().min(1).max(20).describe("How often a memory is compressed over again. Usually 6."),
  scorer: z.enum(["strict", "order-aware"]).describe("For the order of steps. Usually order-aware."),
  memoryTokens: z.int().min(20).max(20_000).describe("The size at which a memory is cut. Usually 400."),
  lead: nameSchema.optional().describe("The compressor that is tested first, and so needs the fewest samples."),
});

const measurementSchema = z.strictObject({
  compressor: nameSchema,
  version: nameSchema,
  measuredOnly: flag("It is scored, but cannot write summaries."),
  originalChars: count,
  compressedChars: count.describe("After the first round. A failure counts as the whole original."),
  losses: byType(z.array(loss.nullable())).describe(
    "The worst round of each memory, in ten-thousandths; null where it has no fact of the type.",
  ),
  meanLosses: z
    .partialRecord(factTypeSchema, z.array(loss))
    .optional()
    .describe("The mean loss after each round, over the memories with a fact of the type. No decision uses it."),
  failures: count.describe("Memories on which it failed, hung, or made the text longer."),
  invented: count.describe("Statements that the original does not make, in the worst round of each memory."),
});

const cellSchema = z.strictObject({
  compressor: nameSchema,
  factType: factTypeSchema,
  n: count,
  violations: count,
  delta: z.number().describe("The level that this cell's bound used."),
  upperBound: z.number().describe("On the share of memories that break the threshold."),
  lossBound: z.number().nullable().describe("On a new memory's loss. Null with too few samples."),
  certified: z.boolean(),
  moreSamples: count
    .nullable()
    .describe("Further memories with this type that would certify it at the rate seen. Null if none would."),
});

const selectionSchema = z.strictObject({
  required: z.array(factTypeSchema),
  untested: z
    .array(factTypeSchema)
    .describe("Too rare to certify, or not asked for. Each summary is still checked for them."),
  route: z
    .array(z.strictObject({ compressor: nameSchema, version: nameSchema, types: z.array(factTypeSchema) }))
    .describe("What writes a summary, and the types that each part answers for. Empty in a refusal."),
  size: z.number().describe("The route's size, as a share of the original."),
  mixedSize: z.number().nullable().describe("With the cheapest certified compressor for each type."),
  singleSize: z.number().nullable().describe("With the cheapest one that is certified for every type."),
  reasons: z.array(statementSchema).describe("Why it refused, and what would change that."),
});

/** One decision on whether a space may be compressed, with all that is needed to work it out again. */
export const certificateSchema = eventSchema("certificate", {
  decision: z.enum(["deploy", "refuse", "override"]),
  attempt: z.int().min(1).optional().describe("Its number among the space's attempts that spent delta."),
  supports: listOf(premiseSchema).min(1).describe("The scorer and the route's compressors."),
  drawnFrom: listOf(eventRefSchema).describe(
    "One sampled message of each private audience, or the refusal that it overrides.",
  ),
  criteria: criteriaSchema,
  sample: z.array(z.tuple([seqSchema, seqSchema])).describe("The first and last seq of each memory."),
  measurements: z.array(measurementSchema),
  cells: z.array(cellSchema),
  ...selectionSchema.shape,
  borrowed: z
    .strictObject({ space: nameSchema, id: storedIdSchema, attempt: z.int().min(1) })
    .optional()
    .describe("The certificate of another space whose measurements these are."),
  pool: z
    .strictObject({ prefix: nameSchema, spaces: count, memories: count })
    .optional()
    .describe("How many of the memories came from how many other spaces."),
  overrides: z.strictObject({ id: storedIdSchema, reason: statementSchema }).optional(),
});

export const certificateEvent = defineEvent({
  schema: certificateSchema,
  header: { decision: true, attempt: true, supports: true, drawnFrom: true },
  rule({ attempt, drawnFrom }, context) {
    // An attempt's number fixes its share of delta. So no two may have one number, however many nodes certify at once.
    if (attempt !== undefined) {
      const next = context.ledger.attempts() + context.earlier("certificate").filter((each) => each.attempt).length + 1;
      if (attempt !== next)
        throw new Refusal("attempt", `is ${attempt}, but the space's next attempt is ${next}`, "conflict");
    }
    return { scope: jointScope(context.resolveAll(drawnFrom, "drawnFrom", ["message", "certificate"])) };
  },
  summary: ({ decision, route = [] }) => `${decision} ${route.map((step) => step.compressor).join(" + ")}`.trim(),
});

/** One memory, compressed under a certificate and scored. */
export const summarySchema = eventSchema("summary", {
  supports: listOf(eventRefSchema).min(1).describe("The messages that it stands for."),
  certificate: storedIdSchema,
  certified: z.boolean().describe("False under an override."),
  outcome: z.enum(["written", "violated", "failed"]).describe("Only a written one has text, and is served."),
  text: textSchema.optional(),
  originalChars: count,
  losses: z.partialRecord(factTypeSchema, loss),
  violations: z.array(factTypeSchema),
});

export const summaryEvent = defineEvent({
  schema: summarySchema,
  header: { supports: true, certificate: true, certified: true },
  rule({ supports, certificate, certified }, context) {
    context.resolve(certificate, "certificate", ["certificate"]);
    const cited =
      context.ledger.headerById(certificate) ?? context.earlier("certificate").find(({ id }) => id === certificate);
    if (cited?.decision === "refuse")
      throw new Refusal("certificate", `names ${quote(certificate)}, which is a refusal`);
    if (cited && certified !== (cited.decision === "deploy")) {
      throw new Refusal("certified", `does not agree with the decision of ${quote(certificate)}`);
    }
    // It holds nothing of its certificate's sample, so its messages alone say who may see it.
    const messages = context.resolveAll(supports, "supports", ["message"]);
    return { timeMs: latestTime(messages), scope: jointScope(messages) };
  },
  summary: ({ text, outcome, certified }) =>
    (text ?? (outcome && `not kept: ${outcome}`))?.concat(certified ? "" : " (uncertified)"),
});

export type FactType = z.infer<typeof factTypeSchema>;
export type Criteria = z.infer<typeof criteriaSchema>;
export type Measurement = z.infer<typeof measurementSchema>;
export type Cell = z.infer<typeof cellSchema>;
export type Selection = z.infer<typeof selectionSchema>;
