// The operations of a book that reach over many spaces. The library has each of them too.
import { z } from "zod";
import type { Reach } from "../access.js";
import { statementSchema } from "../events/fields.js";
import * as api from "../reads/index.js";
import { operation } from "./operation.js";

export const MANY_SPACE_OPERATIONS = {
  /**
   * One ranking and one `context` over the named spaces. Each item has its `space`.
   *
   * @example
   * const { context } = await book.recall("When is the launch?", { spaces: ["team", "ana"], viewer: "Ana" });
   */
  recall: operation<(question: string, options: api.BookRecallOptions) => Promise<api.BookRecallResult>>({
    route: "POST /v1/recall",
    role: "reader",
    summary: "One ranking and one context over several spaces",
    args: ["question"],
    input: api.bookRecallOptionsSchema.extend({ question: statementSchema }),
    output: api.bookRecallResultSchema,
  }),
  /** What `erase` would do in each space. Changes nothing. */
  planErasure: operation<(request: api.BookErasureRequest) => Promise<api.BookErasurePlan>>({
    route: "POST /v1/erasure-plan",
    role: "admin",
    summary: "What erasing a person from many spaces would remove, withdraw and leave",
    input: api.bookErasureRequestSchema,
    output: api.bookErasurePlanSchema,
    longRunning: true,
  }),
  /**
   * Erases a person from many spaces, for good. If any space would refuse, none is changed.
   *
   * @example
   * const { spaces } = await book.erase({ speaker: "Ana", prefix: "acme/", note: "ticket 4411" });
   */
  erase: operation<(request: api.BookErasureRequest) => Promise<api.BookErasureResult>>({
    route: "POST /v1/erase",
    role: "admin",
    summary: "Erase a person from many spaces, for good",
    input: api.bookErasureRequestSchema,
    output: api.bookErasureResultSchema,
    writes: "once",
    longRunning: true,
  }),
  /** All that many spaces hold by or about a person: what `erase` would take, and what it would list. */
  exportPerson: operation<(request: api.PersonRequest) => Promise<api.PersonExport>>({
    route: "POST /v1/export-person",
    role: "auditor",
    summary: "All that many spaces hold by or about a person",
    input: api.personRequestSchema,
    output: api.personExportSchema,
    longRunning: true,
  }),
  /**
   * The size, lag and failures of each space.
   *
   * @example
   * const largest = await book.usage({ prefix: "acme/", sort: "bytes", limit: 10 });
   */
  usage: operation<(options?: api.UsageOptions) => Promise<api.SpaceUsage[]>>({
    route: "GET /v1/usage",
    role: "auditor",
    summary: "The size, lag and failures of each space that the key opens",
    input: api.usageOptionsSchema,
    output: z.array(api.spaceUsageSchema),
  }),
};

export const RETENTION_OPERATIONS = {
  /** The periods and holds that are in force. */
  list: operation<() => Promise<api.RetentionRules>>({
    route: "GET /v1/retention",
    role: "auditor",
    summary: "The periods and holds within the key's reach",
    output: api.retentionRulesSchema,
  }),
  /** What would fall, now or `at` a later time, under the periods in force or under `days`. Changes nothing. */
  plan: operation<(options?: api.RetentionPlanOptions) => Promise<api.RetentionPlan>>({
    route: "GET /v1/retention/plan",
    role: "auditor",
    summary: "What retention would erase and withdraw",
    input: api.retentionPlanOptionsSchema,
    output: api.retentionPlanSchema,
    longRunning: true,
  }),
  /**
   * From now on, bodies are erased once they are older than this. The narrowest period over a space counts.
   *
   * @example
   * await book.retention.set({ prefix: "acme/", days: 90 });
   */
  set: operation<(period: api.PeriodInput) => Promise<api.RetentionRules>>({
    route: "POST /v1/retention",
    role: "admin",
    summary: "Set the period after which the bodies of a space or a prefix are erased",
    input: api.periodInputSchema,
    output: api.retentionRulesSchema,
    writes: "idempotent",
  }),
  /** Takes away the period that was set on this very space or prefix. */
  remove: operation<(reach: Reach) => Promise<api.RetentionRules>>({
    route: "DELETE /v1/retention",
    role: "admin",
    summary: "Take away the period of a space or a prefix",
    input: api.oneReachSchema,
    output: api.retentionRulesSchema,
    writes: "once",
  }),
  /** Until it is released, nothing is erased there, by retention or on request. */
  hold: operation<(hold: api.HoldInput) => Promise<api.Hold>>({
    route: "POST /v1/holds",
    role: "admin",
    summary: "Stop all erasure in a space or a prefix",
    input: api.holdInputSchema,
    output: api.holdSchema,
    writes: "once",
  }),
  /** Ends one hold. Others over the same spaces stay. */
  release: operation<(id: string) => Promise<api.RetentionRules>>({
    route: "DELETE /v1/holds/{id}",
    role: "admin",
    summary: "End a hold",
    args: ["id"],
    output: api.retentionRulesSchema,
    writes: "once",
  }),
  /** Erases what is due now. A book that stays open does so by itself. */
  apply: operation<(reach?: Reach) => Promise<api.RetentionResult>>({
    route: "POST /v1/retention/apply",
    role: "admin",
    summary: "Erase what is due now",
    input: api.reachSchema,
    output: api.retentionResultSchema,
    writes: "idempotent",
    longRunning: true,
  }),
};

export const QUOTA_OPERATIONS = {
  /** Each with the bytes in use. */
  list: operation<() => Promise<api.Quota[]>>({
    route: "GET /v1/quotas",
    role: "auditor",
    summary: "The quotas within the key's reach, each with the bytes in use",
    output: z.array(api.quotaSchema),
  }),
  /**
   * Limits a space, or the spaces of a prefix together. It replaces their earlier quota.
   *
   * @example
   * await book.quotas.set({ prefix: "acme/", requestsPerSecond: 50, bytes: 1e9 });
   */
  set: operation<(quota: api.QuotaInput) => Promise<api.Quota[]>>({
    route: "POST /v1/quotas",
    role: "admin",
    everySpace: true,
    summary: "Limit the rate and the stored bytes of a space or a prefix",
    input: api.quotaInputSchema,
    output: z.array(api.quotaSchema),
    writes: "idempotent",
  }),
  remove: operation<(reach: Reach) => Promise<api.Quota[]>>({
    route: "DELETE /v1/quotas",
    role: "admin",
    everySpace: true,
    summary: "Take away the quota of a space or a prefix",
    input: api.oneReachSchema,
    output: z.array(api.quotaSchema),
    writes: "once",
  }),
};
