import { z } from "zod";
import { policyEvent, readReceiptSchema } from "../events/audit.js";
import { flag, nameSchema, onlyIf, storedIdSchema, strings } from "../events/fields.js";
import { premiseSchema } from "../events/refs.js";
import { itemSchema } from "./erasure.js";
import { operation } from "./operation.js";
import { pageFields, positionSchema, readOptionsSchema, viewerOptionsSchema } from "./options.js";
import { causeSchema, checkResultSchema, statusSchema } from "./tethers.js";

export const receiptsOptionsSchema = readOptionsSchema.pick({ asOf: true }).extend({
  ...pageFields,
  id: storedIdSchema.optional().describe("Only this receipt."),
  reader: nameSchema.optional().describe("Only this reader's."),
  served: storedIdSchema.optional().describe("Only reads that served this event."),
  withdrawn: flag("Only reads that served as good something that no longer stands."),
});

export const readReceiptRowSchema = z.object({
  id: z.string(),
  seq: z.int(),
  recordedAt: z.string(),
  key: z.string().optional(),
  ...readReceiptSchema.pick({ read: true, asOf: true, served: true, reader: true }).shape,
  ...readReceiptSchema.pick({ question: true, options: true, context: true }).partial().shape,
  erased: onlyIf("Its reader, question, options and context have been erased."),
  redacted: onlyIf("What it repeated of an erased event or person has been taken out."),
  withdrawn: z
    .array(z.object({ id: z.string(), since: z.int(), cause: causeSchema.optional() }))
    .describe("What stood when it was served, and no longer does."),
  verdicts: strings.describe("The verdicts that were based on it."),
});

export const policyInputSchema = policyEvent.schema.pick({ receipts: true, summaries: true });

/** What is left out stays as it is. */
export const policyChangeSchema = policyInputSchema.partial();

export const diffOptionsSchema = viewerOptionsSchema.extend({
  from: positionSchema.describe("The earlier seq, or time of recording."),
  to: positionSchema.optional().describe("The later one. The head if absent."),
});

const items = z.array(itemSchema);

export const diffSchema = z.object({
  from: z.int(),
  to: z.int(),
  said: items.describe("New messages."),
  learned: items.describe("Records of new matters, and aliases."),
  changed: z.array(z.object({ before: itemSchema, after: itemSchema })).describe("Edits and updates now in force."),
  decided: items.describe("New verdicts."),
  withdrawn: z.array(itemSchema.extend({ causes: z.array(causeSchema) })).describe("Fell, and had not returned."),
  restored: items.describe("Did not stand at `from`, and did at `to`."),
  certified: items.describe("Certificates, refusals and summaries."),
  erased: items.describe("What erasures in the range named."),
  notices: items.describe("Invalidations, reinstatements, versions, dependencies and changes of policy."),
});

export const lifeOptionsSchema = readOptionsSchema.pick({ asOf: true, viewer: true, audience: true });
export const marksOptionsSchema = lifeOptionsSchema.extend(pageFields);

export const markSchema = z.object({
  seq: z.int(),
  kind: z
    .enum(["erasure", "certificate", "withdrawal", "update"])
    .describe("What the event did. If it did several of these, the first."),
  time: z.string().optional().describe("When it was said, if a statement did it."),
  record: z.string().optional().describe("The record that did it, if one did."),
});

const lifeStepSchema = z.object({
  seq: z.int(),
  recordedAt: z.string(),
  what: z
    .enum(["support", "based_on", "recorded", "version", "served", "required", "cited"])
    .or(z.enum(["valid", "pending", "superseded", "withdrawn", "erased"]))
    .describe("How `event` bears on the item, or the standing that it gave the item."),
  event: itemSchema,
  cause: causeSchema.optional(),
});

export const lifeSchema = z.object({
  ...checkResultSchema.pick({ id: true, asOf: true }).shape,
  item: itemSchema,
  status: statusSchema.optional().describe("Absent for an event that has none."),
  premises: z.array(premiseSchema.extend({ status: statusSchema })).describe("What it rests on outside the space."),
  steps: z.array(lifeStepSchema).describe("In log order."),
});

export const AUDIT_OPERATIONS = {
  diff: operation("GET /diff", "auditor", {
    summary: "What was said, learned, changed, withdrawn and certified between two positions or times",
    input: diffOptionsSchema,
    output: diffSchema,
  }),
  marks: operation("GET /marks", "reader", {
    summary: "The positions at which something was updated, withdrawn, certified or erased",
    input: marksOptionsSchema,
    output: z.array(markSchema),
  }),
  life: operation("GET /life/{id}", "auditor", {
    summary: "The whole life of an event, from the messages behind it to its fall",
    args: ["id"],
    input: lifeOptionsSchema,
    output: lifeSchema,
  }),
  receipts: operation("GET /receipts", "auditor", {
    summary: "The logged reads, with what they served and what of that has fallen since",
    input: receiptsOptionsSchema,
    output: z.array(readReceiptRowSchema),
  }),
  policy: operation("GET /policy", "reader", {
    summary: "Whether every recall, brief, check and context leaves a receipt",
    output: policyInputSchema,
  }),
  setPolicy: operation("POST /policy", "admin", {
    summary: "Set whether reads leave receipts, and whether the space summarises itself",
    input: policyChangeSchema,
    output: policyInputSchema,
    writes: "idempotent",
  }),
};

export type ReceiptsOptions = z.input<typeof receiptsOptionsSchema>;
export type ReadReceipt = z.infer<typeof readReceiptRowSchema>;
export type Policy = z.infer<typeof policyInputSchema>;
export type DiffOptions = z.input<typeof diffOptionsSchema>;
export type Diff = z.infer<typeof diffSchema>;
export type MarksOptions = z.input<typeof marksOptionsSchema>;
export type Mark = z.infer<typeof markSchema>;
export type LifeStep = z.infer<typeof lifeStepSchema>;
export type Life = z.infer<typeof lifeSchema>;
export type LifeOptions = z.input<typeof lifeOptionsSchema>;
