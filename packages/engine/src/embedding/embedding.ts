import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { inTime, MinutebookError, messageOf, oneLine, quote, type SpaceStatus } from "@minutebook/core";
import {
  checkModelSource,
  type Embedder,
  embedChecked,
  isEmbedder,
  loadOnnxEmbedder,
  type OnnxEmbedder,
} from "@minutebook/models";
import type { Meaning } from "@minutebook/recall";
import { type Lens, type SpaceRows, Vectors } from "@minutebook/views";
import { Scheduler } from "../background/scheduler.js";
import type { OpenOptions } from "../options.js";
import type { Replica } from "../replica.js";
import { EmbedderJob, embeddedThrough } from "./job.js";

/** How long a recall waits for the model to load, and for its question's vector, before it goes on by words. */
const TIMEOUT_MS = 15_000;
/** After waiting in vain, recalls do not wait again for this long. */
const REST_MS = 30_000;
/** A recall waits for so small a lag to close, so that it reads its own writes by meaning too. */
const SMALL_LAG = { events: 256, waitMs: 3000 };
/** Work left from an earlier opening is taken up once a book has stayed open this long. */
const RESUME_MS = 500;
const SETTLE_ATTEMPTS = 4;
/** A process that lives long tries again for a model that could not be had. */
const RETRY_MS = 300_000;

export interface EmbeddingSettings {
  folder: string;
  notify(notice: string): void;
  onError(space: string, error: unknown): void;
  onProgress: OpenOptions["onProgress"];
}

interface Running {
  embedder: Embedder;
  scheduler: Scheduler;
}

/** Refuses a mistyped embedder before anything is created. */
export function checkEmbedder({ embedder }: OpenOptions): void {
  if (typeof embedder === "string") {
    if (embedder !== "none") checkModelSource(embedder);
  } else if (embedder !== undefined && !isEmbedder(embedder)) {
    const fault = "must be a name, a folder, or an object with a model name and an embed function";
    throw new MinutebookError("invalid", `Options of open: "embedder" ${fault}.`, { field: "embedder" });
  }
}

/** Search by meaning. Whatever goes wrong in it is said once and shown in `status`, and recall goes on by words. */
export class Embedding {
  readonly #replica: Replica;
  readonly #settings: EmbeddingSettings;
  readonly #choice: string | Embedder;
  readonly #name: string;
  readonly #stopping = new AbortController();
  #loading: Promise<OnnxEmbedder | undefined> | undefined;
  #failedAt = Infinity;
  #vectors: Vectors | undefined;
  #running: Running | undefined;
  #error: string | undefined;
  #told = false;
  #restUntil = 0;

  constructor(replica: Replica, choice: string | Embedder, settings: EmbeddingSettings) {
    setMaxListeners(0, this.#stopping.signal);
    this.#replica = replica;
    this.#settings = settings;
    this.#choice = choice;
    this.#name = typeof choice === "string" ? choice : choice.model;
    replica.onAdvance(() => void (this.#running ?? this.start()));
    setTimeout(() => this.#resume(), RESUME_MS).unref();
  }

  /** Loads the model and begins to follow the log. The first append, recall or `settle` does so by itself. */
  async start(): Promise<Running | undefined> {
    const embedder = this.#running ? undefined : await this.#embedder();
    if (!embedder || this.#running || this.#stopping.signal.aborted) return this.#running;
    try {
      const vectors = this.#open();
      vectors.noteModel(this.#name, embedder.model);
      const job = new EmbedderJob(this.#replica, vectors, embedder, this.#settings.notify);
      const onError = (space: string, error: unknown): void => {
        this.#error = this.#describe(error);
        this.#settings.onError(space, error);
      };
      this.#running = { embedder, scheduler: new Scheduler(this.#replica, job, { concurrency: 2, onError }) };
      this.#error = undefined;
    } catch (error) {
      this.#fail(this.#describe(error));
    }
    return this.#running;
  }

  /** Resolves when the embedder has passed `seq`, or keeps failing. */
  async settle(space: string, seq: number): Promise<void> {
    const running = seq > 0 ? await this.start() : undefined;
    for (let attempt = 1, reached = 0; running; attempt++) {
      try {
        return await running.scheduler.settle(space, seq);
      } catch (error) {
        if (this.#stopping.signal.aborted) throw error;
        const now = this.#through(this.#replica.views.space(space), running.embedder.model);
        if (now > reached) [attempt, reached] = [1, now];
        if (attempt === SETTLE_ATTEMPTS) return this.#fail(this.#describe(error));
        await sleep(50 * 2 ** attempt);
      }
    }
  }

  status(space: SpaceRows): SpaceStatus["embedder"] {
    const lag = space.row.head - this.#through(space, this.#running?.embedder.model);
    return { name: this.#name, lag, ...(lag > 0 && this.#error !== undefined && { error: this.#error }) };
  }

  /** How near a question is to each event of a space, up to a position. */
  async compare({ space, position }: Lens, question: string): Promise<Meaning> {
    if (position === 0) return { state: "current" };
    if (performance.now() < this.#restUntil) return { state: "unavailable" };
    try {
      const meaning = await inTime(this.#compare(space, position, question), TIMEOUT_MS, this.#stopping.signal);
      if (meaning) return meaning;
      this.#restUntil = performance.now() + REST_MS;
      if (!this.#stopping.signal.aborted) this.#fail(this.#describe(`it was not ready in ${TIMEOUT_MS / 1000} s`));
    } catch (error) {
      if (!this.#stopping.signal.aborted) this.#fail(this.#describe(error));
    }
    return { state: "unavailable" };
  }

  async close(): Promise<void> {
    this.#stopping.abort();
    this.#running?.scheduler.stop();
    // An embedder that the user passed is theirs to close.
    await (await this.#loading)?.close();
    await this.#vectors?.close();
  }

  /** Loaded when it is first needed, so that a read which needs none starts no process and no download. */
  async #embedder(): Promise<Embedder | undefined> {
    if (typeof this.#choice !== "string") return this.#choice;
    if (this.#loading && performance.now() - this.#failedAt < RETRY_MS) return this.#loading;
    const { signal } = this.#stopping;
    this.#failedAt = Infinity;
    this.#loading = loadOnnxEmbedder(this.#choice, {
      signal,
      onProgress: ({ model, file, receivedBytes: done, totalBytes: total }) =>
        total && this.#settings.onProgress?.({ task: `Downloading ${model}/${file}`, done, total }),
    }).catch((error: unknown) => {
      this.#failedAt = performance.now();
      if (!signal.aborted) this.#fail(messageOf(error));
      return undefined;
    });
    return this.#loading;
  }

  #resume(): void {
    if (this.#running || this.#stopping.signal.aborted) return;
    const { views } = this.#replica;
    try {
      if ([...views.spaceNames()].some((name) => this.status(views.space(name)).lag > 0)) void this.start();
    } catch (error) {
      this.#settings.onError("", error);
    }
  }

  async #compare(space: string, position: number, question: string): Promise<Meaning> {
    const running = await this.start();
    if (!running) return { state: "unavailable" };
    const { model } = running.embedder;
    const [query] = (await embedChecked(running.embedder, [question], "query")) as [Float32Array];
    const reached = (): number => Math.min(position, this.#through(this.#replica.views.space(space), model));
    let through = reached();
    if (through < position && position - through <= SMALL_LAG.events) {
      // A failure here is the background's to report. The result says that it was behind.
      await inTime(
        running.scheduler.settle(space, position).catch(() => undefined),
        SMALL_LAG.waitMs,
        this.#stopping.signal,
      );
      through = reached();
    }
    const among = (field: "message" | "record" | "verdict") =>
      this.#open().similarities({ model, space }, field, query, through);
    return {
      state: through < position ? "behind" : "current",
      among: { message: among("message"), record: among("record"), verdict: among("verdict") },
    };
  }

  #through(space: SpaceRows, known: string | undefined): number {
    try {
      const model = known ?? this.#open().modelOf(this.#name);
      return model === undefined ? 0 : embeddedThrough(space, this.#open().progress({ model, space: space.name }));
    } catch (error) {
      this.#error = this.#describe(error);
      return 0;
    }
  }

  #open(): Vectors {
    this.#stopping.signal.throwIfAborted();
    this.#vectors ??= new Vectors(this.#settings.folder, this.#replica.log.identity);
    return this.#vectors;
  }

  #describe(error: unknown): string {
    return `The embedder ${quote(this.#name)} failed: ${oneLine(messageOf(error)).slice(0, 300).replace(/\.$/, "")}.`;
  }

  #fail(reason: string): void {
    this.#error = reason;
    if (!this.#told) this.#settings.notify(`${reason} Recall goes on by words alone.`);
    this.#told = true;
  }
}
