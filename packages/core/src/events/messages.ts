import { z } from "zod";
import { LIMITS } from "../limits.js";
import { type EntryOf, Refusal } from "../rules/entry.js";
import { quote } from "../text.js";
import { audienceId, defineEvent, eventSchema, opaqueId, utcTime } from "./define.js";
import { audienceSchema, listOf, nameSchema, onlyIf, storedIdSchema, textSchema, timeSchema } from "./fields.js";

export const kindSchema = z.enum(["speech", "tool_call", "tool_result", "system"]);

const attachmentSchema = z.strictObject({
  uri: z.string().min(1).max(LIMITS.statementChars),
  digest: nameSchema.optional(),
  size: z.int().min(0).optional(),
});

export const messageSchema = eventSchema("message", {
  speaker: nameSchema.describe("A stable identity."),
  speakerName: nameSchema.optional().describe("What is shown for the speaker."),
  text: textSchema,
  time: timeSchema.optional().describe("When it was said. The time of recording if absent."),
  utcOffsetMinutes: z.int().min(-1139).max(1139).optional().describe("The speaker's zone. Taken from `time`."),
  channel: nameSchema.optional(),
  replyTo: storedIdSchema.optional(),
  audience: audienceSchema.optional().describe("Who may see it, beside the speaker."),
  byAgent: onlyIf(
    "A model said it. Its speaker is then no member of the audience, so a person of that name gains nothing.",
  ),
  supersedes: storedIdSchema.optional().describe("The message that this one edits."),
  kind: kindSchema.optional(),
  callId: nameSchema.optional().describe("Joins a tool call to its result."),
  attachments: listOf(attachmentSchema).optional(),
});

export const messageEvent = defineEvent({
  schema: messageSchema,
  header: {
    time: utcTime.optional(),
    supersedes: true,
    audienceId,
    laneId: opaqueId.optional().describe("A keyed hash of channel and audience. Present on speech alone."),
  },
  rule({ time, audienceId, laneId, supersedes }, context) {
    const entry: Partial<EntryOf> = {};
    if (time !== undefined) entry.timeMs = Date.parse(time);
    if (audienceId !== undefined) entry.scope = [audienceId];
    if (laneId !== undefined) entry.lane = laneId;
    if (supersedes === undefined) return entry;
    const target = context.resolve(supersedes, "supersedes", ["message"]);
    if (target.scope[0] !== audienceId) {
      throw new Refusal("audience", `differs from that of ${quote(target.id)}; an edit keeps its audience`);
    }
    return { ...entry, chain: target.chain ?? target.seq };
  },
  summary: ({ text }) => text,
});

export const aliasEvent = defineEvent({
  schema: eventSchema("alias", {
    speaker: nameSchema,
    name: nameSchema.describe("Another name for the same participant."),
  }),
  header: {},
  summary: ({ speaker, name }) => name && `${speaker} is also ${name}`,
});

export type MessageKind = z.infer<typeof kindSchema>;
export type MessageInput = z.input<typeof messageSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
