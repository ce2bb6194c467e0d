import { z } from "zod";
import { nameSchema, onlyIf, storedIdSchema, strings } from "../events/fields.js";
import { refSchema, targetSchema } from "../events/refs.js";
import { reasonSchema } from "../events/verdicts.js";
import { operation } from "./operation.js";
import {
  newestFirstSchema,
  pageFields,
  readOptionsSchema,
  readReceiptFields,
  readReceiptIdSchema,
  staleSchema,
} from "./options.js";

export const statusSchema = z.enum(["valid", "withdrawn", "pending"]);

export const causeSchema = z.object({
  event: z.string().describe("The id of the event that did it."),
  path: z.array(refSchema).describe("From the item that was asked about to the one that the event struck."),
  reason: z.enum([...reasonSchema.options, "pending", "erased", "doubted", "private"]),
  note: z.string().optional(),
  by: z
    .object({
      message: z.string(),
      speaker: z.string(),
      link: strings.describe("The older and the newer record. Reject this link if it is wrong."),
    })
    .optional()
    .describe("The later statement that replaced the last item of the path, or put it in doubt."),
  set: z.int().optional().describe("Which set of supports it broke: 0 for `supports`, then each alternative."),
});

export const checkResultSchema = z.object({
  id: z.string(),
  asOf: z.int(),
  status: statusSchema,
  causes: z.array(causeSchema),
  omittedCauses: z.int().optional().describe("How many more there are, when their paths are too long to list."),
  receipt: readReceiptIdSchema,
  stale: staleSchema,
});

export const verdictRowSchema = z.object({
  id: z.string(),
  seq: z.int(),
  claim: z.string(),
  subject: z.string().optional(),
  status: statusSchema,
  since: z.int().describe("The seq from which this status has held."),
  supports: z.array(refSchema),
  alternatives: z.array(z.array(refSchema)).optional(),
  lateSupports: z.array(refSchema).optional(),
  expiresAt: z.string().optional(),
  actor: z.string().optional(),
  recordedAt: z.string(),
  erased: onlyIf("Its claim, subject and actor have been erased."),
});

export const explanationSchema = checkResultSchema.omit({ receipt: true }).extend({
  nodes: z
    .array(
      z.object({
        ref: refSchema,
        type: z.string(),
        status: statusSchema,
        text: z.string().optional().describe("The claim, the record or the message."),
        sets: z.array(z.array(z.int())).describe("What it rests on, as indexes into `nodes`."),
      }),
    )
    .describe("The item first, then every step of each cause's path, and the supports of the item down to `depth`."),
});

export const impactSchema = z.object({
  asOf: z.int(),
  verdicts: z.array(verdictRowSchema).describe("Verdicts that would be withdrawn, as they stand now."),
  records: strings.describe("Ids of records that would no longer be current."),
  messages: strings.describe("Ids of messages that would fall."),
  summaries: strings.optional().describe("Ids of summaries that would fall, if any would."),
  certificates: strings.optional().describe("Ids of certificates that would fall, if any would."),
  restored: strings.describe("Ids of earlier versions that would return, and of what rests on them."),
  stale: staleSchema,
});

export const recheckSchema = z.object({
  ref: refSchema.describe("What failed of itself, rather than through its supports."),
  events: strings.describe("The ids of the events that struck it."),
  verdicts: strings.describe("The candidates that it holds down."),
});

export const exposureSchema = z.object({
  id: z.string(),
  seq: z.int(),
  claim: z.string(),
  event: z.string().describe("The failure that it turned out to rest on."),
  from: z.object({ seq: z.int(), time: z.string() }).describe("When it began to be served without grounds."),
  to: z.object({ seq: z.int(), time: z.string() }).describe("When it stopped being served."),
  durationMs: z.int(),
  reliedOnBy: strings.describe("The first event of each commit that required it in the meantime."),
});

export const verdictsOptionsSchema = readOptionsSchema.extend({
  subject: z.string().optional().describe("Only this subject."),
  status: statusSchema.optional().describe("Only this status."),
  search: nameSchema.optional().describe("Words that must all be in its claim, subject or id, in any letter case."),
  newestFirst: newestFirstSchema,
  ...pageFields,
});

export const verdictSelectionSchema = readOptionsSchema.extend({
  ids: z.array(storedIdSchema).optional().describe("Every withdrawn verdict if absent."),
});

export const whyOptionsSchema = readOptionsSchema.extend({
  depth: z.int().min(1).optional().describe("How many levels of supports to give, within 1,000 nodes. 1 if absent."),
});

export const impactOptionsSchema = readOptionsSchema.pick({ viewer: true, audience: true, allowStale: true });

export const checkOptionsSchema = readOptionsSchema.extend(readReceiptFields);

export const TETHER_OPERATIONS = {
  verdicts: operation("GET /verdicts", "reader", {
    summary: "Verdicts, each with its status",
    input: verdictsOptionsSchema,
    output: z.array(verdictRowSchema),
  }),
  /** @example if ((await team.check("v1")).status === "valid") publish() */
  check: operation("GET /check/{id}", "reader", {
    summary: "Whether a verdict, record or message stands, and if not, the path to the event that broke it",
    args: ["id"],
    input: checkOptionsSchema,
    output: checkResultSchema,
  }),
  why: operation("GET /why/{id}", "reader", {
    summary: "What a verdict rests on, and each step of the path to what broke it",
    args: ["id"],
    input: whyOptionsSchema,
    output: explanationSchema,
  }),
  impact: operation("POST /impact", "reader", {
    summary: "What would fall if a target were invalidated now. Appends nothing",
    args: ["target"],
    input: impactOptionsSchema.extend({ target: targetSchema }),
    output: impactSchema,
  }),
  recheck: operation("POST /recheck", "reader", {
    summary: "What failed behind withdrawn verdicts, upstream first",
    input: verdictSelectionSchema,
    output: z.array(recheckSchema),
  }),
  exposure: operation("POST /exposure", "reader", {
    summary: "When verdicts were valid although their support had failed, and who relied on them",
    input: verdictSelectionSchema,
    output: z.array(exposureSchema),
  }),
};

export type Status = z.infer<typeof statusSchema>;
export type Cause = z.infer<typeof causeSchema>;
export type CheckResult = z.infer<typeof checkResultSchema>;
/** A row of the tether view. */
export type VerdictRow = z.infer<typeof verdictRowSchema>;
export type Explanation = z.infer<typeof explanationSchema>;
export type Impact = z.infer<typeof impactSchema>;
export type Recheck = z.infer<typeof recheckSchema>;
export type Exposure = z.infer<typeof exposureSchema>;
export type VerdictsOptions = z.input<typeof verdictsOptionsSchema>;
export type VerdictSelection = z.input<typeof verdictSelectionSchema>;
export type WhyOptions = z.input<typeof whyOptionsSchema>;
export type ImpactOptions = z.input<typeof impactOptionsSchema>;
export type CheckOptions = z.input<typeof checkOptionsSchema>;
