import { z } from "zod";
import { LIMITS } from "../limits.js";
import { Refusal } from "../rules/entry.js";
import { OPERATORS } from "../rules/scope.js";
import { some } from "../text.js";
import { defineEvent, eventSchema, withNote } from "./define.js";
import { listOf, metadataSchema, nameSchema, onlyIf, seqSchema, storedIdSchema } from "./fields.js";

const idsSchema = listOf(storedIdSchema);

const personSchema = z.strictObject({
  speakers: z.array(nameSchema).describe("Every identity under which they spoke."),
  names: z.array(nameSchema).describe("Those, and their aliases and display names."),
});

/** Takes the bodies of earlier events out of every position of history. Their headers stay. */
export const erasureEvent = defineEvent({
  schema: eventSchema("erasure", {
    ids: idsSchema.min(1),
    person: personSchema.optional().describe("Kept so that any node can finish the work. The last step erases it too."),
    all: onlyIf("Every earlier event of the space is to go."),
    withheld: z
      .base64url()
      .optional()
      .describe("Messages that stay, but that nothing is derived from again: a deflated bitmap of their seqs."),
    note: z.string().max(LIMITS.statementChars).optional(),
  }),
  header: { ids: true },
  alone: true,
  rule({ ids }, context) {
    for (const id of ids) context.resolve(id, "ids");
    if (new Set(ids).size < ids.length) throw new Refusal("ids", "names an event twice");
    // So nodes that finish one erasure at the same time log each id once between them.
    context.refuseErased(ids, "ids");
    return { scope: OPERATORS };
  },
  summary: ({ ids, note }) => withNote(`erases ${some(ids, 5)}`, note),
});

/** What one recall, brief, check or context served. */
export const readReceiptSchema = eventSchema("receipt", {
  read: z.enum(["recall", "check", "context", "brief"]),
  asOf: seqSchema.describe("The position that was read."),
  served: idsSchema.describe("Every event that the answer showed."),
  redacts: storedIdSchema.optional().describe("An erased receipt, of which this keeps all that did not have to go."),
  reader: nameSchema.optional(),
  question: z.string().max(LIMITS.statementChars).describe("The question, the id that was checked, or empty."),
  options: metadataSchema,
  context: z.string().describe("The context that was served, or the result of the check as JSON."),
});

export const readReceiptEvent = defineEvent({
  schema: readReceiptSchema,
  header: { read: true, asOf: true, served: true, redacts: true },
  rule({ asOf, served, redacts }, context, seq) {
    if (asOf >= seq) throw new Refusal("asOf", "is not an earlier position");
    for (const id of served) context.resolve(id, "served");
    if (redacts !== undefined) context.resolve(redacts, "redacts", ["receipt"]);
    return { scope: OPERATORS };
  },
  summary: ({ read, asOf, question }) => withNote(`${read} as of seq ${asOf}`, question),
});

/** Sets whether the reads of a space leave receipts, and whether it summarises itself. The latest is in force. */
export const policyEvent = defineEvent({
  schema: eventSchema("policy", {
    receipts: z.enum(["always", "on_request"]).describe("When a recall, brief, check or context leaves one."),
    summaries: z
      .enum(["auto", "on_request"])
      .optional()
      .describe("With `auto`, it certifies and consolidates as it grows."),
  }),
  header: { receipts: true, summaries: true },
  summary: ({ receipts, summaries }) => `receipts ${receipts}${summaries ? `, summaries ${summaries}` : ""}`,
});

export type Person = z.infer<typeof personSchema>;
