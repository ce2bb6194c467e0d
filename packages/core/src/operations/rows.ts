import { z } from "zod";
import { flag, nameSchema, onlyIf, seqSchema, storedIdSchema, strings } from "../events/fields.js";
import { kindSchema, messageSchema } from "../events/messages.js";
import { layerSchema, progressSchema, recordKindSchema, recordTraits } from "../events/records.js";
import { eventRefSchema } from "../events/refs.js";
import { EVENT_TYPES, type StoredEvent, storedEventSchema } from "../events/types.js";
import { operation, signature } from "./operation.js";
import { limitSchema, messageFilterSchema, newestFirstSchema, pageFields, readOptionsSchema } from "./options.js";
import { type Status, statusSchema } from "./tethers.js";

export type DescribedEvent = StoredEvent & { description?: string; private?: true };

export type EventRow = DescribedEvent & { status?: Status; stale?: true };

export const eventRowSchema = storedEventSchema({
  status: statusSchema.optional().describe("On one event read by its id, if it has a status."),
  description: z.string().optional().describe("With `describe`: what it says, with words in place of ids."),
  private: onlyIf("With `describe`: not everyone may see it."),
}) as z.ZodType<EventRow>;

export const messageRowSchema = z.object({
  ...messageSchema.omit({ type: true }).shape,
  id: z.string(),
  seq: z.int(),
  time: z.string(),
  kind: kindSchema,
});

export const recordRowSchema = z.object({
  id: z.string(),
  seq: z.int(),
  owner: z.string(),
  source: z.string(),
  layer: layerSchema,
  text: z.string(),
  ...recordTraits,
  time: z.string().describe("The time of the latest message that states it."),
  supports: z.array(eventRefSchema),
  statedBy: strings.optional().describe("The supports that state it, if the others are only context."),
  audience: strings.optional().describe("Who may see it, if it rests on a private message."),
  outdatedBy: strings.optional().describe("Ids of later records that may have replaced it."),
  status: z.enum(["current", "superseded", "withdrawn"]),
  chain: z.string().describe("The id of the first recorded version of this matter."),
  matter: z.string().optional(),
  supersedes: z.string().optional(),
});

export const participantSchema = z.object({
  id: z.string().describe("A speaker, or the owner of a record."),
  name: z.string().describe("What is shown."),
  aliases: strings.describe("Other names: earlier display names, and aliases in force."),
  spoke: z.boolean().describe("False for someone who is only talked about."),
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
  limit: limitSchema.describe("100 if absent."),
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
  doubted: flag("Only records with `outdatedBy`."),
  history: flag("Earlier versions too."),
  withdrawn: flag("Records that have lost their support too, marked so."),
  newestFirst: newestFirstSchema,
  ...pageFields,
});

export const getOptionsSchema = readOptionsSchema.extend({
  describe: flag("Add `description` and `private`, to show an event to a person."),
});

export const eventsOptionsSchema = getOptionsSchema.extend({
  type: z.enum(EVENT_TYPES).optional().describe("Only events of this type."),
  ...pageFields,
});

export const READ_OPERATIONS = {
  events: operation("GET /events", "reader", {
    summary: "The log, oldest first, up to the head",
    input: eventsOptionsSchema,
    output: z.array(eventRowSchema),
    signature: signature<(options?: EventsOptions) => AsyncIterable<DescribedEvent>>(),
  }),
  /** @throws `not_found` */
  get: operation("GET /events/{id}", "reader", {
    summary: "One event, with its status if it has one",
    args: ["id"],
    input: getOptionsSchema,
    output: eventRowSchema,
  }),
  messages: operation("GET /messages", "reader", {
    summary: "A page of the transcript, oldest first: the latest messages, unless it is told where to start",
    input: messagesOptionsSchema,
    output: z.array(messageRowSchema),
  }),
  /** @example await team.state({ owner: "Bo", history: true }) */
  state: operation("GET /state", "reader", {
    summary: "The current records about people and the group",
    input: stateOptionsSchema,
    output: z.array(recordRowSchema),
  }),
  participants: operation("GET /participants", "reader", {
    summary: "Everyone who has spoken or is the owner of a record",
    input: readOptionsSchema,
    output: z.array(participantSchema),
  }),
  digest: operation("GET /digest", "reader", {
    summary: "A digest of the views, equal on every node and after a rebuild",
    input: readOptionsSchema,
    output: z.string(),
    resultField: "digest",
  }),
  head: operation("GET /head", "reader", {
    summary: "The last seq; 0 when the space is empty",
    output: z.int(),
    resultField: "head",
  }),
};

/** A row of the verbatim view. */
export type MessageRow = z.infer<typeof messageRowSchema>;
/** A row of the state view. */
export type RecordRow = z.infer<typeof recordRowSchema>;
export type Participant = z.infer<typeof participantSchema>;
export type MessagesOptions = z.input<typeof messagesOptionsSchema>;
export type StateOptions = z.input<typeof stateOptionsSchema>;
export type GetOptions = z.input<typeof getOptionsSchema>;
export type EventsOptions = z.input<typeof eventsOptionsSchema>;
