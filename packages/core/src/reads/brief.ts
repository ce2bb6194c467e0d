import { z } from "zod";
import { nameSchema } from "../events/fields.js";
import { receiptFields } from "./audit.js";
import { messageFilterSchema, readOptionsSchema } from "./options.js";
import { staleSchema } from "./stale.js";

export const briefOptionsSchema = readOptionsSchema.extend({
  ...receiptFields,
  about: nameSchema.optional().describe('A person, a thing or "GROUP". The viewer if absent, else the group.'),
  budget: z.int().min(1).optional().describe("The most tokens of `context`. 600 if absent."),
  where: messageFilterSchema.optional().describe("Only records that such messages told."),
});

export const briefResultSchema = z.object({
  asOf: z.int(),
  context: z.string().describe("Prompt-ready text with citations. Empty if nothing is known."),
  cited: z.array(z.string()).describe("The ids of the records and verdicts that `context` holds."),
  receipt: z.string().optional().describe("The id of its receipt, if one was logged."),
  stale: staleSchema,
});

export type BriefOptions = z.input<typeof briefOptionsSchema>;
export type BriefResult = z.infer<typeof briefResultSchema>;
