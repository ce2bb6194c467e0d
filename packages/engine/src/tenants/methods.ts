import type { MANY_SPACE_OPERATIONS, MethodsOf, QUOTA_OPERATIONS, RETENTION_OPERATIONS } from "@minutebook/core";
import { erasePerson, planPersonErasure } from "./erase-person.js";
import { exportPerson } from "./export-person.js";
import type { BookHandle } from "./handle.js";
import { quotaMethods } from "./quotas.js";
import { recallMany } from "./recall.js";
import { applyRetention, planRetention, ruleMethods } from "./retention.js";
import { usage } from "./usage.js";

export interface TenantMethods extends MethodsOf<typeof MANY_SPACE_OPERATIONS> {
  readonly retention: MethodsOf<typeof RETENTION_OPERATIONS>;
  readonly quotas: MethodsOf<typeof QUOTA_OPERATIONS>;
}

/** The work that grows with the store. */
export const BOOK_TASKS = { planPersonErasure, erasePerson, exportPerson, planRetention, applyRetention };
type Tasks = typeof BOOK_TASKS;

export function tenantMethods(book: BookHandle): TenantMethods {
  /** It moves to the thread for tasks when the store is large. There the same function runs in place. */
  const long =
    <Name extends keyof Tasks>(operation: Name) =>
    (input: Parameters<Tasks[Name]>[1] = {} as never): ReturnType<Tasks[Name]> => {
      const { tasks } = book.services;
      const task = { operation, grant: book.grant, input, nowMs: Date.now() };
      const result = tasks.isLongInBook(task)
        ? tasks.run("inBook", task)
        : BOOK_TASKS[operation](book, input as never, task.nowMs);
      return result as ReturnType<Tasks[Name]>;
    };
  return {
    recall: (question, options) => recallMany(book, question, options),
    planErasure: long("planPersonErasure"),
    erase: long("erasePerson"),
    exportPerson: long("exportPerson"),
    usage: (options = {}) => usage(book, options),
    retention: { ...ruleMethods(book), plan: long("planRetention"), apply: long("applyRetention") },
    quotas: quotaMethods(book.services, book.grant),
  };
}
