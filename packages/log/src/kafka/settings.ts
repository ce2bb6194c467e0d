export interface TopicShape {
  /** How many brokers the cluster has running. */
  brokers: number;
  partitions: number;
  /** Of the partition with the fewest. */
  replicas: number;
  settings: Record<string, string | undefined>;
}

const DEFAULT_MESSAGE_BYTES = 1_048_588;
const WEEK_MS = 604_800_000;

/** Confluent Cloud lets nobody set these. Its own values are the same, and a new topic is checked like any other. */
export const RESERVED_SETTINGS = ["compression.type", "unclean.leader.election.enable"];

export function settingsFor(replicas: number, compactionLagMs: number): Record<string, string> {
  return {
    "cleanup.policy": "compact",
    "retention.ms": "-1",
    "retention.bytes": "-1",
    "unclean.leader.election.enable": "false",
    "min.insync.replicas": String(Math.min(replicas, 2)),
    "max.message.bytes": String(2 * DEFAULT_MESSAGE_BYTES),
    "compression.type": "producer",
    "min.compaction.lag.ms": "0",
    "max.compaction.lag.ms": String(compactionLagMs),
    "delete.retention.ms": String(WEEK_MS),
    // Kafka counts on replicas, not on syncs. With no replica, only a sync makes an acknowledgement durable.
    ...(replicas === 1 && { "flush.messages": "1" }),
  };
}

export function isCompacted({ settings }: TopicShape): boolean {
  return settings["cleanup.policy"]?.includes("compact") ?? false;
}

/** How long an erased record may stay. Undefined if there is no bound. */
export function compactionLagOf(shape: TopicShape): number | undefined {
  const lagMs = Number(shape.settings["max.compaction.lag.ms"] ?? Infinity);
  return isCompacted(shape) && Number.isSafeInteger(lagMs) ? lagMs : undefined;
}

/** The ways in which a topic could lose history, each with its remedy. `replicas` is what the address asks for. */
export function hazardsOf(shape: TopicShape, replicas: number | undefined): string[] {
  const { settings } = shape;
  const hazards: string[] = [];
  const need = (name: string, met: boolean, value: string): void => {
    if (!met) hazards.push(`${name} is ${settings[name]} and must be ${value}`);
  };
  if (settings["cleanup.policy"]?.includes("delete")) {
    for (const name of ["retention.ms", "retention.bytes"]) need(name, Number(settings[name]) < 0, "-1");
  }
  need("unclean.leader.election.enable", settings["unclean.leader.election.enable"] !== "true", "false");
  // Redpanda reports no minimum: it acknowledges once a majority of the replicas have the records.
  need("min.insync.replicas", shape.replicas === 1 || Number(settings["min.insync.replicas"] ?? 2) >= 2, "2 or more");
  need(
    "max.message.bytes",
    Number(settings["max.message.bytes"] ?? Infinity) >= 1_000_012,
    `${DEFAULT_MESSAGE_BYTES} or more`,
  );
  need("compression.type", /^(producer|gzip)$/.test(settings["compression.type"] ?? "producer"), "producer or gzip");
  if (shape.replicas === 1 && shape.brokers > 1 && replicas !== 1) {
    hazards.push("it has one replica in a cluster of several brokers: add replicas, or put replicas=1 in the address");
  }
  return hazards;
}
