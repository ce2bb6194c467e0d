// The work behind the append, and how people overrule it.

import { z } from "zod";
import { flag, seqSchema, storedIdSchema, strings } from "../events/fields.js";
import { linkEvent, recordSchema } from "../events/records.js";
import { operation } from "./operation.js";
import { staleSchema } from "./options.js";
import { checkResultSchema } from "./tethers.js";
import { appendReceiptSchema } from "./writes.js";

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

export const deriveOptionsSchema = z.strictObject({
  restart: flag("Begin a new pass, though this Writer's last one is unfinished."),
  dryRun: flag("Say what a new pass would read and withdraw. Changes nothing."),
});

export const deriveResultSchema = z.object({
  pass: z.int(),
  writer: z.string(),
  messages: z.int().describe("Speech messages that the pass covers."),
  written: z.int().describe("Records that it has added."),
  retired: z.int().describe("Earlier Writers' records that it has withdrawn."),
  verdicts: strings.describe("Ids of the verdicts that fell with those records."),
  failed: z.int().describe("Windows on which the Writer failed. Their earlier records still stand."),
});

const { text, owner, kind, subject, due, progress } = recordSchema.shape;

export const remarkSchema = linkEvent.schema.pick({ id: true, actor: true, note: true });

export const correctionSchema = remarkSchema.extend({
  text: text.optional().describe("What it should say."),
  owner: owner.optional(),
  ...{ kind, subject, due, progress },
});

export const confirmOptionsSchema = remarkSchema.omit({ id: true }).extend({
  asOf: seqSchema.optional().describe("The `asOf` of the check that was read. Later statements still count."),
});

export const WRITER_OPERATIONS = {
  status: operation("GET /status", "reader", {
    summary: "How far behind the Writer and the embedder are, and where they have failed",
    output: spaceStatusSchema,
  }),
  settled: operation("GET /settled", "reader", {
    summary: "Wait for the Writer, the embedder and your projections to catch up with all that came before",
    output: z.void(),
  }),
  retryFailed: operation("POST /retry", "admin", {
    summary: "Have the Writer read again every window on which it failed",
    output: z.object({ retried: z.int(), failed: z.int() }),
    writes: "idempotent",
    longRunning: true,
  }),
  derive: operation("POST /derive", "admin", {
    summary: "Draw the records again with the Writer in use, keeping the old ones in history",
    input: deriveOptionsSchema,
    output: deriveResultSchema,
    writes: "once",
    longRunning: true,
  }),
  /** @example await team.correctRecord("rec-12-1", { owner: "Bo", due: "2026-03-06" }) */
  correctRecord: operation("POST /correct-record", "writer", {
    summary: "Put a record right. No Writer undoes that, though a later statement may replace it",
    args: ["record"],
    input: correctionSchema.extend({ record: storedIdSchema }),
    output: appendReceiptSchema,
    writes: "once",
  }),
  removeRecord: operation("POST /remove-record", "writer", {
    summary: "Withdraw a wrong record, which brings back what it replaced. No Writer draws it again",
    args: ["record"],
    input: remarkSchema.extend({ record: storedIdSchema }),
    output: appendReceiptSchema,
    writes: "once",
  }),
  /** @example await team.confirmVerdict("v1", { asOf: (await team.check("v1")).asOf }) */
  confirmVerdict: operation("POST /confirm-verdict", "writer", {
    summary: "Say that a verdict holds in spite of the later statements that have overtaken its supports",
    args: ["verdict"],
    input: confirmOptionsSchema.extend({ verdict: storedIdSchema }),
    output: checkResultSchema,
    writes: "once",
  }),
};

export type SpaceStatus = z.infer<typeof spaceStatusSchema>;
export type DeriveOptions = z.input<typeof deriveOptionsSchema>;
export type DeriveResult = z.infer<typeof deriveResultSchema>;
/** Who says so and why, and the event's own id. */
export type Remark = z.input<typeof remarkSchema>;
/** The fields of a record that are to change. */
export type Correction = z.input<typeof correctionSchema>;
export type ConfirmOptions = z.input<typeof confirmOptionsSchema>;
