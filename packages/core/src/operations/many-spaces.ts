// What is asked of many spaces at once: a recall, and the erasure or the export of one person.
import { z } from "zod";
import { prefixSchema, spaceNameSchema } from "../access.js";
import { listOf, nameSchema, seqSchema, statementSchema, timeSchema } from "../events/fields.js";
import { LIMITS } from "../limits.js";
import { erasurePlanSchema, erasureRequestSchema, erasureResultSchema } from "./erasure.js";
import { operation } from "./operation.js";
import { recallOptionsSchema, recallResultSchema } from "./recall.js";
import { eventRowSchema } from "./rows.js";
import { spaceUsageSchema, usageOptionsSchema } from "./tenants.js";

const spaceAtSchema = z.object({ space: spaceNameSchema, asOf: seqSchema.optional() });

export const bookRecallOptionsSchema = recallOptionsSchema
  .omit({ minSeq: true, waitMs: true, assist: true, summaries: true, explain: true })
  .extend({
    spaces: z
      .array(z.union([spaceNameSchema, spaceAtSchema], { error: "must be a space's name, or { space, asOf }" }))
      .min(1)
      .max(LIMITS.recallSpaces)
      .describe("Names, or the `spaces` of an earlier result, to read at the same positions."),
    asOf: z
      .string({ error: 'must be an ISO 8601 time, since each space has its own seqs. Give those in "spaces"' })
      .pipe(timeSchema)
      .optional()
      .describe("What the log knew at this time of recording."),
  });

const space = z.string();
const { messages, records, rows, verdicts, withdrawn, weak, embedder, receipt, stale } = recallResultSchema.shape;

export const bookRecallResultSchema = z.object({
  spaces: z.array(
    z.object({ space, asOf: z.int(), label: z.string().describe("What `context` calls the space."), receipt }),
  ),
  messages: z.array(messages.element.extend({ space })).describe("At most `k` in all, best first."),
  records: z.array(records.element.extend({ space })),
  rows: z.array(rows.element.extend({ space })).describe("For each person asked after, where something was found."),
  verdicts: z.array(verdicts.element.extend({ space })),
  withdrawn: z.array(withdrawn.element.extend({ space })),
  context: z.string().describe("Prompt-ready text, in order of time. It cites an item as `label#id`."),
  cited: z.array(z.object({ space, id: z.string() })).describe("The items that `context` holds, best first."),
  weak,
  embedder,
  stale,
});

export type BookRecallOptions = z.input<typeof bookRecallOptionsSchema>;
export type BookRecallResult = z.infer<typeof bookRecallResultSchema>;

export const personRequestSchema = z
  .strictObject({
    speaker: nameSchema.describe("Their identity, or a name that only they bear."),
    prefix: prefixSchema.optional().describe('Every space whose name starts so, that the key opens. "" is all.'),
    spaces: listOf(spaceNameSchema).min(1).optional().describe("These spaces, by name."),
  })
  .refine(
    ({ prefix, spaces }) => prefix !== undefined || spaces !== undefined,
    'must have "prefix" or "spaces"; the prefix "" is every space',
  );

const { quotations, agents, actor, note } = erasureRequestSchema.shape;
export const bookErasureRequestSchema = personRequestSchema.safeExtend({ quotations, agents, actor, note });

const searchFields = {
  speaker: z.string().describe("The identity that the name was taken to mean."),
  searched: z.int().describe("How many spaces were looked at. Only those that hold something are listed."),
  namesakes: z.array(space).describe("Spaces that were left alone, since someone else bears the name there."),
};

export const bookErasurePlanSchema = z.object({
  ...searchFields,
  spaces: z.array(erasurePlanSchema.extend({ space })),
});

export const bookErasureResultSchema = z.object({
  ...searchFields,
  spaces: z.array(erasureResultSchema.extend({ space })),
});

export const personExportSchema = z.object({
  ...searchFields,
  spaces: z.array(
    z.object({
      space,
      asOf: z.int(),
      names: erasurePlanSchema.shape.names,
      events: z.array(eventRowSchema).describe("What an erasure would take: their words, and what was made of them."),
      mentions: z.array(eventRowSchema).describe("What others said that names, quotes or answers them."),
      confidential: z.array(eventRowSchema).describe("Of either kind, what the person may not see. Review it first."),
    }),
  ),
});

/** The library has each of these too, as a method of the book. */
export const MANY_SPACE_OPERATIONS = {
  /** @example const { context } = await book.recall("When is the launch?", { spaces: ["team", "ana"], viewer: "Ana" }) */
  recall: operation("POST /v1/recall", "reader", {
    summary: "One ranking and one context over several spaces",
    args: ["question"],
    input: bookRecallOptionsSchema.extend({ question: statementSchema }),
    output: bookRecallResultSchema,
  }),
  planErasure: operation("POST /v1/erasure-plan", "admin", {
    summary: "What erasing a person from many spaces would remove, withdraw and leave",
    input: bookErasureRequestSchema,
    output: bookErasurePlanSchema,
    longRunning: true,
  }),
  /** @example const { spaces } = await book.erase({ speaker: "Ana", prefix: "acme/", note: "ticket 4411" }) */
  erase: operation("POST /v1/erase", "admin", {
    summary: "Erase a person from many spaces, for good. If any space would refuse, none is changed",
    input: bookErasureRequestSchema,
    output: bookErasureResultSchema,
    writes: "once",
    longRunning: true,
  }),
  exportPerson: operation("POST /v1/export-person", "auditor", {
    summary: "All that many spaces hold by or about a person",
    input: personRequestSchema,
    output: personExportSchema,
    longRunning: true,
  }),
  /** @example const largest = await book.usage({ prefix: "acme/", sort: "bytes", limit: 10 }) */
  usage: operation("GET /v1/usage", "auditor", {
    summary: "The size, lag and failures of each space",
    input: usageOptionsSchema,
    output: z.array(spaceUsageSchema),
  }),
};

export type PersonRequest = z.input<typeof personRequestSchema>;
export type BookErasureRequest = z.input<typeof bookErasureRequestSchema>;
export type BookErasurePlan = z.infer<typeof bookErasurePlanSchema>;
export type BookErasureResult = z.infer<typeof bookErasureResultSchema>;
export type PersonExport = z.infer<typeof personExportSchema>;
