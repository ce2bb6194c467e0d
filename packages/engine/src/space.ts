import * as core from "@minutebook/core";
import type { Chat, InputFile } from "@minutebook/formats";
import { brief } from "@minutebook/recall";
import {
  digestOf,
  type Lens,
  listCertificates,
  listMessages,
  listRecords,
  listSummaries,
  listVerdicts,
  rosterOf,
} from "@minutebook/views";
import type { z } from "zod";
import { append } from "./append/append.js";
import { importMessages } from "./append/import.js";
import { erase, planErasure } from "./audit/erase.js";
import { exportSpace } from "./audit/export.js";
import { AUDIT_HANDLERS } from "./audit/handlers.js";
import { BRIEF, withReadReceipt } from "./audit/receipts.js";
import { verifySpace } from "./audit/verify.js";
import { answer } from "./chat/answer.js";
import { contextIn } from "./compression/context.js";
import { confirmVerdict, correctRecord, removeRecord } from "./corrections.js";
import { getEvent, readEvents } from "./events.js";
import { changesOf, spaceFeed } from "./feed/feeds.js";
import type { FullHandle } from "./handle.js";
import { type ChatImportOptions, type ChatImportResult, importChats, importFile } from "./importing/files.js";
import { importAdvisories, importLockfile } from "./premises.js";
import { projectionRows } from "./projections/read.js";
import { recallIn } from "./recall.js";
import { retryFailed, settled, spaceStatus } from "./status.js";
import { check, exposure, impact, recheck, why } from "./tethers.js";
import { LONG_OPERATIONS, type LongOperation } from "./threads/tasks.js";
import { derive } from "./writing/derive.js";

interface Methods extends Omit<core.SpaceMethods, "importFile"> {
  /**
   * Reads a chat export, a folder or a zip archive as `minutebook import` does, and stores each message once.
   *
   * @example
   * const { chats, notices } = await team.importFile("WhatsApp Chat.txt", { audience: ["Ana", "Bo"] });
   */
  importFile(path: string, options?: core.FileImportOptions): Promise<core.FileImportResult>;
  /** @internal For an upload. */
  importFile(file: InputFile, options: core.FileImportOptions): Promise<core.FileImportResult>;
  /** @internal For the command, which checks all its files before it opens the store. */
  importChats(chats: readonly Chat[], options: ChatImportOptions): Promise<ChatImportResult>;
}

/** One isolated memory: the unit of order, access and audit. It comes into being with its first event. */
export interface Space extends core.SpaceBase, Methods {}

/** A read that is a pure function of the views. */
function reading<O extends core.ReadOptions, R>(
  schema: z.ZodType<O>,
  read: (lens: Lens, options: O) => R | Promise<R>,
) {
  return async (handle: FullHandle, input: unknown): Promise<R> => {
    const { lens, options } = await handle.read(schema, input);
    return read(lens, options);
  };
}

/** The code behind each operation that core defines. Compression is large and seldom used, so it loads late. */
const inPlace: core.Handlers<FullHandle, Methods> = {
  append: (handle, events, options) => append(handle, events, options, true),
  import: importMessages,
  importFile,
  importChats,
  importLockfile,
  importAdvisories,
  retryFailed,
  correctRecord,
  removeRecord,
  confirmVerdict,
  derive,

  recall: recallIn,
  brief: (handle, input) =>
    withReadReceipt(handle, BRIEF, { question: "", schema: core.briefOptionsSchema, input }, brief),
  answer,
  events: readEvents,
  get: getEvent,
  messages: reading(core.messagesOptionsSchema, listMessages),
  state: reading(core.stateOptionsSchema, listRecords),
  participants: reading(core.readOptionsSchema, (lens) => rosterOf(lens).copyOfParticipants()),
  changes: (handle, options) => changesOf(options, (query, signal) => spaceFeed(handle, query, signal)),
  projectionRows,
  digest: reading(core.readOptionsSchema, (lens) => digestOf(lens)),
  head: async (handle) => (await handle.readLatest()).rows.row.head,
  status: spaceStatus,
  settled,

  verdicts: reading(core.verdictsOptionsSchema, listVerdicts),
  check,
  why,
  impact,
  recheck,
  exposure,

  certify: async (handle, options) => (await import("./compression/certify.js")).certify(handle, options),
  borrowCertificate: async (handle, options) => (await import("./compression/adopt.js")).borrow(handle, options),
  overrideRefusal: async (handle, options) => (await import("./compression/adopt.js")).override(handle, options),
  consolidate: async (handle, options) => (await import("./compression/consolidate.js")).consolidate(handle, options),
  context: contextIn,
  certificates: reading(core.compressionListSchema, listCertificates),
  summaries: reading(core.compressionListSchema, listSummaries),

  ...AUDIT_HANDLERS,
  verify: verifySpace,
  export: exportSpace,
  planErasure,
  erase,
};

/** An operation that moves to the worker for tasks when it has much to do. There the same handler runs in place. */
function long<Name extends LongOperation>(operation: Name): (typeof inPlace)[Name] {
  return (async (handle: FullHandle, input: never) => {
    const { services, space, key, role, participant, audience } = handle;
    const task = { operation, space, caller: { key, role, participant, audience }, input };
    if (!services.tasks.isLong(task)) return inPlace[operation](handle, input);
    const { result, isStale } = await services.tasks.run("inSpace", task);
    if (isStale) handle.onStale?.();
    return result;
  }) as (typeof inPlace)[Name];
}

const handlers = { ...inPlace, ...Object.fromEntries(LONG_OPERATIONS.map((name) => [name, long(name)])) };

/** @internal */
export const Space = core.spaceClass<FullHandle, Methods>(handlers, core.SPACE_OPERATIONS);
