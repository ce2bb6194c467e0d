import type { Commit } from "@minutebook/core";
import type { Label } from "./label.js";
import type { Retrier } from "./retrier.js";

/**
 * What a kind of server must do to be a log. Each call is one attempt, and `RemoteLog` repeats those that fail with
 * anything but a `MinutebookError`. `seen` is an offset that the partition is known to have reached.
 */
export interface Backend {
  readonly shown: string;
  readonly retrier: Retrier;
  /** Its client asks the cluster's nodes in turn who leads, before its first request. */
  readonly discovers?: boolean;
  /** Undefined if there is no topic. */
  describe(): Promise<Description | undefined>;
  /** Makes an empty log. Rivals may race to. */
  create(): Promise<void>;
  /** Throws `corrupt` if the partition has lost records. */
  checkWhole(partition: number, seen: number): Promise<void>;
  end(partition: number, seen: number): Promise<number>;
  /** Some megabytes at most, or as little as `maxBytes` allows. It may begin before `after`. */
  page(partition: number, after: number, seen: number, maxBytes?: number): Promise<Found[]>;
  /** Connects first, so that a log that is out of reach is known not to have been sent anything. */
  pack(partition: number, commits: Commit[], identity: string): Promise<PackedBatch>;
  /** Calls `onNews` at once, and whenever the partition may have grown. It ends at a failure, or at the signal. */
  watch(partition: number, signal: AbortSignal, onNews: () => void): Promise<void>;
  /** Has the server remove bodies, each given by its commit's token and its index there. */
  removeBodies?(partition: number, bodies: { token: string; index: number }[]): Promise<void>;
  /** Sees to it, until the signal, that those do go. */
  keepRemoving?(partitions: readonly number[], signal: AbortSignal): void;
  close(): void;
}

export interface Description {
  /** Absent if it is empty. */
  label?: Label;
  /** Why nothing should be appended to it. */
  refusal?: string;
  forgets: boolean;
  /** For whoever opens it for the first time. */
  notice?: string;
}

/** A commit, `FOREIGN` or `GAP`. A commit has the `token` of the send that stored it, and the `identity` of its log. */
export interface Stored {
  offset: number;
  commit: Commit;
  token?: string;
  identity?: string;
}

export type Found = Stored | { offset: number; damage: string };

/** Commits that land together or not at all. */
export interface PackedBatch {
  /** Of the last commit. */
  token: string;
  /** How many offsets each commit will lie before the last. */
  distances: number[];
  /** Gives the offset of the last. */
  send(): Promise<number>;
}

/** The server said that it has not stored what it was sent. */
export class NotStored extends Error {}
