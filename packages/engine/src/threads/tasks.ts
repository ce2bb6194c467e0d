import { type Grant, MinutebookError, type Role, type ViewerOptions } from "@minutebook/core";
import type { OpenOptions } from "../options.js";
import type { Replica } from "../replica.js";
import { Thread } from "./thread.js";

/** Below these a task is over in about a tenth of a second, sooner than a thread could start. */
const SMALL = { storeBytes: 1_000_000, spaceEvents: 200, backlogBytes: 100_000 };
const IDLE_MS = 60_000;
/** It is given a file that this process has open, which only a thread can read. */
const READS_OUR_FILE = "bytesToRestore";

/** Whether an operation's work grows with its space, or with the whole store. */
const LONG = {
  verify: "store",
  erase: "store",
  planErasure: "space",
  diff: "space",
  digest: "space",
  certify: "space",
};

export type LongOperation = keyof typeof LONG;
export const LONG_OPERATIONS = Object.keys(LONG) as LongOperation[];

export interface SpaceTask {
  operation: LongOperation;
  space: string;
  caller: { key?: string; role?: Role; participant?: string; audience?: ViewerOptions["audience"] };
  input: unknown;
}

/** One of `BOOK_TASKS`, over the spaces of a grant. */
export interface BookTask {
  operation: string;
  grant: Grant;
  input: unknown;
  nowMs: number;
}

export interface TaskResult {
  result: unknown;
  isStale: boolean;
}

type Progress = Parameters<NonNullable<OpenOptions["onProgress"]>>[0];

/** Long work, on a worker that acknowledges no append. It starts on demand, and ends after an idle minute. */
export class Tasks {
  readonly #replica: Replica;
  readonly #options: OpenOptions;
  /** What the thread opens the store with. */
  readonly #settings: OpenOptions;
  readonly #hasOwnModels: boolean;
  readonly #inPlace: boolean;
  readonly #closing = new Set<Promise<void>>();
  #thread: Thread | undefined;
  #idle: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(replica: Replica, data: string, options: OpenOptions, inPlace: boolean) {
    const { log, signingKey, chat, compressors } = options;
    this.#replica = replica;
    this.#options = options;
    this.#inPlace = inPlace;
    const hasFunctions = compressors?.some((each) => "compress" in each) || "complete" in Object(chat);
    this.#hasOwnModels = hasFunctions || !canBeSent([chat, compressors]);
    this.#settings = { data, log, signingKey, ...(!this.#hasOwnModels && { chat, compressors }) };
  }

  /** Whether work on the whole store belongs on the thread. */
  get isStoreLarge(): boolean {
    return !this.#inPlace && this.#replica.bytes() > SMALL.storeBytes;
  }

  /** Whether this task does. A caller's own functions cannot go there, and input that cannot is refused in place. */
  isLong({ operation, space, input }: SpaceTask): boolean {
    if (!this.isStoreLarge || (operation === "certify" && this.#hasOwnModels) || !canBeSent(input)) return false;
    this.#replica.shard.partitionOf(space);
    const { views } = this.#replica;
    // What is not indexed yet may all be this space's.
    const isBehind = this.#replica.bytes() - views.bytes() > SMALL.backlogBytes;
    return LONG[operation] === "store" || isBehind || views.evenIfHalted(space).row.head > SMALL.spaceEvents;
  }

  isLongInBook({ input }: BookTask, isLongAnyway: boolean): boolean {
    return (this.isStoreLarge || (isLongAnyway && !this.#inPlace)) && canBeSent(input);
  }

  run(method: "inBook", task: BookTask): Promise<unknown>;
  run(method: "inSpace", task: SpaceTask): Promise<TaskResult>;
  run(method: "rebuild" | "finishErasures"): Promise<void>;
  async run(method: string, task?: SpaceTask | BookTask): Promise<unknown> {
    if (this.#closed) throw new MinutebookError("unavailable", "The book is closed. Open it again.");
    // The task may hold the views' lock, which this thread must then not wait for.
    this.#replica.indexer.expect();
    if (task?.operation === READS_OUR_FILE) {
      const thread = this.#start(false);
      const result = thread.call(method, task);
      this.#retire(thread, result);
      return result;
    }
    if (!this.#thread || this.#thread.hasEnded) this.#thread = this.#start(true);
    const thread = this.#thread;
    try {
      return await thread.call(method, task);
    } finally {
      clearTimeout(this.#idle);
      if (!this.#closed) this.#idle = setTimeout(() => this.#thread?.isBusy || this.#stop(), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#idle);
    this.#stop();
    await Promise.all(this.#closing);
  }

  #start(isApart: boolean): Thread {
    return new Thread({ service: "tasks", settings: this.#settings, isApart }, (event, detail) => {
      if (event === "notice") this.#replica.notify(String(detail));
      else this.#options.onProgress?.(detail as Progress);
    });
  }

  #stop(): void {
    if (this.#thread) this.#retire(this.#thread);
    this.#thread = undefined;
  }

  #retire(thread: Thread, after?: Promise<unknown>): void {
    const close = (): Promise<void> => thread.close();
    const closing = (after?.then(close, close) ?? close()).finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }
}

function canBeSent(value: unknown): boolean {
  try {
    structuredClone(value);
    return true;
  } catch {
    return false;
  }
}
