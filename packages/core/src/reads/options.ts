import { z } from "zod";
import { nameSchema, seqSchema, storedIdSchema, timeSchema } from "../events/fields.js";
import { kindSchema } from "../events/messages.js";
import { layerSchema, progressSchema, recordKindSchema } from "../events/records.js";
import { EVENT_TYPES } from "../events/types.js";
import { LIMITS } from "../limits.js";
import { metadataFilterSchema } from "./filter.js";
import { sightSchema } from "./sight.js";
import { statusSchema } from "./tethers.js";

export const readOptionsSchema = z.strictObject({
  asOf: z
    .union([seqSchema, timeSchema], { error: "must be a seq or an ISO 8601 time" })
    .optional()
    .describe("What the log knew at this seq or time of recording. The head if absent."),
  until: timeSchema.optional().describe("Only what was said by this time of conversation. Hides no invalidation."),
  ...sightSchema.shape,
  allowStale: z
    .boolean()
    .optional()
    .describe(
      "Answer even if this node cannot tell that it has caught up. If absent, all reads do but `check` and `why`.",
    ),
  minSeq: seqSchema.optional().describe("Wait until the space has reached this seq."),
  waitMs: z
    .int()
    .min(0)
    .max(60_000)
    .optional()
    .describe("How long to wait for `minSeq` (5,000 if absent), and in `check` and `why` for the Writer (15,000)."),
});

const limit = z.int().min(1).optional().describe("The most rows.");
const after = seqSchema.optional().describe("The seq of the last row of the page before.");
const newestFirst = z.boolean().optional().describe("Against log order, so that `limit` keeps the newest.");

export const messageFilterSchema = z.strictObject({
  channel: nameSchema.optional().describe("Only this channel."),
  speaker: nameSchema.optional().describe("Only this speaker."),
  kind: kindSchema.optional().describe("Only this kind of message."),
  metadata: metadataFilterSchema.optional(),
});

export const messagesOptionsSchema = readOptionsSchema.extend({
  ...messageFilterSchema.shape,
  thread: storedIdSchema.optional().describe("The id of any message of the thread."),
  callId: nameSchema.optional().describe("Only this tool call and its result."),
  before: z
    .union([seqSchema, storedIdSchema], { error: "must be a seq or a message's id" })
    .optional()
    .describe("Page backwards from this seq or id."),
  after: seqSchema.optional().describe("Page forwards from this seq."),
  limit: limit.describe("100 if absent."),
});

export const stateOptionsSchema = readOptionsSchema.extend({
  owner: nameSchema.optional().describe('Only records about this person, or "GROUP".'),
  source: nameSchema.optional().describe("Only what this person said."),
  layer: layerSchema.optional().describe("Only this layer."),
  kind: recordKindSchema.optional().describe("Only this kind."),
  subject: nameSchema.optional().describe("The thing that the records are about, in any letter case."),
  progress: progressSchema.optional().describe("Only commitments that have come this far."),
  matter: nameSchema.optional().describe("Only records with this key."),
  related: storedIdSchema.optional().describe("Only this record, and those that it replaced or that replaced it."),
  doubted: z.boolean().optional().describe("Only records with `outdatedBy`."),
  history: z.boolean().optional().describe("Earlier versions too."),
  withdrawn: z.boolean().optional().describe("Records that have lost their support too, marked so."),
  newestFirst,
  after,
  limit,
});

export const verdictsOptionsSchema = readOptionsSchema.extend({
  subject: z.string().optional().describe("Only this subject."),
  status: statusSchema.optional().describe("Only this status."),
  search: nameSchema.optional().describe("Words that must all be in its claim, subject or id, in any letter case."),
  newestFirst,
  after,
  limit,
});

export const verdictSelectionSchema = readOptionsSchema.extend({
  ids: z.array(storedIdSchema).optional().describe("Every withdrawn verdict if absent."),
});

export const whyOptionsSchema = readOptionsSchema.extend({
  depth: z.int().min(1).optional().describe("How many levels of supports to give, within 1,000 nodes. 1 if absent."),
});

export const impactOptionsSchema = readOptionsSchema.pick({ viewer: true, audience: true, allowStale: true });
export const lifeOptionsSchema = readOptionsSchema.pick({ asOf: true, viewer: true, audience: true });
export const getOptionsSchema = readOptionsSchema.extend({
  describe: z.boolean().optional().describe("Add `description` and `private`, to show an event to a person."),
});
export const eventsOptionsSchema = getOptionsSchema.extend({
  type: z.enum(EVENT_TYPES).optional().describe("Only events of this type."),
  after,
  limit,
});

export const spacesOptionsSchema = z.strictObject({
  prefix: z.string().max(LIMITS.nameChars).optional().describe("Only names that start so."),
  after: nameSchema.optional().describe("The last name of the page before."),
  limit,
});

export const appendOptionsSchema = z.strictObject({
  requires: z
    .array(z.union([storedIdSchema, z.strictObject({ id: storedIdSchema })], { error: "must be a verdict's id" }))
    .max(LIMITS.listItems)
    .optional()
    .describe("Verdicts that must stand at this point of the log, or nothing is appended."),
  waitMs: readOptionsSchema.shape.waitMs.describe("How long `requires` waits for the Writer. 15,000 if absent."),
});

export type ReadOptions = z.input<typeof readOptionsSchema>;
export type MessageFilter = z.input<typeof messageFilterSchema>;
export type MessagesOptions = z.input<typeof messagesOptionsSchema>;
export type StateOptions = z.input<typeof stateOptionsSchema>;
export type VerdictsOptions = z.input<typeof verdictsOptionsSchema>;
export type VerdictSelection = z.input<typeof verdictSelectionSchema>;
export type WhyOptions = z.input<typeof whyOptionsSchema>;
export type ImpactOptions = z.input<typeof impactOptionsSchema>;
export type LifeOptions = z.input<typeof lifeOptionsSchema>;
export type GetOptions = z.input<typeof getOptionsSchema>;
export type EventsOptions = z.input<typeof eventsOptionsSchema>;
export type SpacesOptions = z.input<typeof spacesOptionsSchema>;
export type AppendOptions = z.input<typeof appendOptionsSchema>;
