import type { MANY_SPACE_OPERATIONS, MethodsOf, QUOTA_OPERATIONS, RETENTION_OPERATIONS } from "@minutebook/core";
import { erasePerson, planPersonErasure } from "./erase-person.js";
import { exportPerson } from "./export-person.js";
import type { BookHandle } from "./handle.js";
import { quotaMethods } from "./quotas.js";
import { recallMany } from "./recall.js";
import { retentionMethods } from "./retention.js";
import { usage } from "./usage.js";

export interface TenantMethods extends MethodsOf<typeof MANY_SPACE_OPERATIONS> {
  readonly retention: MethodsOf<typeof RETENTION_OPERATIONS>;
  readonly quotas: MethodsOf<typeof QUOTA_OPERATIONS>;
}

export function tenantMethods(book: BookHandle): TenantMethods {
  return {
    recall: (question, options) => recallMany(book, question, options),
    planErasure: (request) => planPersonErasure(book, request),
    erase: (request) => erasePerson(book, request),
    exportPerson: (request) => exportPerson(book, request),
    usage: (options = {}) => usage(book, options),
    retention: retentionMethods(book.services, book.grant),
    quotas: quotaMethods(book.services, book.grant),
  };
}
