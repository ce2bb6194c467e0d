import { z } from "zod";
import { spaceNameSchema } from "../access.js";
import { seqSchema, timeSchema } from "../events/fields.js";
import { LIMITS } from "../limits.js";
import { recallOptionsSchema, recallResultSchema } from "./recall.js";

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
