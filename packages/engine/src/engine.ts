import { setMaxListeners } from "node:events";
import { join, resolve } from "node:path";
import { MinutebookError, messageOf } from "@minutebook/core";
import { ChatClient, DEFAULT_MODEL } from "@minutebook/models";
import { LocalWriter, type Writer } from "@minutebook/writer";
import { append } from "./append/append.js";
import { Committer } from "./append/committer.js";
import { Eraser } from "./audit/eraser.js";
import { Expiry } from "./background/expiry.js";
import { Scheduler } from "./background/scheduler.js";
import { latestRows } from "./cluster/stale.js";
import { ConsolidationJob } from "./compression/job.js";
import { checkEmbedder, Embedding } from "./embedding/embedding.js";
import { Growth } from "./feed/growth.js";
import { openReplica } from "./folder.js";
import type { BookServices, Caller, FullHandle, Parts } from "./handle.js";
import type { OpenOptions } from "./options.js";
import { loadProjections } from "./projections/load.js";
import { Projections } from "./projections/projections.js";
import { read, readStatus } from "./read.js";
import type { Replica } from "./replica.js";
import { SystemSpace } from "./system-space.js";
import { refuseIfHeld, settingsOf } from "./tenants/settings.js";
import { Storage } from "./tenants/storage.js";
import { Tasks } from "./threads/tasks.js";
import { timeoutOf, writerOf } from "./writing/choice.js";
import { WriterJob } from "./writing/job.js";
import { announceWriter } from "./writing/presence.js";

/** The parts behind a book, wired together. */
export class Engine implements BookServices<keyof Parts> {
  readonly data: string;
  readonly options: OpenOptions;
  readonly replica: Replica;
  readonly committer: Committer;
  readonly expiry: Expiry;
  readonly growth: Growth;
  readonly eraser: Eraser;
  readonly settings: Parts["settings"];
  readonly storage: Storage;
  readonly writing: Parts["writing"];
  readonly embedding: Embedding | undefined;
  readonly chat: ChatClient | undefined;
  readonly consolidating: Scheduler | undefined;
  readonly projections: Projections;
  readonly projecting: Scheduler | undefined;
  readonly tasks: Tasks;
  readonly #localWriter: LocalWriter | undefined;
  readonly #withdrawWriter: (() => void) | undefined;
  readonly #stopping = new AbortController();
  readonly #states = new Map<unknown, unknown>();
  #closing: Promise<void> | undefined;

  /** An engine for tasks is the second on its store in this process. It only does what it is asked. */
  static async open(
    options: OpenOptions,
    purpose?: "for tasks",
    onLog?: (log: Replica["log"]) => void,
  ): Promise<Engine> {
    checkEmbedder(options);
    const chat = options.chat === undefined ? undefined : new ChatClient(options.chat);
    const writer = writerOf(options, chat);
    const definitions = await loadProjections(options.projections);
    const data = resolve(options.data ?? ".minutebook");
    const replica = await openReplica(data, options);
    try {
      onLog?.(replica.log);
      if (purpose) replica.indexer.stayInPlace();
      await replica.start((done, total) => options.onProgress?.({ task: "Folding the log", done, total }));
      const [tasks, projections] = [
        new Tasks(replica, data, options, !!purpose),
        new Projections(replica, data, definitions),
      ];
      const engine = new Engine(data, options, { replica, tasks, projections, chat }, writer);
      if (purpose) {
        engine.expiry.stop();
        return engine;
      }
      replica.follow((error) => report(options, "views", error));
      await engine.eraser.resume();
      return engine;
    } catch (error) {
      await replica.close();
      throw error;
    }
  }

  private constructor(
    data: string,
    options: OpenOptions,
    parts: Pick<Parts, "replica" | "tasks" | "projections" | "chat">,
    writer?: Writer,
  ) {
    const { replica, tasks, projections, chat } = parts;
    const reporter = (worker: string) => (space: string, error: unknown) => report(options, worker, error, space);
    this.data = data;
    this.options = options;
    this.replica = replica;
    this.tasks = tasks;
    this.chat = chat;
    this.#localWriter = writer instanceof LocalWriter ? writer : undefined;
    setMaxListeners(0, this.stopping);
    this.committer = new Committer(replica, (...commit) => this.storage.admit(...commit));
    this.settings = new SystemSpace(this, "settings", settingsOf);
    this.storage = new Storage(replica.views, this.settings);
    this.growth = new Growth(replica, this.stopping);
    this.expiry = new Expiry(replica, this.committer, (error) => report(options, "expiry", error));
    this.projections = projections;
    if (options.rebuild) projections.clear();
    if (projections.definitions.length > 0)
      this.projecting = new Scheduler(replica, projections, { concurrency: 1, onError: reporter("projections") });
    this.eraser = new Eraser(this, {
      admit: (spaces) => refuseIfHeld(this.settings, spaces),
      delegate: () => (tasks.isStoreLarge ? tasks.run("finishErasures") : undefined),
      clearProjections: (spaces) => this.projections.erase(spaces),
      onError: (error) => this.notify(`An erasure is unfinished, and will be tried again. ${messageOf(error)}`),
    });
    if (options.embedder !== "none") {
      this.embedding = new Embedding(replica, options.embedder ?? DEFAULT_MODEL, {
        folder: join(data, "vectors"),
        notify: replica.notify,
        onError: reporter("embedder"),
        onProgress: options.onProgress,
      });
    }
    if (options.consolidate !== false) {
      const job = new ConsolidationJob((space) => this.handle(space));
      this.consolidating = new Scheduler(replica, job, { concurrency: 2, onError: reporter("consolidation") });
    }
    if (writer) {
      this.#withdrawWriter = announceWriter(data);
      const job = new WriterJob(replica, this.committer, writer, {
        pauseMs: options.writerPauseMs ?? 2000,
        timeoutMs: timeoutOf(options),
        notify: replica.notify,
      });
      const scheduler = new Scheduler(replica, job, { concurrency: 4, onError: reporter("writer") });
      this.writing = { name: writer.name, job, scheduler };
    }
  }

  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  notify(notice: string): void {
    this.replica.notify(notice);
  }

  perBook<T>(make: (services: never) => T): T {
    if (!this.#states.has(make)) this.#states.set(make, make(this as never));
    return this.#states.get(make) as T;
  }

  handle(space: string, caller: Caller = {}): FullHandle {
    const handle: FullHandle & Record<keyof Caller, unknown> = {
      // Field by field: every request makes a handle, and a spread before so many fields is slow.
      key: caller.key,
      role: caller.role,
      participant: caller.participant,
      audience: caller.audience,
      onStale: caller.onStale,
      space,
      services: this,
      read: (schema, input, whenStale) => read(handle, schema, input, whenStale),
      readStatus: (schema, input, id) => readStatus(handle, schema, input, id),
      readLatest: () => latestRows(handle),
      fresh: () => this.replica.fresh(space),
      current: () => this.replica.views.space(space),
      append: (events, options = {}) => append(handle, events, options),
      commit: (submission) => this.committer.commit(space, Object.assign({}, submission, { key: caller.key })),
      flushExpiries: () => this.expiry.flush(space),
      forSpace: (other) => this.handle(other, caller),
    };
    return handle;
  }

  async rebuild(): Promise<void> {
    if (this.tasks.isStoreLarge) {
      await this.tasks.run("rebuild");
      return this.replica.announce();
    }
    this.projections.clear();
    await this.replica.rebuild((done, total) => this.options.onProgress?.({ task: "Folding the log", done, total }));
    await this.eraser.attend();
  }

  /** Finishes the appends under way. Background work stops where it is, and goes on at the next opening. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      this.#stopping.abort(new MinutebookError("unavailable", "The book is closed. Open it again."));
      this.expiry.stop();
      this.consolidating?.stop();
      this.projecting?.stop();
      this.eraser.stop();
      this.writing?.scheduler.stop();
      this.#withdrawWriter?.();
      await Promise.all([
        this.embedding?.close(),
        this.#localWriter?.close(),
        this.committer.drain(),
        this.tasks.close(),
      ]);
      await this.projections.close();
      await this.replica.close();
    })();
    return this.#closing;
  }
}

export function report({ logger }: OpenOptions, worker: string, error: unknown, space?: string): void {
  logger?.warn({ worker, space, error: messageOf(error) }, "background work failed and will be retried");
}
