import type * as core from "@minutebook/core";
import { exportSpace } from "./bundles.js";
import { toJson } from "./encoding.js";
import { followFeed } from "./feed.js";
import type { Request, Transport } from "./transport.js";
import { append, importMessages } from "./writes.js";

const EVENTS_PAGE = 500;

type ImportedMessage = Omit<core.MessageInput, "type"> & { type?: "message" };

/** A space on a server. Each method is that of the library's `Space`, with the same results and errors. */
export class RemoteSpace {
  readonly name: string;
  readonly #transport: Transport;

  /** @internal */
  constructor(transport: Transport, name: string) {
    this.name = name;
    this.#transport = transport;
  }

  append(events: readonly core.EventInput[], options: core.AppendOptions = {}): Promise<core.Receipt[]> {
    return append(this.#transport, this.#path("events"), events, options);
  }

  say(speaker: string, text: string, fields: Omit<ImportedMessage, "speaker" | "text"> = {}): Promise<core.Receipt> {
    return this.#appendOne({ ...fields, type: "message", speaker, text });
  }

  /** `onProgress` is called once, at the end. */
  async import(
    messages: Iterable<ImportedMessage> | AsyncIterable<ImportedMessage>,
    { onProgress, ...audience }: core.ImportAudience & { onProgress?(progress: core.ImportResult): void } = {},
  ): Promise<core.ImportResult> {
    const result = await importMessages(this.#transport, this.#path("import"), messages, audience);
    onProgress?.({ ...result });
    return result;
  }

  /** Has the server read a chat export, or a zip of one, as `minutebook import` does. */
  importFile(file: Blob, options: core.FileImportOptions = {}): Promise<core.FileImportResult> {
    const upload = { body: file, type: "application/octet-stream", query: options, patient: true } as const;
    return this.#transport.json({ method: "POST", path: this.#path("import-file"), ...upload, writes: "idempotent" });
  }

  importLockfile(
    lock: unknown,
    options: { name?: string; omit?: readonly ("dev" | "optional" | "peer")[] } = {},
  ): Promise<core.LockfileResult> {
    return this.#post("lockfile", { ...options, lock }, { writes: "idempotent" });
  }

  importAdvisories(advisories: unknown): Promise<core.AdvisoriesResult> {
    return this.#post("advisories", { advisories }, { writes: "idempotent" });
  }

  verdict(verdict: Omit<core.VerdictInput, "type">, options?: core.AppendOptions): Promise<core.Receipt> {
    return this.#appendOne({ ...verdict, type: "verdict" }, options);
  }

  invalidate(
    target: core.Target,
    reason: core.Reason,
    fields: Omit<core.InvalidationInput, "type" | "target" | "reason"> = {},
  ): Promise<core.Receipt> {
    return this.#appendOne({ ...fields, type: "invalidation", target, reason });
  }

  reinstate(invalidation: string, fields: { id?: string; actor?: string; note?: string } = {}): Promise<core.Receipt> {
    return this.#appendOne({ ...fields, type: "reinstatement", invalidation });
  }

  async head(): Promise<number> {
    return (await this.#get<{ head: number }>("head")).head;
  }

  async settled(): Promise<void> {
    while (!(await this.#get<{ settled: boolean }>("settled")).settled);
  }

  status(): Promise<core.SpaceStatus> {
    return this.#get("status");
  }

  retryFailed(): Promise<{ retried: number; failed: number }> {
    return this.#post("retry", {}, { writes: "idempotent", patient: true });
  }

  recall(question: string, options: core.RecallOptions = {}): Promise<core.RecallResult> {
    return this.#post(
      "recall",
      { ...options, question },
      options.assist?.length ? { patient: true, costly: true } : {},
    );
  }

  brief(options: core.BriefOptions = {}): Promise<core.BriefResult> {
    return this.#get("brief", options);
  }

  answer(question: string, { signal, ...options }: core.AnswerOptions = {}): Promise<core.AnswerResult> {
    return this.#post("answer", { ...options, question }, { patient: true, costly: true, signal });
  }

  correctRecord(id: string, correction: core.Correction): Promise<core.Receipt> {
    return this.#post("correct-record", { ...correction, record: id }, { writes: "once" });
  }

  removeRecord(id: string, remark: core.Remark = {}): Promise<core.Receipt> {
    return this.#post("remove-record", { ...remark, record: id }, { writes: "once" });
  }

  confirmLink(a: string, b: string, remark: core.Remark = {}): Promise<core.Receipt> {
    return this.#appendOne({ ...remark, type: "link", between: [a, b], relation: "replaces" });
  }

  rejectLink(a: string, b: string, remark: core.Remark = {}): Promise<core.Receipt> {
    return this.#appendOne({ ...remark, type: "link", between: [a, b], relation: "unrelated" });
  }

  confirmVerdict(id: string, options: core.ConfirmOptions = {}): Promise<core.CheckResult> {
    return this.#post("confirm-verdict", { ...options, verdict: id }, { writes: "once" });
  }

  derive(options: core.DeriveOptions = {}): Promise<core.DeriveResult> {
    return this.#post("derive", options, { writes: "once", patient: true });
  }

  get(id: string, options: core.ReadOptions = {}): Promise<core.StoredEvent & { status?: core.Status }> {
    return this.#get("events", options, { id });
  }

  async *events(options: core.EventsOptions = {}): AsyncIterable<core.StoredEvent> {
    const asOf = options.asOf ?? Math.max(await this.head(), options.minSeq ?? 0);
    let { after, limit = Infinity } = options;
    for (let isFull = true; isFull; ) {
      const page = await this.#get<core.StoredEvent[]>("events", {
        ...options,
        asOf,
        after,
        limit: Math.min(limit, EVENTS_PAGE),
      });
      after = page.at(-1)?.seq;
      limit -= page.length;
      isFull = page.length === EVENTS_PAGE && limit > 0;
      yield* page;
    }
  }

  changes<V extends core.ViewName>(options: core.ChangesOptions<V>): AsyncIterableIterator<core.Change<V>> {
    return followFeed(this.#transport, this.#path("changes"), options);
  }

  messages(options: core.MessagesOptions = {}): Promise<core.MessageRow[]> {
    return this.#get("messages", options);
  }

  state(options: core.StateOptions = {}): Promise<core.RecordRow[]> {
    return this.#get("state", options);
  }

  participants(options: core.ReadOptions = {}): Promise<core.Participant[]> {
    return this.#get("participants", options);
  }

  verdicts(options: core.VerdictsOptions = {}): Promise<core.VerdictRow[]> {
    return this.#get("verdicts", options);
  }

  check(id: string, options: core.CheckOptions = {}): Promise<core.CheckResult> {
    return this.#get("check", options, { id });
  }

  why(id: string, options: core.WhyOptions = {}): Promise<core.Explanation> {
    return this.#get("why", options, { id });
  }

  impact(
    target: core.Target,
    options: Pick<core.ReadOptions, "viewer" | "audience" | "allowStale"> = {},
  ): Promise<core.Impact> {
    return this.#post("impact", { ...options, target });
  }

  recheck(options: core.VerdictSelection = {}): Promise<core.Recheck[]> {
    return this.#post("recheck", options);
  }

  exposure(options: core.VerdictSelection = {}): Promise<core.Exposure[]> {
    return this.#post("exposure", options);
  }

  certify(options: core.CertifyOptions = {}): Promise<core.CertificateRow> {
    return this.#post("certify", options, { writes: "once", patient: true });
  }

  borrowCertificate(options: core.BorrowOptions): Promise<core.CertificateRow> {
    return this.#post("borrow", options, { writes: "once" });
  }

  overrideRefusal(options: core.OverrideOptions): Promise<core.CertificateRow> {
    return this.#post("override", options, { writes: "once" });
  }

  consolidate(options: core.ConsolidateOptions = {}): Promise<core.Consolidation> {
    return this.#post("consolidate", options, { writes: "idempotent", patient: true });
  }

  context(options: core.ContextOptions = {}): Promise<core.ContextResult> {
    return this.#get("context", options);
  }

  certificates(options: core.CompressionListOptions = {}): Promise<core.CertificateRow[]> {
    return this.#get("certificates", options);
  }

  summaries(options: core.CompressionListOptions = {}): Promise<core.SummaryRow[]> {
    return this.#get("summaries", options);
  }

  async digest(options: core.ReadOptions = {}): Promise<string> {
    return (await this.#get<{ digest: string }>("digest", options)).digest;
  }

  diff(options: core.DiffOptions): Promise<core.Diff> {
    return this.#get("diff", options);
  }

  marks(options: core.MarksOptions = {}): Promise<core.Mark[]> {
    return this.#get("marks", options);
  }

  life(id: string, options: Pick<core.ReadOptions, "asOf" | "viewer" | "audience"> = {}): Promise<core.Life> {
    return this.#get("life", options, { id });
  }

  receipts(options: core.ReceiptsOptions = {}): Promise<core.ReadReceipt[]> {
    return this.#get("receipts", options);
  }

  policy(): Promise<core.Policy> {
    return this.#get("policy");
  }

  setPolicy(policy: core.Policy): Promise<core.Policy> {
    return this.#post("policy", policy, { writes: "idempotent" });
  }

  checkpoint(options: core.CheckpointOptions = {}): Promise<core.Checkpoint> {
    return this.#get("checkpoint", options);
  }

  prove(options: core.ProveOptions): Promise<core.Proof> {
    return this.#get("proof", options);
  }

  verify(options: core.VerifyOptions = {}): Promise<core.Verification> {
    return this.#post("verify", options, { patient: true });
  }

  export(): AsyncIterable<Uint8Array> {
    return exportSpace(this.#transport, this.#path("export"));
  }

  planErasure(request: core.ErasureRequest): Promise<core.ErasurePlan> {
    return this.#post("erasure-plan", request, { patient: true });
  }

  /** Never repeated unasked: a second attempt would also take what has been said since the first. */
  erase(request: core.ErasureRequest): Promise<core.ErasureResult> {
    return this.#post("erase", request, { writes: "once", patient: true });
  }

  #path(route: string, ...ids: { id: string }[]): Request["path"] {
    return ["spaces", { space: this.name }, route, ...ids];
  }

  #get<T>(route: string, query: object = {}, ...ids: { id: string }[]): Promise<T> {
    return this.#transport.json({ method: "GET", path: this.#path(route, ...ids), query });
  }

  async #post<T>(route: string, body: object, how: Omit<Request, "method" | "path"> = {}): Promise<T> {
    return this.#transport.json({ method: "POST", path: this.#path(route), body: toJson(body), ...how });
  }

  async #appendOne(event: core.EventInput, options?: core.AppendOptions): Promise<core.Receipt> {
    return (await this.append([event], options))[0] as core.Receipt;
  }
}
