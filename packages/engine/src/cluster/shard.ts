import { HeldElsewhere, MinutebookError } from "@minutebook/core";
import { allPartitions, type Log, SHARED_PARTITION } from "@minutebook/log";

/** Where a space is served. */
export interface Location {
  partition: number;
  here: boolean;
  /** The peer that holds it, if it is elsewhere and `peers` names one. */
  node?: string;
}

/** The partitions that a node folds and serves. */
export class Shard {
  /** Sorted. The shared one is always among them. */
  readonly partitions: readonly number[];
  readonly #log: Log;
  readonly #peers: [node: string, partitions: readonly number[]][];

  constructor(log: Log, chosen: readonly number[] | "all" = "all", peers: Record<string, readonly number[]> = {}) {
    this.#log = log;
    this.#peers = Object.entries(peers);
    const held = chosen === "all" ? allPartitions(log) : chosen;
    const beyond = [...held, ...Object.values(peers).flat()].find((partition) => partition >= log.partitions);
    if (beyond !== undefined) {
      const message = `The log has no partition ${beyond}. Choose from 0 to ${log.partitions - 1}.`;
      throw new MinutebookError("invalid", message, { field: "partitions" });
    }
    this.partitions = [...new Set([SHARED_PARTITION, ...held])].sort((a, b) => a - b);
  }

  locate(space: string): Location {
    const partition = this.#log.partitionOf(space);
    if (this.partitions.includes(partition)) return { partition, here: true };
    const [node] = this.#peers.find(([, held]) => held.includes(partition)) ?? [];
    return node === undefined ? { partition, here: false } : { partition, here: false, node };
  }

  /** Whether it is the whole log. */
  get isWhole(): boolean {
    return this.partitions.length === this.#log.partitions;
  }

  /** Throws if the space is held elsewhere. */
  partitionOf(space: string): number {
    const location = this.locate(space);
    if (location.here) return location.partition;
    throw new HeldElsewhere(space, location);
  }
}
