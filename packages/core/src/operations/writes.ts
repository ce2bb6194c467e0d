import { z } from "zod";
import { storedIdSchema } from "../events/fields.js";
import type { MessageInput } from "../events/messages.js";
import { type EventInput, eventInputSchema } from "../events/types.js";
import * as api from "../reads/index.js";
import { operation } from "./operation.js";

/** A message whose `type` may be left out. */
export type ImportedMessage = Omit<MessageInput, "type"> & { type?: "message" };
export type ImportedMessages = Iterable<ImportedMessage> | AsyncIterable<ImportedMessage>;

export interface ImportOptions extends api.ImportAudience {
  /** Called with the counts so far: after each commit by the library, and once at the end by the client. */
  onProgress?(progress: api.ImportResult): void;
}

export const WRITE_OPERATIONS = {
  /**
   * Appends events, all or nothing. They are durable and searchable when it resolves.
   *
   * @example
   * await team.append([{ type: "message", id: "m1", speaker: "Ana", text: "Bo is allergic to peanuts." }]);
   */
  append: operation<(events: readonly EventInput[], options?: api.AppendOptions) => Promise<api.Receipt[]>>({
    route: "POST /events",
    role: "writer",
    summary: "Append a batch, all or nothing; or a stream of JSON Lines, as a series of commits",
    args: ["events"],
    input: api.appendOptionsSchema.extend({ events: z.array(eventInputSchema) }),
    output: z.array(api.appendReceiptSchema),
    resultField: "receipts",
    writes: "idempotent",
  }),
  /** Stores one chat of any length. Messages with no id get stable ones, so importing twice stores once. */
  import: operation<(messages: ImportedMessages, options?: ImportOptions) => Promise<api.ImportResult>>({
    route: "POST /import",
    role: "writer",
    summary: "Store one chat of any length. Messages with no id get stable ones, so importing twice stores once",
    args: ["messages"],
    upload: "lines",
    input: api.importAudienceSchema,
    output: api.importResultSchema,
    writes: "idempotent",
    longRunning: true,
  }),
  /** Has the server read a chat export, or a zip of one, as `minutebook import` does. */
  importFile: operation<(file: Blob, options?: api.FileImportOptions) => Promise<api.FileImportResult>>({
    route: "POST /import-file",
    role: "writer",
    summary: "Read a chat export or a zip of one, in any format that the command knows, and store each message once",
    args: ["file"],
    upload: "bytes",
    input: api.fileImportOptionsSchema,
    output: api.fileImportResultSchema,
    writes: "idempotent",
    longRunning: true,
  }),
  /** Stores the dependency graph of a parsed npm lock file as edges between premises. Importing twice stores once. */
  importLockfile: operation<(lock: unknown, options?: api.LockfileOptions) => Promise<api.LockfileResult>>({
    route: "POST /lockfile",
    role: "writer",
    summary: "Record the dependency graph of a package-lock.json as premises",
    args: ["lock"],
    input: z.strictObject({ lock: z.unknown().describe("The file's JSON."), ...api.lockfileOptionsSchema.shape }),
    output: api.lockfileResultSchema,
    writes: "idempotent",
  }),
  /** Applies parsed OSV advisories: one, an array or `{ vulns }`. A newer copy of an advisory amends the older. */
  importAdvisories: operation<(advisories: unknown) => Promise<api.AdvisoriesResult>>({
    route: "POST /advisories",
    role: "writer",
    summary: "Invalidate the versions that OSV advisories name",
    args: ["advisories"],
    input: z.strictObject({ advisories: z.unknown().describe("One advisory, a list, or { vulns }.") }),
    output: api.advisoriesResultSchema,
    writes: "idempotent",
  }),
  /** Has the Writer read again every window on which it failed. `failed` counts those that still have. */
  retryFailed: operation<() => Promise<{ retried: number; failed: number }>>({
    route: "POST /retry",
    role: "admin",
    summary: "Have the Writer read again every window on which it failed",
    output: z.object({ retried: z.int(), failed: z.int() }),
    writes: "idempotent",
    longRunning: true,
  }),
  /**
   * Puts a record right. No Writer undoes that, though a later statement may replace it.
   *
   * @example
   * await team.correctRecord("rec-12-1", { owner: "Bo", due: "2026-03-06" });
   */
  correctRecord: operation<(id: string, correction: api.Correction) => Promise<api.Receipt>>({
    route: "POST /correct-record",
    role: "writer",
    summary: "Put a record right. No Writer undoes that",
    args: ["record"],
    input: api.correctionSchema.extend({ record: storedIdSchema }),
    output: api.appendReceiptSchema,
    writes: "once",
  }),
  /** Withdraws a wrong record, which brings back what it replaced. No Writer draws it from the same words again. */
  removeRecord: operation<(id: string, remark?: api.Remark) => Promise<api.Receipt>>({
    route: "POST /remove-record",
    role: "writer",
    summary: "Withdraw a wrong record. No Writer draws it from the same words again",
    args: ["record"],
    input: api.remarkSchema.extend({ record: storedIdSchema }),
    output: api.appendReceiptSchema,
    writes: "once",
  }),
  /**
   * Says that a verdict holds in spite of the later statements that have overtaken its supports, and checks it again.
   *
   * @example
   * const { asOf } = await team.check("v1");
   * await team.confirmVerdict("v1", { asOf });
   */
  confirmVerdict: operation<(id: string, options?: api.ConfirmOptions) => Promise<api.CheckResult>>({
    route: "POST /confirm-verdict",
    role: "writer",
    summary: "Say that a verdict holds in spite of the later statements that have overtaken its supports",
    args: ["verdict"],
    input: api.confirmOptionsSchema.extend({ verdict: storedIdSchema }),
    output: api.checkResultSchema,
    writes: "once",
  }),
  /** Draws the records again with this book's Writer. Earlier Writers' records give way, and stay in history. */
  derive: operation<(options?: api.DeriveOptions) => Promise<api.DeriveResult>>({
    route: "POST /derive",
    role: "admin",
    summary: "Draw the records again with the server's Writer, keeping the old ones in history",
    input: api.deriveOptionsSchema,
    output: api.deriveResultSchema,
    writes: "once",
    longRunning: true,
  }),
};
