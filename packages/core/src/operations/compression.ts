import { z } from "zod";
import {
  certificateSchema,
  criteriaSchema,
  factTypeSchema,
  summarySchema,
  thresholdSchema,
} from "../events/compression.js";
import {
  commonFields,
  flag,
  nameSchema,
  seqSchema,
  statementSchema,
  storedIdSchema,
  strings,
} from "../events/fields.js";
import { operation } from "./operation.js";
import { pageFields, readOptionsSchema, readReceiptFields, readReceiptIdSchema } from "./options.js";
import { statusSchema } from "./tethers.js";

const standing = {
  id: z.string(),
  seq: z.int(),
  status: statusSchema,
  since: z.int().describe("The seq from which this status has held."),
  recordedAt: z.string(),
};

const unlisted = { metadata: true, traceId: true } as const;

export const certificateRowSchema = z.object({
  ...certificateSchema.omit({ ...unlisted, drawnFrom: true, sample: true, measurements: true }).shape,
  ...standing,
  memories: z.int().describe("How many were sampled. The event itself holds their losses."),
  compressors: z.array(z.object({ name: z.string(), size: z.number(), failures: z.int(), invented: z.int() })),
});

export const summaryRowSchema = z.object({
  ...summarySchema.omit(unlisted).shape,
  ...standing,
  time: z.string().describe("The time of its latest message."),
});

const timeoutMs = z.int().min(1).max(86_400_000).optional().describe("For one call of a compressor. 60,000 if absent.");
const { actor } = commonFields;

export const certifyOptionsSchema = z.strictObject({
  ...criteriaSchema.omit({ lead: true }).partial().shape,
  thresholds: z.partialRecord(factTypeSchema, thresholdSchema).optional(),
  compressors: z
    .array(nameSchema)
    .min(1)
    .max(100)
    .optional()
    .describe("By name, the likeliest first. If absent, your own, `excerpts`, and `truncate` as a baseline."),
  samples: z.int().min(1).max(2000).optional().describe("The most memories to measure. 600 if absent."),
  pool: nameSchema.optional().describe("Make up the sample with public messages of the spaces that have this prefix."),
  publicOnly: flag("Sample no private message, so that everyone may see the result."),
  timeoutMs,
  actor,
});

export const overrideOptionsSchema = z.strictObject({
  compressor: nameSchema,
  reason: statementSchema,
  refusal: storedIdSchema.optional().describe("The latest that measured this compressor, if absent."),
  actor,
});

export const borrowOptionsSchema = z.strictObject({
  from: nameSchema.describe("Another space of the same book."),
  certificate: storedIdSchema.optional().describe("Its latest that stands, if absent."),
  actor,
});

export const consolidateOptionsSchema = z.strictObject({
  certificate: storedIdSchema.optional().describe("The latest that stands, if absent."),
  limit: z.int().min(1).optional().describe("The most memories to compress."),
  retry: flag("Try again where the compressor failed."),
  timeoutMs,
});

export const consolidationSchema = z.object({
  certificate: z.string(),
  certified: z.boolean(),
  written: z.int(),
  violated: z.int().describe("Summaries that broke a threshold, and so were not kept."),
  failed: z.int(),
  failure: z.string().optional().describe("Why the last of those failed."),
  originalChars: z.int().describe("Of the memories whose summaries were written."),
  chars: z.int(),
  drift: z.object({ evidence: z.number(), limit: z.number(), alarm: z.boolean() }),
});

export const contextOptionsSchema = readOptionsSchema.extend({
  budget: z.int().min(1).optional().describe("The most tokens. 4,000 if absent."),
  channel: nameSchema.optional().describe("Only this channel."),
  after: seqSchema.optional().describe("Only messages after this seq."),
  before: seqSchema.optional().describe("Only messages before this seq."),
  recent: z.int().min(0).optional().describe("How many of the latest messages to give word for word in any case."),
  certifiedOnly: flag("Give originals in place of what was written under an override."),
  ...readReceiptFields,
});

export const contextResultSchema = z.object({
  asOf: z.int(),
  context: z.string().describe("Prompt-ready text, oldest first, a line for each item."),
  tokens: z.int(),
  items: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(["original", "certified", "pooled", "borrowed", "uncertified"]),
      messages: strings.describe("The ids of the messages that it stands for."),
    }),
  ),
  omitted: z.int().describe("How many earlier messages did not fit. It stops counting at 10,000."),
  note: z.string().describe("What is served and what is left out, in words."),
  before: z.int().optional().describe("Present if the budget ran out: pass it as `before` to get what came earlier."),
  receipt: readReceiptIdSchema,
});

export const compressionListSchema = readOptionsSchema.extend({
  status: statusSchema.optional().describe("Only this status."),
  ...pageFields,
});

/** As for a key, `acme` means `acme/…` and not `acme-corp`. */
export function tenantPrefix(pool: string): string {
  return pool.replace(/(?<=[\p{L}\p{N}])$/u, "/");
}

export const COMPRESSION_OPERATIONS = {
  /** @example if ((await team.certify()).decision === "deploy") await team.consolidate() */
  certify: operation("POST /certify", "admin", {
    summary: "Measure compressors on the space's history, and log a certificate or a refusal",
    input: certifyOptionsSchema,
    output: certificateRowSchema,
    writes: "once",
    longRunning: true,
  }),
  borrowCertificate: operation("POST /borrow", "admin", {
    summary: "Adopt the certificate of another space that the key opens. It is watched for drift here",
    input: borrowOptionsSchema,
    output: certificateRowSchema,
    writes: "once",
  }),
  overrideRefusal: operation("POST /override", "admin", {
    summary: "Allow a compressor in spite of its refusal. All that it writes is marked as uncertified",
    input: overrideOptionsSchema,
    output: certificateRowSchema,
    writes: "once",
  }),
  /** @throws `conflict` unless a certificate stands. */
  consolidate: operation("POST /consolidate", "admin", {
    summary: "Summarise what has no summary yet, if a certificate stands",
    input: consolidateOptionsSchema,
    output: consolidationSchema,
    writes: "idempotent",
    longRunning: true,
  }),
  context: operation("GET /context", "reader", {
    summary: "The latest history within a budget of tokens: summaries where they stand, and originals elsewhere",
    input: contextOptionsSchema,
    output: contextResultSchema,
  }),
  certificates: operation("GET /certificates", "reader", {
    summary: "Certificates, refusals and overrides, each with its status",
    input: compressionListSchema,
    output: z.array(certificateRowSchema),
  }),
  summaries: operation("GET /summaries", "reader", {
    summary: "The summaries that stand, also those that were scored and not kept",
    input: compressionListSchema,
    output: z.array(summaryRowSchema),
  }),
};

export type CertifyOptions = z.input<typeof certifyOptionsSchema>;
export type OverrideOptions = z.input<typeof overrideOptionsSchema>;
export type BorrowOptions = z.input<typeof borrowOptionsSchema>;
export type ConsolidateOptions = z.input<typeof consolidateOptionsSchema>;
export type Consolidation = z.infer<typeof consolidationSchema>;
export type ContextOptions = z.input<typeof contextOptionsSchema>;
export type ContextResult = z.infer<typeof contextResultSchema>;
export type CompressionListOptions = z.input<typeof compressionListSchema>;
/** With `SummaryRow`, a row of the certificates view. */
export type CertificateRow = z.infer<typeof certificateRowSchema>;
export type SummaryRow = z.infer<typeof summaryRowSchema>;
