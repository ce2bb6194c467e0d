import { setTimeout as sleep } from "node:timers/promises";
import { type Batch, recordsOf } from "./batches.js";
import { compactionLagOf } from "./settings.js";
import type { KafkaRecord, Topic } from "./topic.js";

const SHORTEST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 600_000;
const PAUSE_AFTER_FAILURE_MS = 10_000;

/**
 * Kafka never compacts a partition's newest segment, and starts another only when a record arrives. In a partition that
 * has gone quiet, erased records would stay for ever. So once the last record is older than the lag, one more is sent.
 */
export async function keepCompacting(
  topic: Topic,
  partitions: readonly number[],
  nudge: KafkaRecord,
  until: AbortSignal,
): Promise<void> {
  let pauseMs = SHORTEST_PAUSE_MS;
  while (await sleep(pauseMs, true, { ref: false, signal: until }).catch(() => false)) {
    pauseMs = await nudgeQuiet(topic, partitions, nudge).catch(() => PAUSE_AFTER_FAILURE_MS);
  }
}

/** Gives the pause before the next round. */
async function nudgeQuiet(topic: Topic, partitions: readonly number[], nudge: KafkaRecord): Promise<number> {
  const shape = await topic.shape();
  const lagMs = shape && compactionLagOf(shape);
  if (lagMs === undefined) return LONGEST_PAUSE_MS;
  for (const partition of partitions) {
    const next = await topic.next(partition);
    const last = next > 1 ? (await topic.fetch(partition, next - 1, 1)).batches[0] : undefined;
    if (!last || Date.now() - last.timeMs <= lagMs) continue;
    if (!(await isSealed(topic, partition, last, nudge.key, lagMs))) await topic.produce(partition, [nudge]);
  }
  return Math.min(Math.max(lagMs / 2, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
}

/**
 * Whether the newest segment holds nothing but nudges. That the last record is one does not show it: a nudge that
 * lands just behind a tombstone shares its segment.
 */
async function isSealed(topic: Topic, partition: number, last: Batch, key: string, lagMs: number): Promise<boolean> {
  for (let batch = last; (await recordsOf(batch))?.at(-1)?.key?.toString() === key; ) {
    const [before] = batch.first > 0 ? (await topic.fetch(partition, batch.first - 1, 1)).batches : [];
    // Where compaction has taken the batch before, that segment was closed.
    if (!before || before.first >= batch.first || last.timeMs - before.timeMs > lagMs) return true;
    batch = before;
  }
  return false;
}
