import { z } from "zod";
import { flag, nameSchema, statementSchema, strings } from "../events/fields.js";
import { layerSchema } from "../events/records.js";
import { summaryRowSchema } from "./compression.js";
import { operation, signature } from "./operation.js";
import {
  messageFilterSchema,
  readOptionsSchema,
  readReceiptFields,
  readReceiptIdSchema,
  staleSchema,
} from "./options.js";
import { messageRowSchema, recordRowSchema } from "./rows.js";
import { causeSchema, verdictRowSchema } from "./tethers.js";

export const chatUsageSchema = z
  .record(z.string(), z.object({ calls: z.int(), failures: z.int(), inputTokens: z.int(), outputTokens: z.int() }))
  .describe("Calls of the chat model and their tokens, by stage.");

/** The kinds of evidence that a message's score is the sum of. */
export const signalSchema = z.enum(["words", "meaning", "neighbours", "people", "time", "records", "style"]);

/** The steps of a recall that a chat model can help with, at one call each. */
export const assistSchema = z.enum(["plan", "select"]);

const count = z.int().min(0).max(1000).optional();

export const recallOptionsSchema = readOptionsSchema.extend({
  ...readReceiptFields,
  k: z.int().min(1).max(1000).optional().describe("The most messages to return. 10 if absent."),
  asker: nameSchema
    .optional()
    .describe('Whom "I" and "my" mean, the viewer if absent. Only what they may see is read.'),
  budget: z.int().min(1).optional().describe("The most tokens of `context`. With no `k`, evidence fills it."),
  where: messageFilterSchema.optional(),
  history: flag("Every version of a record, or the current one. By the question if absent."),
  explain: flag("Add the plan, and each message's score by signal."),
  assist: z.array(assistSchema).optional().describe("The steps that the chat model helps with. None if absent."),
  signals: z.array(signalSchema).min(1).optional().describe("Rank by these alone. All if absent."),
  layers: z.array(layerSchema).optional().describe("Use records of these layers alone. All if absent."),
  summaries: flag("Add the summaries of the conversation around the best messages."),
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
  records: strings.describe("Ids of `records`."),
  message: recalledMessageSchema.optional().describe("The person's best message, where no record answers."),
});

const recallPlanSchema = z.object({
  terms: strings.describe("What was searched for by words."),
  gist: z.string().describe("What was searched for by meaning."),
  people: strings,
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
  cited: strings.describe("The ids of the items that `context` holds, best first."),
  weak: z.boolean().describe("The evidence is too weak to answer from."),
  embedder: z
    .enum(["current", "behind", "unavailable", "none"])
    .describe("Whether search by meaning covered every event, missed the newest, failed, or was not asked for."),
  receipt: readReceiptIdSchema,
  plan: recallPlanSchema.optional().describe("With `explain`: how the question was read."),
  usage: chatUsageSchema.optional(),
  skipped: z
    .array(z.object({ step: assistSchema, error: z.string() }))
    .optional()
    .describe("With `assist`: the steps at which the chat model failed, and which were done without it."),
  stale: staleSchema,
});

export const briefOptionsSchema = readOptionsSchema.extend({
  ...readReceiptFields,
  about: nameSchema.optional().describe('A person, a thing or "GROUP". The viewer if absent, else the group.'),
  budget: z.int().min(1).optional().describe("The most tokens of `context`. 600 if absent."),
  where: messageFilterSchema.optional().describe("Only records that such messages told."),
});

export const briefResultSchema = z.object({
  asOf: z.int(),
  context: z.string().describe("Prompt-ready text with citations. Empty if nothing is known."),
  cited: strings.describe("The ids of the records and verdicts that `context` holds."),
  receipt: readReceiptIdSchema,
  stale: staleSchema,
});

const { k, asker, where, history, assist } = recallOptionsSchema.shape;

export const answerOptionsSchema = readOptionsSchema.extend({
  ...{ ...readReceiptFields, k, asker, where, history, assist },
  budget: z.int().min(1).optional().describe("The most tokens of evidence from each search. 2,000 if absent."),
  followUp: flag("Whether the model may ask for one more search. True if absent."),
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
  receipts: strings.optional().describe("The ids of the searches' receipts, if any were logged."),
  stale: staleSchema,
});

export const RECALL_OPERATIONS = {
  /** @example const { context } = await team.recall("What can't Bo eat?", { budget: 500 }) */
  recall: operation("POST /recall", "reader", {
    summary: "The messages, records and verdicts that bear on a question, and a context to put in a prompt",
    args: ["question"],
    input: recallOptionsSchema.extend({ question: statementSchema }),
    output: recallResultSchema,
  }),
  /** @example const { context } = await team.brief({ about: "Ana", viewer: "Ana" }) */
  brief: operation("GET /brief", "reader", {
    summary: "What to know about a person, a thing or the group, with no question asked",
    input: briefOptionsSchema,
    output: briefResultSchema,
  }),
  /** @example const { answer, citations } = await team.answer("What can't Bo eat?") */
  answer: operation("POST /answer", "reader", {
    summary: "Have the chat model answer a question from the evidence, with checked citations, or abstain",
    args: ["question"],
    input: answerOptionsSchema.extend({ question: statementSchema }),
    output: answerResultSchema,
    longRunning: true,
    costly: true,
    signature: signature<(question: string, options?: AnswerOptions) => Promise<AnswerResult>>(),
  }),
};

export type Assist = z.infer<typeof assistSchema>;
export type Signal = z.infer<typeof signalSchema>;
export type RecallOptions = z.input<typeof recallOptionsSchema>;
export type RecalledMessage = z.infer<typeof recalledMessageSchema>;
export type RecallRow = z.infer<typeof recallRowSchema>;
export type RecallPlan = z.infer<typeof recallPlanSchema>;
export type RecallResult = z.infer<typeof recallResultSchema>;
export type BriefOptions = z.input<typeof briefOptionsSchema>;
export type BriefResult = z.infer<typeof briefResultSchema>;
export type AnswerOptions = z.input<typeof answerOptionsSchema> & { signal?: AbortSignal };
export type AnswerResult = z.infer<typeof answerResultSchema>;
export type Citation = z.infer<typeof citationSchema>;
