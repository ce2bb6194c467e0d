import { messageOf } from "@minutebook/core";
import { collect } from "@minutebook/views";
import type { Replica } from "../replica.js";

const FOREIGN_LISTED = 100;

export interface PartitionHealth {
  partition: number;
  /** How far the views have come. */
  offset: number;
  /** How many offsets they are behind the log. Absent if the log did not say. */
  lag?: number;
  /** Why they cannot advance. */
  error?: string;
}

export interface Health {
  /** Every partition that this node holds is in reach, sound, and has been caught up with. */
  ready: boolean;
  partitions: PartitionHealth[];
  /** The first hundred records that are in the log but are not commits. Every node skips them. */
  foreign: { partition: number; offset: number; reason: string }[];
}

export async function healthOf(replica: Replica): Promise<Health> {
  const partitions = await Promise.all(replica.shard.partitions.map((each) => partitionHealth(replica, each)));
  return {
    ready: partitions.every(({ partition, error }) => error === undefined && replica.isWhole(partition)),
    partitions,
    foreign: collect(replica.views.rejected(), FOREIGN_LISTED, ({ space, ...rest }) =>
      space === undefined ? rest : undefined,
    ),
  };
}

async function partitionHealth(replica: Replica, partition: number): Promise<PartitionHealth> {
  const { contact, views } = replica;
  const offset = (): number => views.foldedTo(partition)?.offset ?? 0;
  try {
    const end = await contact.unlessLost(partition, contact.end(partition));
    if (end === undefined) return { partition, offset: offset(), error: "The log is out of reach." };
    const error = replica.haltOf(partition);
    return { partition, offset: offset(), lag: Math.max(0, end - offset()), ...(error && { error }) };
  } catch (error) {
    return { partition, offset: offset(), error: messageOf(error) };
  }
}
