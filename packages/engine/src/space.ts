import {
  type AdvisoriesResult,
  type AnswerOptions,
  type AnswerResult,
  type AppendOptions,
  type BorrowOptions,
  type BriefOptions,
  type BriefResult,
  type CertificateRow,
  type CertifyOptions,
  type Change,
  type ChangesOptions,
  type CheckOptions,
  type Checkpoint,
  type CheckpointOptions,
  type CheckResult,
  type CompressionListOptions,
  type ConfirmOptions,
  type ConsolidateOptions,
  type Consolidation,
  type ContextOptions,
  type ContextResult,
  type Correction,
  compressionListSchema,
  type DeriveOptions,
  type DeriveResult,
  type Diff,
  type DiffOptions,
  type ErasurePlan,
  type ErasureRequest,
  type ErasureResult,
  type EventInput,
  type EventsOptions,
  type Explanation,
  type Exposure,
  type FileImportOptions,
  type FileImportResult,
  type Impact,
  type ImportResult,
  type InvalidationInput,
  type Life,
  type LockfileResult,
  type Mark,
  type MarksOptions,
  type MessageRow,
  type MessagesOptions,
  messagesOptionsSchema,
  type OverrideOptions,
  type Participant,
  type Policy,
  type Proof,
  type ProveOptions,
  type ReadOptions,
  type ReadReceipt,
  type Reason,
  type RecallOptions,
  type RecallResult,
  type Receipt,
  type ReceiptsOptions,
  type Recheck,
  type RecordRow,
  type Remark,
  readOptionsSchema,
  type SpaceStatus,
  type StateOptions,
  type Status,
  type StoredEvent,
  type SummaryRow,
  stateOptionsSchema,
  type Target,
  type VerdictInput,
  type VerdictRow,
  type VerdictSelection,
  type VerdictsOptions,
  type Verification,
  type VerifyOptions,
  type ViewName,
  verdictsOptionsSchema,
  type WhyOptions,
} from "@minutebook/core";
import type { Chat, InputFile, LockfileOptions } from "@minutebook/formats";
import {
  digestOf,
  listCertificates,
  listMessages,
  listRecords,
  listSummaries,
  listVerdicts,
  rosterOf,
} from "@minutebook/views";
import { append } from "./append/append.js";
import { type ImportedMessage, type ImportOptions, importMessages } from "./append/import.js";
import { erase, planErasure } from "./audit/erase.js";
import { exportSpace } from "./audit/export.js";
import { diff, life, marks } from "./audit/history.js";
import { checkpoint, prove } from "./audit/proofs.js";
import { policy, receipts, setPolicy } from "./audit/receipts.js";
import { verifySpace } from "./audit/verify.js";
import { briefIn } from "./brief.js";
import { answer } from "./chat/answer.js";
import { latestRows } from "./cluster/stale.js";
import { contextIn } from "./compression/context.js";
import { confirmVerdict, correctRecord, removeRecord } from "./corrections.js";
import type { Place } from "./engine.js";
import { getEvent, readEvents } from "./events.js";
import { changesOf, spaceFeed } from "./feed/feeds.js";
import { type ChatImportOptions, type ChatImportResult, importChats, importFile } from "./importing/files.js";
import { look } from "./look.js";
import { importAdvisories, importLockfile } from "./premises.js";
import { recallIn } from "./recall.js";
import { retryFailed, settled, spaceStatus } from "./status.js";
import { check, exposure, impact, recheck, why } from "./tethers.js";
import { derive } from "./writing/derive.js";

/** One isolated memory: the unit of order, access and audit. It comes into being with its first event. */
export class Space {
  readonly name: string;
  readonly #place: Place;

  /** @internal */
  constructor(place: Place) {
    this.name = place.space;
    this.#place = place;
  }

  /**
   * Appends events, all or nothing. They are durable and searchable when it resolves.
   *
   * @example
   * await team.append([{ type: "message", id: "m1", speaker: "Ana", text: "Bo is allergic to peanuts." }]);
   */
  append(events: readonly EventInput[], options: AppendOptions = {}): Promise<Receipt[]> {
    return append(this.#place, events, options);
  }

  /** Appends one message. */
  say(speaker: string, text: string, fields: Omit<ImportedMessage, "speaker" | "text"> = {}): Promise<Receipt> {
    return this.#appendOne({ ...fields, type: "message", speaker, text });
  }

  /** Stores one chat of any length. Messages with no id get stable ones, so importing twice stores once. */
  import(
    messages: Iterable<ImportedMessage> | AsyncIterable<ImportedMessage>,
    options: ImportOptions = {},
  ): Promise<ImportResult> {
    return importMessages(this.#place, messages, options);
  }

  /**
   * Reads a chat export, a folder or a zip archive as `minutebook import` does, and stores each message once.
   *
   * @example
   * const { chats, notices } = await team.importFile("WhatsApp Chat.txt", { audience: ["Ana", "Bo"] });
   */
  importFile(path: string, options?: FileImportOptions): Promise<FileImportResult>;
  /** @internal For an upload. */
  importFile(file: InputFile, options: FileImportOptions): Promise<FileImportResult>;
  /** @internal For the command, which checks all its files before it opens the store. */
  importFile(chats: readonly Chat[], options: ChatImportOptions): Promise<ChatImportResult>;
  importFile(file: InputFile | readonly Chat[], options: ChatImportOptions = {}): Promise<ChatImportResult> {
    return Array.isArray(file)
      ? importChats(this.#place, file, options)
      : importFile(this.#place, file as InputFile, options);
  }

  /** Stores the dependency graph of a parsed npm lock file as edges between premises. Importing twice stores once. */
  importLockfile(lock: unknown, options: LockfileOptions = {}): Promise<LockfileResult> {
    return importLockfile(this.#place, lock, options);
  }

  /** Applies parsed OSV advisories: one, an array or `{ vulns }`. A newer copy of an advisory amends the older. */
  importAdvisories(advisories: unknown): Promise<AdvisoriesResult> {
    return importAdvisories(this.#place, advisories);
  }

  /** Appends one verdict. */
  verdict(verdict: Omit<VerdictInput, "type">, options?: AppendOptions): Promise<Receipt> {
    return this.#appendOne({ ...verdict, type: "verdict" }, options);
  }

  /** Withdraws an event, a premise or a range of versions, and all that rests on it. */
  invalidate(
    target: Target,
    reason: Reason,
    fields: Omit<InvalidationInput, "type" | "target" | "reason"> = {},
  ): Promise<Receipt> {
    return this.#appendOne({ ...fields, type: "invalidation", target, reason });
  }

  /** Lifts one invalidation, by its id. */
  reinstate(invalidation: string, fields: { id?: string; actor?: string; note?: string } = {}): Promise<Receipt> {
    return this.#appendOne({ ...fields, type: "reinstatement", invalidation });
  }

  /**
   * Puts a record right. No Writer undoes that, though a later statement may replace it.
   *
   * @example
   * await team.correctRecord("rec-12-1", { owner: "Bo", due: "2026-03-06" });
   */
  correctRecord(id: string, correction: Correction): Promise<Receipt> {
    return correctRecord(this.#place, id, correction);
  }

  /** Withdraws a wrong record, which brings back what it replaced. No Writer draws it from the same words again. */
  removeRecord(id: string, remark: Remark = {}): Promise<Receipt> {
    return removeRecord(this.#place, id, remark);
  }

  /** Says that the later of two records does replace the earlier. */
  confirmLink(a: string, b: string, remark: Remark = {}): Promise<Receipt> {
    return this.#appendOne({ ...remark, type: "link", between: [a, b], relation: "replaces" });
  }

  /** Says that two records are unrelated, which brings back the record and the verdicts that their link took down. */
  rejectLink(a: string, b: string, remark: Remark = {}): Promise<Receipt> {
    return this.#appendOne({ ...remark, type: "link", between: [a, b], relation: "unrelated" });
  }

  /**
   * Says that a verdict holds in spite of the later statements that have overtaken its supports, and checks it again.
   *
   * @example
   * const { asOf } = await team.check("v1");
   * await team.confirmVerdict("v1", { asOf });
   */
  confirmVerdict(id: string, options: ConfirmOptions = {}): Promise<CheckResult> {
    return confirmVerdict(this.#place, id, options);
  }

  /** The last `seq`; 0 when empty. */
  async head(): Promise<number> {
    return (await latestRows(this.#place)).rows.row.head;
  }

  /** Resolves when the Writer and the embedder have caught up with all that was appended before the call. */
  settled(): Promise<void> {
    return settled(this.#place);
  }

  /** How far behind the background work is, and where it has failed. */
  status(): Promise<SpaceStatus> {
    return spaceStatus(this.#place);
  }

  /** Has the Writer read again every window on which it failed. `failed` counts those that still have. */
  retryFailed(): Promise<{ retried: number; failed: number }> {
    return retryFailed(this.#place);
  }

  /** Draws the records again with this book's Writer. Earlier Writers' records give way, and stay in history. */
  derive(options: DeriveOptions = {}): Promise<DeriveResult> {
    return derive(this.#place, options);
  }

  /**
   * The messages, records and verdicts that bear on a question, and a `context` to put in a prompt.
   *
   * @example
   * const { context } = await team.recall("What can't Bo eat?", { budget: 500 });
   */
  recall(question: string, options: RecallOptions = {}): Promise<RecallResult> {
    return recallIn(this.#place, question, options);
  }

  /**
   * What to know about a person, a thing or the group at the start of a turn, with no question asked.
   *
   * @example
   * const { context } = await team.brief({ about: "Ana", viewer: "Ana" });
   */
  brief(options: BriefOptions = {}): Promise<BriefResult> {
    return briefIn(this.#place, options);
  }

  /**
   * Has the chat model answer from what `recall` finds. Its citations are checked; with none that passes, it abstains.
   *
   * @example
   * const { answer, citations } = await team.answer("What can't Bo eat?");
   */
  answer(question: string, options: AnswerOptions = {}): Promise<AnswerResult> {
    return answer(this.#place, question, options);
  }

  /** One event, with its status if it has one. Throws `not_found`. */
  get(id: string, options: ReadOptions = {}): Promise<StoredEvent & { status?: Status; stale?: true }> {
    return getEvent(this.#place, id, options);
  }

  /** The log, oldest first. It ends at the head. */
  events(options: EventsOptions = {}): AsyncIterable<StoredEvent> {
    return readEvents(this.#place, options);
  }

  /**
   * A view's change feed: a snapshot and its end, unless `after` says where to go on, then every change as it happens.
   *
   * @example
   * for await (const { op, id, row } of team.changes({ view: "state" })) console.log(op, id, row?.text);
   */
  changes<V extends ViewName>(options: ChangesOptions<V>): AsyncIterableIterator<Change<V>> {
    return changesOf(options, (query, signal) => spaceFeed(this.#place, query, signal));
  }

  /** A page of the transcript, oldest first: the latest messages, unless `before` or `after` says otherwise. */
  async messages(options: MessagesOptions = {}): Promise<MessageRow[]> {
    const read = await look(this.#place, messagesOptionsSchema, options);
    return listMessages(read.lens, read.options);
  }

  /**
   * The current records about people and the group.
   *
   * @example
   * await team.state({ owner: "Bo", history: true });
   */
  async state(options: StateOptions = {}): Promise<RecordRow[]> {
    const read = await look(this.#place, stateOptionsSchema, options);
    return listRecords(read.lens, read.options);
  }

  /** Everyone who has spoken or is the owner of a record. */
  async participants(options: ReadOptions = {}): Promise<Participant[]> {
    return rosterOf((await look(this.#place, readOptionsSchema, options)).lens).copyOfParticipants();
  }

  /** Verdicts, each with its status. */
  async verdicts(options: VerdictsOptions = {}): Promise<VerdictRow[]> {
    const read = await look(this.#place, verdictsOptionsSchema, options);
    return listVerdicts(read.lens, read.options);
  }

  /**
   * Whether a verdict, record or message stands, and if not, the path to the event that broke it.
   *
   * @example
   * if ((await team.check("v1")).status === "valid") publish();
   */
  check(id: string, options: CheckOptions = {}): Promise<CheckResult> {
    return check(this.#place, id, options);
  }

  /** `check`, with the text and status of each node on the way. */
  why(id: string, options: WhyOptions = {}): Promise<Explanation> {
    return why(this.#place, id, options);
  }

  /** What would fall if `target` were invalidated now. Appends nothing. */
  impact(target: Target, options: Pick<ReadOptions, "viewer" | "audience" | "allowStale"> = {}): Promise<Impact> {
    return impact(this.#place, target, options);
  }

  /** What failed behind the verdicts in `ids`, or behind all withdrawn ones, upstream first. */
  recheck(options: VerdictSelection = {}): Promise<Recheck[]> {
    return recheck(this.#place, options);
  }

  /** When verdicts were valid although their support had already failed, and who relied on them. */
  exposure(options: VerdictSelection = {}): Promise<Exposure[]> {
    return exposure(this.#place, options);
  }

  /**
   * Measures compressors on the space's own history, and logs a certificate or a refusal.
   *
   * @example
   * if ((await team.certify()).decision === "deploy") await team.consolidate();
   */
  async certify(options: CertifyOptions = {}): Promise<CertificateRow> {
    return (await import("./compression/certify.js")).certify(this.#place, options);
  }

  /** Adopts another space's certificate, marked as borrowed. It is watched for drift on this space's summaries. */
  async borrowCertificate(options: BorrowOptions): Promise<CertificateRow> {
    return (await import("./compression/adopt.js")).borrow(this.#place, options);
  }

  /** Allows a compressor in spite of a refusal. All that it writes is marked as uncertified. */
  async overrideRefusal(options: OverrideOptions): Promise<CertificateRow> {
    return (await import("./compression/adopt.js")).override(this.#place, options);
  }

  /** Summarises what has no summary yet. Throws `conflict` unless a certificate stands. */
  async consolidate(options: ConsolidateOptions = {}): Promise<Consolidation> {
    return (await import("./compression/consolidate.js")).consolidate(this.#place, options);
  }

  /** The latest history that fits a budget of tokens: summaries where they stand, and originals elsewhere. */
  context(options: ContextOptions = {}): Promise<ContextResult> {
    return contextIn(this.#place, options);
  }

  /** Certificates, refusals and overrides, each with its status. */
  async certificates(options: CompressionListOptions = {}): Promise<CertificateRow[]> {
    const read = await look(this.#place, compressionListSchema, options);
    return listCertificates(read.lens, read.options);
  }

  /** Summaries, also those that were not kept. The ones that stand, unless `status` asks for others. */
  async summaries(options: CompressionListOptions = {}): Promise<SummaryRow[]> {
    const read = await look(this.#place, compressionListSchema, options);
    return listSummaries(read.lens, read.options);
  }

  /** A hex digest of the views, equal on every node and after a rebuild. */
  async digest(options: ReadOptions = {}): Promise<string> {
    return digestOf((await look(this.#place, readOptionsSchema, options)).lens);
  }

  /** What was said, learned, changed, withdrawn and certified between two positions or times. */
  diff(options: DiffOptions): Promise<Diff> {
    return diff(this.#place, options);
  }

  /** The positions at which something was updated, withdrawn, certified or erased: where to look with `asOf`. */
  marks(options: MarksOptions = {}): Promise<Mark[]> {
    return marks(this.#place, options);
  }

  /** The whole life of an event: what is behind it, who was given it, what was built on it, and its fall. */
  life(id: string, options: Pick<ReadOptions, "asOf" | "viewer" | "audience"> = {}): Promise<Life> {
    return life(this.#place, id, options);
  }

  /** The logged reads, each with what it served and what of that has fallen since. */
  receipts(options: ReceiptsOptions = {}): Promise<ReadReceipt[]> {
    return receipts(this.#place, options);
  }

  /** Whether every recall, brief, check and context leaves a receipt. */
  policy(): Promise<Policy> {
    return policy(this.#place);
  }

  /** Sets that, for every node. The change is itself an event of the log. */
  setPolicy(wanted: Policy): Promise<Policy> {
    return setPolicy(this.#place, wanted);
  }

  /** A signed head of the Merkle tree. Keep it where the store's operator cannot change it. */
  checkpoint(options: CheckpointOptions = {}): Promise<Checkpoint> {
    return checkpoint(this.#place, options);
  }

  /** Proves that an event is in the log, or that the log has only grown since a seq. `verifyProof` checks it. */
  prove(options: ProveOptions): Promise<Proof> {
    return prove(this.#place, options);
  }

  /** Replays the log, and checks every body, every row of the views and a checkpoint against it. */
  verify(options: VerifyOptions = {}): Promise<Verification> {
    return verifySpace(this.#place, options);
  }

  /** The bytes of a bundle, which `verifyBundle` checks and `Book.restore` takes. It holds the space's secret. */
  export(): AsyncIterable<Uint8Array> {
    return exportSpace(this.#place);
  }

  /** What `erase` would remove and withdraw, and what it would leave for you to decide on. Changes nothing. */
  planErasure(request: ErasureRequest): Promise<ErasurePlan> {
    return planErasure(this.#place, request);
  }

  /**
   * Removes events, a person or everything from every position of history, for good. Proofs still verify.
   *
   * @example
   * const { mentions } = await team.erase({ speaker: "Ana", note: "ticket 4411" });
   */
  erase(request: ErasureRequest): Promise<ErasureResult> {
    return erase(this.#place, request);
  }

  async #appendOne(event: EventInput, options?: AppendOptions): Promise<Receipt> {
    return (await this.append([event], options))[0] as Receipt;
  }
}
