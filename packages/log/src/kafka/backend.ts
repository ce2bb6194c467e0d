/*
 * Offset 0 of every partition is a label, so a commit's position is its Kafka offset, and a partition that has lost its
 * start is told from one that was never used. The shared partition's label is the log's.
 */
import { type Commit, GAP, MinutebookError, randomToken } from "@minutebook/core";
import { allPartitions, SHARED_PARTITION } from "../partition.js";
import type { Backend, Description, Found, PackedBatch } from "../remote/backend.js";
import { type Label, newLabel, readLabel } from "../remote/label.js";
import { recordsOf } from "./batches.js";
import { typeOf } from "./kafkajs.js";
import { bodyKey, gather, LABEL_PREFIX, layOut, NUDGE } from "./layout.js";
import { keepCompacting } from "./nudge.js";
import { compactionLagOf, hazardsOf, isCompacted } from "./settings.js";
import { type KafkaRecord, Topic } from "./topic.js";

const READ_BYTES = 2_000_000;
const POLL_MS = 5000;

/** A topic that holds a log. */
export class LogTopic extends Topic implements Backend {
  async describe(): Promise<Description | undefined> {
    const shape = await this.shape();
    if (!shape) return undefined;
    const label = await this.#labelOf(SHARED_PARTITION);
    const found: Description = { label, forgets: isCompacted(shape) };
    const hazards = hazardsOf(shape, this.options.replicas);
    if (label && label.partitions !== shape.partitions) {
      hazards.push(`it was made with ${label.partitions} partitions and now has ${shape.partitions}`);
    }
    if (hazards.length > 0) {
      const remedy = 'Mend the topic, or move the log to a new one with "minutebook copy"';
      found.refusal = `${this.shown} is not safe as a log: ${hazards.join("; ")}. ${remedy}.`;
    }
    if (compactionLagOf(shape) === undefined) {
      const remedy = "Set its cleanup.policy to compact, and a max.compaction.lag.ms";
      found.notice = `What is erased ${found.forgets ? "may" : "will"} stay in ${this.shown} for ever. ${remedy}.`;
    }
    return found;
  }

  /** The shared partition is labelled last, so its label means that all are there. */
  async create(): Promise<void> {
    const shape = await this.shapeOnceMade();
    const record = { key: LABEL_PREFIX + randomToken(), value: newLabel(shape.partitions) };
    const others = allPartitions(shape).filter((partition) => partition !== SHARED_PARTITION);
    const used = await Promise.all(others.map((partition) => this.#holdsMoreThanLabels(partition)));
    // Asked last: a rival that has finished labelling may have appended already.
    if (await this.#labelOf(SHARED_PARTITION)) return;
    if (used.includes(true)) throw this.#truncated(SHARED_PARTITION);
    await Promise.all(others.map(async (each) => (await this.#labelOf(each)) ?? this.produce(each, [record])));
    await this.produce(SHARED_PARTITION, [record]);
  }

  async checkWhole(partition: number, seen: number): Promise<void> {
    const isWhole = (await this.#labelOf(partition)) && (seen === 0 || (await this.next(partition)) > seen);
    if (!isWhole) throw this.#truncated(partition);
  }

  async end(partition: number, seen: number): Promise<number> {
    const end = (await this.next(partition)) - 1;
    // Either a deposed leader answered or records are lost. The check that follows a failure tells which.
    if (end < seen) throw new Error("a broker is behind what this node has read");
    return end;
  }

  async page(partition: number, after: number, seen: number, maxBytes = READ_BYTES): Promise<Found[]> {
    const fetched = await this.fetch(partition, after + 1, maxBytes).catch(async (error: unknown) => {
      if (typeOf(error) !== "OFFSET_OUT_OF_RANGE" || (await this.end(partition, seen)) >= after) throw error;
    });
    if (!fetched) return [];
    if (fetched.start > 0) throw this.#truncated(partition);
    const last = fetched.batches.at(-1)?.last;
    if (last === undefined) {
      // A new leader may not yet show all that the old one did.
      if (Math.max(fetched.next - 1, seen) > after) throw new Error("a broker held the records back");
      return [];
    }
    const page = (await Promise.all(fetched.batches.map(gather))).flat();
    return page.at(-1)?.offset === last ? page : [...page, { offset: last, commit: GAP }];
  }

  async pack(partition: number, commits: Commit[], identity: string): Promise<PackedBatch> {
    await this.connect(partition);
    const batch: KafkaRecord[] = [];
    const laid = commits.map((commit) => ({ token: layOut(commit, identity, batch), records: batch.length }));
    return {
      token: laid.at(-1)?.token ?? "",
      distances: laid.map(({ records }) => batch.length - records),
      send: async () => (await this.produce(partition, batch)) + batch.length - 1,
    };
  }

  /** Holds a fetch open at the partition's end. */
  async watch(partition: number, signal: AbortSignal, onNews: () => void): Promise<void> {
    for (let next = await this.next(partition); !signal.aborted; ) {
      onNews();
      ({ next } = await this.fetch(partition, next, 1, POLL_MS));
    }
  }

  async removeBodies(partition: number, bodies: { token: string; index: number }[]): Promise<void> {
    const tombstones = bodies.map(({ token, index }) => ({ key: bodyKey(token, index), value: null }));
    await this.produce(partition, tombstones);
  }

  keepRemoving(partitions: readonly number[], signal: AbortSignal): void {
    void keepCompacting(this, partitions, NUDGE, signal);
  }

  /** Undefined if the partition is empty. */
  async #labelOf(partition: number): Promise<Label | undefined> {
    const { next, batches } = await this.fetch(partition, 0, 1).catch((error: unknown) => {
      throw typeOf(error) === "OFFSET_OUT_OF_RANGE" ? this.#truncated(partition) : error;
    });
    if (next === 0) return undefined;
    if (!batches[0]) throw new Error("a broker held the records back");
    const [record] = (await recordsOf(batches[0])) ?? [];
    return readLabel(record?.offset === "0" ? record.value : undefined, this.shown);
  }

  async #holdsMoreThanLabels(partition: number): Promise<boolean> {
    if (!(await this.#labelOf(partition))) return false;
    const batches = await Promise.all((await this.fetch(partition, 0, 65_536)).batches.map(recordsOf));
    return !batches.every((records) => records?.every(({ key }) => key?.toString().startsWith(LABEL_PREFIX)));
  }

  #truncated(partition: number): MinutebookError {
    const message = `Partition ${partition} of ${this.shown} was truncated: records that it once held are gone`;
    return new MinutebookError("corrupt", `${message}. Restore the topic from a backup.`);
  }
}
