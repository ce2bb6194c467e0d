import { z } from "zod";
import { flag, listOf, nameSchema, storedIdSchema, strings } from "../events/fields.js";
import { type MessageInput, messageSchema } from "../events/messages.js";
import { premiseSchema } from "../events/refs.js";
import { type EventInput, eventInputSchema } from "../events/types.js";
import { operation, signature } from "./operation.js";
import { readOptionsSchema, viewerOptionsSchema } from "./options.js";

export const appendOptionsSchema = z.strictObject({
  requires: listOf(
    z.union([storedIdSchema, z.strictObject({ id: storedIdSchema })], { error: "must be a verdict's id" }),
  )
    .optional()
    .describe("Verdicts that must stand at this point of the log, or nothing is appended."),
  waitMs: readOptionsSchema.shape.waitMs.describe("How long `requires` waits for the Writer. 15,000 if absent."),
});

export const appendReceiptSchema = z.object({
  id: z.string(),
  seq: z.int(),
  status: z.enum(["accepted", "duplicate", "erased"]).describe("An id that was erased is never stored again."),
});

export const importResultSchema = z.object({
  imported: z.int(),
  duplicates: z.int(),
  erased: z.int().optional().describe("How many of the duplicates were not stored because they had been erased."),
  skipped: z.int(),
  head: z.int(),
});

/** Who may see what is imported. */
export const importAudienceSchema = z.strictObject({
  public: flag("Everyone may see it, whatever it says or implies."),
  audience: viewerOptionsSchema.shape.audience.describe(
    "Who may see it beside each speaker, whatever it says or implies.",
  ),
});

export const fileImportOptionsSchema = importAudienceSchema.extend({
  name: nameSchema.optional().describe("The file's name, for errors and as a hint of its format."),
  dryRun: flag("Store nothing. Say how it would be read, and in `duplicates` how much of it the space holds."),
  format: nameSchema.optional().describe("Such as json, csv, slack, whatsapp or vtt. Detected if absent."),
  timezone: nameSchema.optional().describe("The zone of times that name none, such as Europe/Lisbon. UTC if absent."),
  dateOrder: z.enum(["dmy", "mdy", "ymd"]).optional().describe("How to read 03/04/25."),
  columns: z.string().optional().describe('Which column holds each field, such as "speaker=Who,text=What".'),
  encoding: nameSchema
    .optional()
    .describe("Such as windows-1252, for a file with no byte-order mark. UTF-8 if absent."),
  channel: nameSchema.optional().describe("The channel of messages that name none."),
  user: nameSchema.optional().describe("The speaker of the person in a chat with an assistant."),
  replace: flag("Erase copies that were stored otherwise, and store this reading."),
  force: flag("Replace even what verdicts or hand-written records rest on."),
  separate: flag("It is another chat than a stored one that it resembles."),
});

const chatPreviewSchema = z.object({
  name: z.string(),
  format: z.string(),
  encoding: z.string(),
  notes: strings.describe("What was assumed in reading it."),
  access: z.string().describe("Who may see it, in a sentence."),
  messages: z.int(),
  skipped: z.record(z.string(), z.int()).describe("How many were left out, by reason."),
  speakers: strings,
  channels: strings,
  private: z.int(),
  first: z.string().optional(),
  last: z.string().optional(),
  sample: z.array(messageSchema).describe("The first few messages."),
});

export const fileImportResultSchema = importResultSchema.extend({
  chats: z.array(chatPreviewSchema).describe("How each chat in the file was read."),
  notices: strings.describe("How it differs from what the space already held."),
});

/** A message whose `type` may be left out. */
export type ImportedMessage = Omit<MessageInput, "type"> & { type?: "message" };

export type ImportedMessages = Iterable<ImportedMessage> | AsyncIterable<ImportedMessage>;

export interface ImportOptions extends ImportAudience {
  /** Called with the counts so far: after each commit by the library, and once at the end by the client. */
  onProgress?(progress: ImportResult): void;
}

export const lockfileOptionsSchema = z.strictObject({
  name: z.string().max(256).optional().describe("What errors call the file."),
  omit: z
    .array(z.enum(["dev", "optional", "peer"]))
    .readonly()
    .optional()
    .describe("As with npm's own `--omit`."),
});

export const lockfileResultSchema = z.object({
  root: premiseSchema.describe("The project itself."),
  direct: z.array(premiseSchema).describe("What it asks for."),
  packages: z.int(),
  imported: z.int().describe("New `dependency` events."),
  duplicates: z.int(),
  head: z.int(),
});

export const advisoriesResultSchema = z.object({
  applied: z.int().describe("Advisories that struck or lifted something."),
  unchanged: z.int(),
  stale: z.int().describe("Copies older than one that the space has seen."),
  skipped: z.int().describe("Advisories that name no npm package."),
  invalidations: strings.describe("The ids of the new events."),
  reinstatements: strings,
  head: z.int(),
});

export const WRITE_OPERATIONS = {
  /** @example await team.append([{ type: "message", id: "m1", speaker: "Ana", text: "Bo is allergic to peanuts." }]) */
  append: operation("POST /events", "writer", {
    summary: "Append events, all or nothing. They are durable and searchable once it has answered",
    args: ["events"],
    input: appendOptionsSchema.extend({ events: z.array(eventInputSchema) }),
    output: z.array(appendReceiptSchema),
    resultField: "receipts",
    writes: "idempotent",
    signature: signature<(events: readonly EventInput[], options?: AppendOptions) => Promise<Receipt[]>>(),
  }),
  import: operation("POST /import", "writer", {
    summary: "Store one chat of any length. Messages with no id get stable ones, so importing twice stores once",
    args: ["messages"],
    upload: "lines",
    input: importAudienceSchema,
    output: importResultSchema,
    writes: "idempotent",
    longRunning: true,
    signature: signature<(messages: ImportedMessages, options?: ImportOptions) => Promise<ImportResult>>(),
  }),
  importFile: operation("POST /import-file", "writer", {
    summary: "Read a chat export or a zip of one, as the command does, and store each message once",
    args: ["file"],
    upload: "bytes",
    input: fileImportOptionsSchema,
    output: fileImportResultSchema,
    writes: "idempotent",
    longRunning: true,
    signature: signature<(file: Blob, options?: FileImportOptions) => Promise<FileImportResult>>(),
  }),
  importLockfile: operation("POST /lockfile", "writer", {
    summary: "Store the dependency graph of an npm lock file as premises. Importing twice stores once",
    args: ["lock"],
    input: z.strictObject({ lock: z.unknown().describe("The file's JSON."), ...lockfileOptionsSchema.shape }),
    output: lockfileResultSchema,
    writes: "idempotent",
  }),
  importAdvisories: operation("POST /advisories", "writer", {
    summary: "Invalidate the versions that OSV advisories name. A newer copy of an advisory amends the older",
    args: ["advisories"],
    input: z.strictObject({ advisories: z.unknown().describe("One advisory, a list, or { vulns }.") }),
    output: advisoriesResultSchema,
    writes: "idempotent",
  }),
};

export type AppendOptions = z.input<typeof appendOptionsSchema>;
export type Receipt = z.infer<typeof appendReceiptSchema>;
export type ImportResult = z.infer<typeof importResultSchema>;
export type ImportAudience = z.input<typeof importAudienceSchema>;
export type FileImportOptions = z.input<typeof fileImportOptionsSchema>;
export type ChatPreview = z.infer<typeof chatPreviewSchema>;
export type FileImportResult = z.infer<typeof fileImportResultSchema>;
export type LockfileOptions = z.infer<typeof lockfileOptionsSchema>;
export type LockfileResult = z.infer<typeof lockfileResultSchema>;
export type AdvisoriesResult = z.infer<typeof advisoriesResultSchema>;
