// What an operator sets for a tenant's spaces, and sees of them.

import { z } from "zod";
import { prefixSchema, type Reach, spaceNameSchema } from "../access.js";
import { nameSchema, onlyIf, strings, timeSchema } from "../events/fields.js";
import { LIMITS } from "../limits.js";
import { itemSchema } from "./erasure.js";
import { operation, signature } from "./operation.js";
import { spacesOptionsSchema } from "./options.js";

const reachFields = {
  space: spaceNameSchema.optional(),
  prefix: prefixSchema.optional().describe('As for a key: "acme" is `acme` and `acme/…`, and "" is every space.'),
};

const hasOne = ({ space, prefix }: { space?: string; prefix?: string }): boolean =>
  (space === undefined) !== (prefix === undefined);

const ONE = 'must have exactly one of "space" and "prefix"';

export const reachSchema = z
  .strictObject(reachFields)
  .refine(({ space, prefix }) => space === undefined || prefix === undefined, 'cannot have both "space" and "prefix"');

const days = z.number().min(1e-5).max(365_000);
const setAt = z.string().describe("When it was set.");

const failed = z
  .array(z.object({ space: z.string(), error: z.string() }))
  .describe("Spaces that could not be dealt with.");

export const periodInputSchema = z
  .strictObject({ ...reachFields, days: days.describe("How long a body is kept after it was recorded.") })
  .refine(hasOne, ONE);

export const periodSchema = z.object({ ...reachFields, days, setAt });

export const oneReachSchema = z.strictObject(reachFields).refine(hasOne, ONE);

const reason = z.string().min(1).max(LIMITS.statementChars).describe("Such as a case number. It stays in the log.");
export const holdInputSchema = z.strictObject({ ...reachFields, reason }).refine(hasOne, ONE);

export const holdSchema = z.object({ id: z.string(), ...reachFields, reason, setAt });

export const retentionRulesSchema = z.object({ periods: z.array(periodSchema), holds: z.array(holdSchema) });

export const retentionPlanOptionsSchema = reachSchema.safeExtend({
  days: days.optional().describe("Suppose that this period were set."),
  at: timeSchema.optional().describe("What will have fallen by then. Now if absent."),
});

export const retentionPlanSchema = z.object({
  spaces: z.array(
    z.object({
      space: z.string(),
      days,
      held: z.boolean().describe("A hold keeps all this, until it is released."),
      before: z.string().describe("What was recorded before this time is due."),
      events: z.record(z.string(), z.int()).describe("How many of each type would lose their bodies."),
      newer: z.array(itemSchema).describe("Those of them that are not due, but go with something that is."),
      withdrawn: strings.describe("Verdicts that stand now, and then would not."),
    }),
  ),
  failed,
});

export const retentionResultSchema = z.object({
  spaces: z.array(z.object({ space: z.string(), erased: z.int() })),
  held: strings.describe("Spaces in which a hold kept what was due."),
  failed,
  logForgets: z.boolean().describe("False if this log cannot remove a body, so that only the views lose it."),
});

const limitFields = {
  requestsPerSecond: z.number().min(0.001).optional().describe("Requests a second to these spaces, on each node."),
  bytes: z.int().min(0).optional().describe("Of the bodies of their events, together."),
};

export const quotaInputSchema = z
  .strictObject({ ...reachFields, ...limitFields })
  .refine(hasOne, ONE)
  .refine(
    ({ requestsPerSecond, bytes }) => requestsPerSecond !== undefined || bytes !== undefined,
    'must have "requestsPerSecond", "bytes" or both',
  );

export const quotaSchema = z.object({
  ...reachFields,
  ...limitFields,
  setAt,
  usedBytes: z.int().describe("In the spaces that this node holds."),
  partial: onlyIf("Other nodes may hold more of them. Each counts and limits its own."),
});

export const usageOptionsSchema = spacesOptionsSchema
  .extend({
    sort: z.enum(["name", "bytes", "lag", "failures"]).optional().describe("The greatest first. By name if absent."),
    after: nameSchema.optional().describe("By name: the last space of the page before."),
  })
  .refine(({ sort = "name", after }) => sort === "name" || after === undefined, {
    path: ["after"],
    message: 'goes only with the order of names; raise "limit" instead',
  });

export const spaceUsageSchema = z.object({
  space: z.string(),
  events: z.int(),
  bytes: z.int().describe("Of the bodies that are not erased. Quotas count these."),
  lastRecordedAt: z.string().optional(),
  writerLag: z.int().describe("Speech messages that no Writer has read."),
  embedderLag: z.int().describe("Events that this node's embedder has not passed."),
  failedWindows: z.int(),
  errors: strings.describe("Why it or a projection is halted, and how its Writer and embedder last failed."),
});

export const RETENTION_OPERATIONS = {
  list: operation("GET /v1/retention", "auditor", {
    summary: "The periods and holds that are in force",
    output: retentionRulesSchema,
  }),
  plan: operation("GET /v1/retention/plan", "auditor", {
    summary: "What retention would erase and withdraw. Changes nothing",
    input: retentionPlanOptionsSchema,
    output: retentionPlanSchema,
    longRunning: true,
  }),
  /** @example await book.retention.set({ prefix: "acme/", days: 90 }) */
  set: operation("POST /v1/retention", "admin", {
    summary: "Erase the bodies of a space or a prefix after a period. The narrowest one over a space counts",
    input: periodInputSchema,
    output: retentionRulesSchema,
    writes: "idempotent",
  }),
  remove: operation("DELETE /v1/retention", "admin", {
    summary: "Take away the period that was set on this very space or prefix",
    input: oneReachSchema,
    output: retentionRulesSchema,
    signature: signature<(reach: Reach) => Promise<RetentionRules>>(),
    writes: "once",
  }),
  hold: operation("POST /v1/holds", "admin", {
    summary: "Stop all erasure in a space or a prefix, by retention or on request, until it is released",
    input: holdInputSchema,
    output: holdSchema,
    writes: "once",
  }),
  release: operation("DELETE /v1/holds/{id}", "admin", {
    summary: "End a hold. Others over the same spaces stay",
    args: ["id"],
    output: retentionRulesSchema,
    writes: "once",
  }),
  apply: operation("POST /v1/retention/apply", "admin", {
    summary: "Erase what is due now. A book that stays open does so by itself",
    input: reachSchema,
    output: retentionResultSchema,
    writes: "idempotent",
    longRunning: true,
  }),
};

export const QUOTA_OPERATIONS = {
  list: operation("GET /v1/quotas", "auditor", {
    summary: "The quotas, each with the bytes in use",
    output: z.array(quotaSchema),
  }),
  /** @example await book.quotas.set({ prefix: "acme/", requestsPerSecond: 50, bytes: 1e9 }) */
  set: operation("POST /v1/quotas", "admin", {
    everySpace: true,
    summary: "Limit the rate and the stored bytes of a space or a prefix, in place of its earlier quota",
    input: quotaInputSchema,
    output: z.array(quotaSchema),
    writes: "idempotent",
  }),
  remove: operation("DELETE /v1/quotas", "admin", {
    everySpace: true,
    summary: "Take away the quota of a space or a prefix",
    input: oneReachSchema,
    output: z.array(quotaSchema),
    signature: signature<(reach: Reach) => Promise<Quota[]>>(),
    writes: "once",
  }),
};

export type Period = z.infer<typeof periodSchema>;
export type PeriodInput = z.input<typeof periodInputSchema>;
export type Hold = z.infer<typeof holdSchema>;
export type HoldInput = z.input<typeof holdInputSchema>;
export type RetentionRules = z.infer<typeof retentionRulesSchema>;
export type RetentionPlanOptions = z.input<typeof retentionPlanOptionsSchema>;
export type RetentionPlan = z.infer<typeof retentionPlanSchema>;
export type RetentionResult = z.infer<typeof retentionResultSchema>;
export type Quota = z.infer<typeof quotaSchema>;
export type QuotaInput = z.input<typeof quotaInputSchema>;
export type UsageOptions = z.input<typeof usageOptionsSchema>;
export type SpaceUsage = z.infer<typeof spaceUsageSchema>;
