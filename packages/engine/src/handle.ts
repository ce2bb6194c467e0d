import type { AppendOptions, ReadOptions, Receipt, Role, ViewerOptions } from "@minutebook/core";
import type { ChatClient } from "@minutebook/models";
import type { Lens, SpaceRows, SpaceView } from "@minutebook/views";
import type { z } from "zod";
import type { Committer } from "./append/committer.js";
import type { Submission } from "./append/plan.js";
import type { Eraser } from "./audit/eraser.js";
import type { Expiry } from "./background/expiry.js";
import type { Scheduler } from "./background/scheduler.js";
import type { Embedding } from "./embedding/embedding.js";
import type { Growth } from "./feed/growth.js";
import type { OpenOptions } from "./options.js";
import type { Projections } from "./projections/projections.js";
import type { Replica } from "./replica.js";
import type { SettingsSpace } from "./tenants/settings.js";
import type { Storage } from "./tenants/storage.js";
import type { Tasks } from "./threads/tasks.js";
import type { WriterJob } from "./writing/job.js";

/** Who is calling. With none of these it is the process that opened the store, which may do anything. */
export interface Caller {
  key?: string;
  role?: Role;
  /** The speaker that the key is bound to. */
  participant?: string;
  /** Who gets all that the caller reads. */
  audience?: ViewerOptions["audience"];
  /** Told when a read is answered from views that may be behind the log. */
  onStale?(): void;
}

/** The running parts of a book. A feature gets only those that its type names. */
export interface Parts {
  readonly replica: Replica;
  readonly committer: Committer;
  readonly expiry: Expiry;
  readonly growth: Growth;
  readonly eraser: Eraser;
  readonly settings: SettingsSpace;
  readonly storage: Storage;
  readonly writing: { name: string; job: WriterJob; scheduler: Scheduler } | undefined;
  readonly embedding: Embedding | undefined;
  readonly chat: ChatClient | undefined;
  readonly consolidating: Scheduler | undefined;
  readonly projections: Projections;
  readonly tasks: Tasks;
  readonly projecting: Scheduler | undefined;
}

export type BookServices<Uses extends keyof Parts = never> = Pick<Parts, Uses> & {
  /** The store's folder. */
  readonly data: string;
  readonly options: OpenOptions;
  /** Aborts when the book closes. */
  readonly stopping: AbortSignal;
  notify(notice: string): void;
  /** A feature's own state, made by the first call with that function. */
  perBook<T, Self>(this: Self, make: (services: Self) => T): T;
};

/** To be spread into a result. */
export type StaleMark = { stale?: true };

/** A space as the options of one read see it. */
export interface Read<Options> {
  lens: Lens;
  options: Options;
  rows: SpaceRows;
  mark: StaleMark;
}

/** One space, as one caller may use it. This is all that a feature is given. */
export interface SpaceHandle<Uses extends keyof Parts = never> extends Caller {
  readonly space: string;
  readonly services: BookServices<Uses>;
  /**
   * Validates a read's options, and catches up. While a remote log is out of reach it answers from the views and says
   * so in `mark`, unless the read fails closed.
   */
  read<O extends ReadOptions>(schema: z.ZodType<O>, input: unknown, whenStale?: "fail closed"): Promise<Read<O>>;
  /** `read`, for the status of one item: it fails closed, and waits for the Writer to read what may bear on it. */
  readStatus<O extends ReadOptions>(schema: z.ZodType<O>, input: unknown, id: unknown): Promise<Read<O>>;
  /** For reads of where a space stands, which append nothing. */
  readLatest(): Promise<{ rows: SpaceView; mark: StaleMark }>;
  /** The whole space, hiding nothing, with all that was acknowledged before the call. */
  fresh(): Promise<SpaceView>;
  /** The whole space, as far as its stored views have come. A caller's latest appends may be missing. */
  current(): SpaceView;
  /** Appends events for the caller, with every check of the caller's own. */
  append(events: unknown, options?: AppendOptions): Promise<Receipt[]>;
  /** Appends what a feature has drafted itself, under the caller's key. */
  commit(submission: Omit<Submission, "key">): Promise<Receipt[]>;
  /** Logs the expiries that are due. */
  flushExpiries(): Promise<unknown>;
  /** The same caller in another space. Whether its key opens that one is not checked here. */
  forSpace(space: string): SpaceHandle<Uses>;
}

export type FullHandle = SpaceHandle<keyof Parts>;
