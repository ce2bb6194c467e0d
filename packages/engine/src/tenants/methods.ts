import type { MANY_SPACE_OPERATIONS, MethodsOf, QUOTA_OPERATIONS, RETENTION_OPERATIONS } from "@minutebook/core";
import { bundleHead, bundlePage } from "../audit/export.js";
import { bytesToRestore } from "../audit/restore.js";
import { erasePerson } from "./erase-person.js";
import { asTask, type BookHandle } from "./handle.js";
import { exportPerson, planPersonErasure } from "./person.js";
import { recallMany } from "./recall.js";
import { applyRetention, planRetention, sweep } from "./retention.js";
import { quotaRules, retentionRules } from "./rules.js";
import { usage } from "./usage.js";

export interface TenantMethods extends MethodsOf<typeof MANY_SPACE_OPERATIONS> {
  readonly retention: MethodsOf<typeof RETENTION_OPERATIONS>;
  readonly quotas: MethodsOf<typeof QUOTA_OPERATIONS>;
}

/** The work that grows with the store, by the names under which `asTask` sends it to the worker for tasks. */
export const BOOK_TASKS = {
  planPersonErasure,
  erasePerson,
  exportPerson,
  planRetention,
  applyRetention,
  sweep,
  bundleHead,
  bundlePage,
  bytesToRestore,
};

export function tenantMethods(book: BookHandle): TenantMethods {
  // A visit reads the whole log, however small this node's own part is.
  const mayVisit = !book.services.replica.shard.isWhole;
  return {
    recall: (question, options) => recallMany(book, question, options),
    planErasure: (request) => asTask(book, { planPersonErasure }, request, mayVisit),
    erase: (request) => asTask(book, { erasePerson }, request, mayVisit),
    exportPerson: (request) => asTask(book, { exportPerson }, request, mayVisit),
    usage: (options = {}) => usage(book, options),
    retention: {
      ...retentionRules(book),
      plan: (options = {}) => asTask(book, { planRetention }, options, mayVisit),
      apply: (reach = {}) => asTask(book, { applyRetention }, reach, mayVisit),
    },
    quotas: quotaRules(book),
  };
}
