import { z } from "zod";
import { kindSchema, messageSchema } from "../events/messages.js";
import { layerSchema, recordTraits } from "../events/records.js";
import { eventRefSchema } from "../events/refs.js";
import { type StoredEvent, storedEventSchema } from "../events/stored.js";
import { staleSchema } from "./stale.js";
import { type Status, statusSchema } from "./tethers.js";

export const appendReceiptSchema = z.object({
  id: z.string(),
  seq: z.int(),
  status: z.enum(["accepted", "duplicate", "erased"]).describe("An id that was erased is never stored again."),
});

export type DescribedEvent = StoredEvent & { description?: string; private?: true };
export type EventRow = DescribedEvent & { status?: Status; stale?: true };

export const eventRowSchema = storedEventSchema({
  status: statusSchema.optional().describe("On one event read by its id, if it has a status."),
  description: z.string().optional().describe("With `describe`: what it says, with words in place of ids."),
  private: z.literal(true).optional().describe("With `describe`: not everyone may see it."),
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
  statedBy: z.array(z.string()).optional().describe("The supports that state it, if the others are only context."),
  audience: z.array(z.string()).optional().describe("Who may see it, if it rests on a private message."),
  outdatedBy: z.array(z.string()).optional().describe("Ids of later records that may have replaced it."),
  status: z.enum(["current", "superseded", "withdrawn"]),
  chain: z.string().describe("The id of the first recorded version of this matter."),
  matter: z.string().optional(),
  supersedes: z.string().optional(),
});

export const participantSchema = z.object({
  id: z.string().describe("A speaker, or the owner of a record."),
  name: z.string().describe("What is shown."),
  aliases: z.array(z.string()).describe("Other names: earlier display names, and aliases in force."),
  spoke: z.boolean().describe("False for someone who is only talked about."),
});

export const importResultSchema = z.object({
  imported: z.int(),
  duplicates: z.int(),
  erased: z.int().optional().describe("How many of the duplicates were not stored because they had been erased."),
  skipped: z.int(),
  head: z.int(),
});

export const spaceStatusSchema = z.object({
  head: z.int(),
  writer: z.object({
    name: z.string(),
    lag: z.int().describe("Speech messages that no Writer has read."),
    failed: z.array(z.object({ id: z.string(), after: z.int(), through: z.int(), error: z.string() })),
    deriving: z
      .object({ pass: z.int(), writer: z.string(), lag: z.int() })
      .optional()
      .describe("An unfinished pass of `derive`, with the messages that it has yet to read again."),
  }),
  embedder: z.object({
    name: z.string(),
    lag: z.int().describe("Events that the embedder has not passed."),
    error: z.string().optional(),
  }),
  projections: z
    .array(
      z.object({
        name: z.string(),
        version: z.union([z.number(), z.string()]).optional(),
        lag: z.int().describe("Events that it has yet to fold."),
        error: z.string().optional().describe("Why it has halted."),
      }),
    )
    .optional()
    .describe("Your own projections, and any built-in one that has halted."),
  outdatedCertificate: z
    .object({ id: z.string(), remedy: z.string() })
    .optional()
    .describe("The latest certificate, if it did not test meaning. Originals are served in place of its summaries."),
  stale: staleSchema,
});

export const nodeLagSchema = z.object({
  views: z.int().describe("Commits of the log that the views lack."),
  writer: z.int().describe("Speech messages that the Writer has not read."),
  embedder: z.int().describe("Events that the embedder has not passed."),
  failedWindows: z.int(),
  unreadableSpaces: z.int(),
});

export type NodeLag = z.infer<typeof nodeLagSchema>;
export type Receipt = z.infer<typeof appendReceiptSchema>;
/** A row of the verbatim view. */
export type MessageRow = z.infer<typeof messageRowSchema>;
/** A row of the state view. */
export type RecordRow = z.infer<typeof recordRowSchema>;
export type Participant = z.infer<typeof participantSchema>;
export type ImportResult = z.infer<typeof importResultSchema>;
export type SpaceStatus = z.infer<typeof spaceStatusSchema>;
