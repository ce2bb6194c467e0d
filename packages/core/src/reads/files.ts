import { z } from "zod";
import { nameSchema } from "../events/fields.js";
import { messageSchema } from "../events/messages.js";
import { importResultSchema } from "./rows.js";
import { sightSchema } from "./sight.js";

/** Who may see what is imported. */
export const importAudienceSchema = z.strictObject({
  public: z.boolean().optional().describe("Everyone may see it, whatever it says or implies."),
  audience: sightSchema.shape.audience.describe("Who may see it beside each speaker, whatever it says or implies."),
});

export const fileImportOptionsSchema = importAudienceSchema.extend({
  name: nameSchema.optional().describe("The file's name, for errors and as a hint of its format."),
  dryRun: z
    .boolean()
    .optional()
    .describe("Store nothing. Say how it would be read, and in `duplicates` how much of it the space holds."),
  format: nameSchema.optional().describe("Such as json, csv, slack, whatsapp or vtt. Detected if absent."),
  timezone: nameSchema.optional().describe("The zone of times that name none, such as Europe/Lisbon. UTC if absent."),
  dateOrder: z.enum(["dmy", "mdy", "ymd"]).optional().describe("How to read 03/04/25."),
  columns: z.string().optional().describe('Which column holds each field, such as "speaker=Who,text=What".'),
  encoding: nameSchema.optional().describe("Such as windows-1251. Detected if absent."),
  channel: nameSchema.optional().describe("The channel of messages that name none."),
  user: nameSchema.optional().describe("The speaker of the person in a chat with an assistant."),
  replace: z.boolean().optional().describe("Erase copies that were stored otherwise, and store this reading."),
  force: z.boolean().optional().describe("Replace even what verdicts or hand-written records rest on."),
  separate: z.boolean().optional().describe("It is another chat than a stored one that it resembles."),
});

const chatPreviewSchema = z.object({
  name: z.string(),
  format: z.string(),
  encoding: z.string(),
  notes: z.array(z.string()).describe("What was assumed in reading it."),
  access: z.string().describe("Who may see it, in a sentence."),
  messages: z.int(),
  skipped: z.record(z.string(), z.int()).describe("How many were left out, by reason."),
  speakers: z.array(z.string()),
  channels: z.array(z.string()),
  private: z.int(),
  first: z.string().optional(),
  last: z.string().optional(),
  sample: z.array(messageSchema).describe("The first few messages."),
});

export const fileImportResultSchema = importResultSchema.extend({
  chats: z.array(chatPreviewSchema).describe("How each chat in the file was read."),
  notices: z.array(z.string()).describe("How it differs from what the space already held."),
});

export type ImportAudience = z.input<typeof importAudienceSchema>;
export type FileImportOptions = z.input<typeof fileImportOptionsSchema>;
export type ChatPreview = z.infer<typeof chatPreviewSchema>;
export type FileImportResult = z.infer<typeof fileImportResultSchema>;
