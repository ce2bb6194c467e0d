import { z } from "zod";
import { recallOptionsSchema, recallResultSchema } from "./recall.js";
import { staleSchema } from "./stale.js";
import { chatUsageSchema } from "./usage.js";

const { asOf, until, viewer, audience, allowStale, minSeq, waitMs, receipt, reader, k, asker, where, history, assist } =
  recallOptionsSchema.shape;

export const answerOptionsSchema = z.strictObject({
  ...{ asOf, until, viewer, audience, allowStale, minSeq, waitMs, receipt, reader, k, asker, where, history, assist },
  budget: z.int().min(1).optional().describe("The most tokens of evidence from each search. 2,000 if absent."),
  followUp: z.boolean().optional().describe("Whether the model may ask for one more search. True if absent."),
});

const citationSchema = z.object({
  id: z.string(),
  type: z.enum(["message", "record", "verdict"]),
  quote: z.string().describe("Words of that event."),
});

export const answerResultSchema = z.object({
  asOf: z.int(),
  answer: z.string().nullable().describe("Null when it abstains."),
  abstained: z
    .enum(["nothing_found", "not_in_evidence", "unsupported"])
    .optional()
    .describe("Nothing was found; the model saw no answer in what was; or none of its citations passed the checks."),
  citations: z.array(citationSchema).describe("Those that passed the checks. An answer has at least one."),
  rejected: z.array(z.object({ id: z.string(), reason: z.enum(["not_shown", "misquoted", "withdrawn"]) })),
  followUp: z.string().optional().describe("The further search that the model asked for."),
  context: z.string().describe("The evidence that the model was shown."),
  model: z.string(),
  usage: chatUsageSchema,
  skipped: recallResultSchema.shape.skipped,
  receipts: z.array(z.string()).optional().describe("The ids of the searches' receipts, if any were logged."),
  stale: staleSchema,
});

export type AnswerOptions = z.input<typeof answerOptionsSchema> & { signal?: AbortSignal };
export type AnswerResult = z.infer<typeof answerResultSchema>;
export type Citation = z.infer<typeof citationSchema>;
