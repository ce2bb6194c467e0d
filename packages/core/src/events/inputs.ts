import { z } from "zod";
import { LIMITS } from "../limits.js";
import { metadataSchema, nameSchema, statementSchema, storedIdSchema, textSchema, timeSchema } from "./fields.js";
import { eventRefSchema, refSchema, refsSchema, targetSchema } from "./refs.js";

/** The owner of the group layers. */
export const GROUP = "GROUP";

export const kindSchema = z.enum(["speech", "tool_call", "tool_result", "system"]);
export const layerSchema = z.enum(["core", "profile", "interaction", "insight"]);
export const recordKindSchema = z.enum(["fact", "preference", "instruction", "commitment", "decision", "norm"]);
export const progressSchema = z.enum(["open", "done", "dropped"]);
export const relationSchema = z.enum(["replaces", "outdates", "unrelated"]);
export const reasonSchema = z.enum(["revoked", "failed", "superseded", "expired", "retracted"]);

export type MessageKind = z.infer<typeof kindSchema>;
export type Layer = z.infer<typeof layerSchema>;
export type RecordKind = z.infer<typeof recordKindSchema>;
export type Progress = z.infer<typeof progressSchema>;
export type Relation = z.infer<typeof relationSchema>;
export type Reason = z.infer<typeof reasonSchema>;

export function isGroupLayer(layer: Layer): boolean {
  return layer === "interaction" || layer === "insight";
}

export const commonFields = {
  id: storedIdSchema.optional().describe("Unique within the space. Random if absent."),
  actor: nameSchema.optional().describe("Who or what made the event."),
  traceId: nameSchema.optional(),
  metadata: metadataSchema.optional(),
};

const attachmentSchema = z.strictObject({
  uri: z.string().min(1).max(LIMITS.statementChars),
  digest: nameSchema.optional(),
  size: z.int().min(0).optional(),
});

export const audienceSchema = z.array(nameSchema).min(1).max(LIMITS.listItems);

export const messageSchema = z.strictObject({
  type: z.literal("message"),
  ...commonFields,
  speaker: nameSchema.describe("A stable identity."),
  speakerName: nameSchema.optional().describe("What is shown for the speaker."),
  text: textSchema,
  time: timeSchema.optional().describe("When it was said. The time of recording if absent."),
  utcOffsetMinutes: z.int().min(-1139).max(1139).optional().describe("The speaker's zone. Taken from `time`."),
  channel: nameSchema.optional(),
  replyTo: storedIdSchema.optional(),
  audience: audienceSchema.optional().describe("Who may see it, beside the speaker."),
  byAgent: z
    .literal(true)
    .optional()
    .describe(
      "A model said it. Its speaker is then no member of the audience, so a person of that name gains nothing.",
    ),
  supersedes: storedIdSchema.optional().describe("The message that this one edits."),
  kind: kindSchema.optional(),
  callId: nameSchema.optional().describe("Joins a tool call to its result."),
  attachments: z.array(attachmentSchema).max(LIMITS.listItems).optional(),
});

const aliasSchema = z.strictObject({
  type: z.literal("alias"),
  ...commonFields,
  speaker: nameSchema,
  name: nameSchema.describe("Another name for the same participant."),
});

/** What sort of statement a record is, in its event, its row and a Writer's action alike. */
export const recordTraits = {
  kind: recordKindSchema.optional(),
  subject: nameSchema.optional().describe("The thing that it is about, when that is not its owner."),
  due: z.iso.date("must be a date such as 2026-03-01").optional().describe("When a commitment is due."),
  progress: progressSchema.optional().describe("Of a commitment, whose owner is to keep it."),
};

export const confidenceSchema = z.number().min(0).max(1);
const noteSchema = z.string().max(LIMITS.statementChars).optional();

export const recordSchema = z
  .strictObject({
    type: z.literal("record"),
    ...commonFields,
    owner: nameSchema.describe('Whom it concerns, or "GROUP".'),
    source: nameSchema.describe("Who said it."),
    layer: layerSchema,
    text: statementSchema,
    ...recordTraits,
    matter: nameSchema.optional().describe('A key for what the record is about, such as "home".'),
    supports: z.array(eventRefSchema).min(1, "must cite at least one message").max(LIMITS.listItems),
    statedBy: z
      .array(storedIdSchema)
      .min(1)
      .max(LIMITS.listItems)
      .optional()
      .describe("The ids of the supports that state it. The others are only context. All of them if absent."),
    confidence: confidenceSchema.optional().describe("How sure its Writer was that it replaces `supersedes`."),
    supersedes: storedIdSchema.optional().describe("A record of the chain that this one joins."),
  })
  .refine(({ owner, layer }) => (owner === GROUP) === isGroupLayer(layer), {
    path: ["layer"],
    message: 'must be interaction or insight when the owner is "GROUP", and core or profile otherwise',
  })
  .refine(({ kind, due, progress }) => kind === "commitment" || (due === undefined && progress === undefined), {
    path: ["kind"],
    message: 'must be "commitment" for a record with due or progress',
  });

export const linkSchema = z.strictObject({
  type: z.literal("link"),
  ...commonFields,
  between: z.array(storedIdSchema).length(2).describe("Two records. The one that was said later is the newer."),
  relation: relationSchema.describe("The newer surely replaces the older, perhaps outdates it, or is unrelated to it."),
  confidence: confidenceSchema.optional(),
  withdraws: z.boolean().optional().describe("With `outdates`: the doubt is enough to withdraw verdicts."),
  note: noteSchema,
});

export const repeatSchema = z.strictObject({
  type: z.literal("repeat"),
  ...commonFields,
  target: eventRefSchema.describe("A record."),
  supports: z.array(eventRefSchema).min(1).max(LIMITS.listItems).describe("Messages, each of which says it again."),
});

export const verdictSchema = z
  .strictObject({
    type: z.literal("verdict"),
    ...commonFields,
    claim: statementSchema,
    subject: z
      .string()
      .min(1)
      .max(2 * LIMITS.nameChars + 1)
      .optional(),
    supports: refsSchema.default([]),
    alternatives: z.array(refsSchema.min(1)).max(LIMITS.listItems).optional(),
    audience: audienceSchema.optional().describe("Who may see it, if they may also see its supports."),
    pending: z.boolean().optional().describe("Not served until its first dependency arrives."),
    expiresAt: timeSchema.optional(),
    basedOn: z.array(storedIdSchema).max(LIMITS.listItems).optional(),
  })
  .refine(({ supports, pending }) => supports.length > 0 || pending === true, {
    path: ["supports"],
    message: "must not be empty, or the verdict could never be withdrawn; set pending: true if they arrive later",
  });

export const confirmationSchema = z.strictObject({
  type: z.literal("confirmation"),
  ...commonFields,
  target: eventRefSchema.describe("A verdict."),
  seen: z
    .array(storedIdSchema)
    .min(1)
    .max(LIMITS.listItems)
    .describe("Later messages or records. It holds in spite of them."),
  note: noteSchema,
});

export const dependencySchema = z.strictObject({
  type: z.literal("dependency"),
  ...commonFields,
  from: refSchema,
  on: refsSchema.min(1),
});

const effectiveAt = timeSchema.optional().describe("When it really happened, if the notice is late.");

export const versionSchema = z.strictObject({
  type: z.literal("version"),
  ...commonFields,
  name: nameSchema,
  version: nameSchema,
  effectiveAt,
});

export const invalidationSchema = z.strictObject({
  type: z.literal("invalidation"),
  ...commonFields,
  target: targetSchema,
  reason: reasonSchema,
  note: noteSchema,
  noteAudience: audienceSchema.optional().describe("Who may see the note. Whoever sees the target, if absent."),
  effectiveAt,
});

export const reinstatementSchema = z.strictObject({
  type: z.literal("reinstatement"),
  ...commonFields,
  invalidation: storedIdSchema,
  note: noteSchema,
});

export const APPENDABLE = [
  messageSchema,
  aliasSchema,
  recordSchema,
  linkSchema,
  repeatSchema,
  verdictSchema,
  confirmationSchema,
  dependencySchema,
  versionSchema,
  invalidationSchema,
  reinstatementSchema,
] as const;

export const eventInputSchema = z.discriminatedUnion("type", APPENDABLE, {
  error: ({ code }) =>
    code === "invalid_union"
      ? `must be one of ${APPENDABLE.map(({ shape }) => shape.type.value).join(", ")}`
      : undefined,
});

/** Anything that a caller may append. */
export type EventInput = z.input<typeof eventInputSchema>;
export type MessageInput = z.input<typeof messageSchema>;
export type RecordInput = z.input<typeof recordSchema>;
export type VerdictInput = z.input<typeof verdictSchema>;
export type InvalidationInput = z.input<typeof invalidationSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
