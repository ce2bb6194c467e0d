import { z } from "zod";
import { nameSchema } from "../events/fields.js";
import { layerSchema } from "../events/records.js";
import { receiptFields } from "./audit.js";
import { summaryRowSchema } from "./compression.js";
import { messageFilterSchema, readOptionsSchema } from "./options.js";
import { messageRowSchema, recordRowSchema } from "./rows.js";
import { staleSchema } from "./stale.js";
import { causeSchema, verdictRowSchema } from "./tethers.js";
import { chatUsageSchema } from "./usage.js";

/** The kinds of evidence that a message's score is the sum of. */
export const signalSchema = z.enum(["words", "meaning", "neighbours", "people", "time", "records", "style"]);

/** The steps of a recall that a chat model can help with, at one call each. */
export const assistSchema = z.enum(["plan", "select"]);

const count = z.int().min(0).max(1000).optional();

export const recallOptionsSchema = readOptionsSchema.extend({
  ...receiptFields,
  k: z.int().min(1).max(1000).optional().describe("The most messages to return. 10 if absent."),
  asker: nameSchema
    .optional()
    .describe('Whom "I" and "my" mean, the viewer if absent. Only what they may see is read.'),
  budget: z.int().min(1).optional().describe("The most tokens of `context`. With no `k`, evidence fills it."),
  where: messageFilterSchema.optional(),
  history: z.boolean().optional().describe("Every version of a record, or the current one. By the question if absent."),
  explain: z.boolean().optional().describe("Add the plan, and each message's score by signal."),
  assist: z.array(assistSchema).optional().describe("The steps that the chat model helps with. None if absent."),
  signals: z.array(signalSchema).min(1).optional().describe("Rank by these alone. All if absent."),
  layers: z.array(layerSchema).optional().describe("Use records of these layers alone. All if absent."),
  summaries: z.boolean().optional().describe("Add the summaries of the conversation around the best messages."),
  perOwner: count.describe("The most records about each person asked after. 2 if absent."),
  perSource: count.describe("The most records of what each such person said of others. 1 if absent."),
});

export const recalledMessageSchema = messageRowSchema.extend({
  score: z.number().describe("Comparable within one result only."),
  passage: z.object({ start: z.int(), end: z.int() }).optional().describe("The part of a long text that matched best."),
  signals: z.partialRecord(signalSchema, z.number()).optional().describe("With `explain`: the parts of `score`."),
});

const recallRowSchema = z.object({
  id: z.string().describe('A participant, or "GROUP".'),
  name: z.string(),
  status: z.enum(["found", "nothing_found", "did_not_speak"]),
  records: z.array(z.string()).describe("Ids of `records`."),
  message: recalledMessageSchema.optional().describe("The person's best message, where no record answers."),
});

const recallPlanSchema = z.object({
  terms: z.array(z.string()).describe("What was searched for by words."),
  gist: z.string().describe("What was searched for by meaning."),
  people: z.array(z.string()),
  scope: z.enum(["people", "everyone", "group", "any"]),
  history: z.boolean(),
  broad: z.boolean().describe("It asks about a stretch of discussion rather than one fact."),
  order: z.enum(["first", "last"]).optional().describe("The end of the conversation that it asks for."),
  from: z.string().optional(),
  to: z.string().optional(),
});

export const recallResultSchema = z.object({
  asOf: z.int(),
  messages: z.array(recalledMessageSchema).describe("Best first."),
  records: z.array(recordRowSchema).describe("Best first; the versions of one matter stand together, oldest first."),
  rows: z.array(recallRowSchema).describe("One for each person that the question asks after."),
  verdicts: z.array(verdictRowSchema).describe("Valid verdicts that bear on the question."),
  withdrawn: z.array(verdictRowSchema.extend({ causes: z.array(causeSchema) })).describe("Those that no longer stand."),
  summaries: z.array(summaryRowSchema).optional().describe("If they were asked for. Best first."),
  context: z.string().describe("Prompt-ready text. It cites an item by its id or, if that is long, as `^seq`."),
  cited: z.array(z.string()).describe("The ids of the items that `context` holds, best first."),
  weak: z.boolean().describe("The evidence is too weak to answer from."),
  embedder: z
    .enum(["current", "behind", "unavailable", "none"])
    .describe("Whether search by meaning covered every event, missed the newest, failed, or was not asked for."),
  receipt: z.string().optional().describe("The id of its receipt, if one was logged."),
  plan: recallPlanSchema.optional().describe("With `explain`: how the question was read."),
  usage: chatUsageSchema.optional(),
  skipped: z
    .array(z.object({ step: assistSchema, error: z.string() }))
    .optional()
    .describe("With `assist`: the steps at which the chat model failed, and which were done without it."),
  stale: staleSchema,
});

export type Assist = z.infer<typeof assistSchema>;
export type Signal = z.infer<typeof signalSchema>;
export type RecallOptions = z.input<typeof recallOptionsSchema>;
export type RecalledMessage = z.infer<typeof recalledMessageSchema>;
export type RecallRow = z.infer<typeof recallRowSchema>;
export type RecallPlan = z.infer<typeof recallPlanSchema>;
export type RecallResult = z.infer<typeof recallResultSchema>;
