import { expect, it } from "vitest";
import { compactionLagOf, hazardsOf } from "./settings.js";

// Redpanda takes Kafka's settings for replication and ignores them, so it describes none.
const redpanda = { "cleanup.policy": "compact", "compression.type": "producer", "max.message.bytes": "1048576" };
const shape = (settings) => ({ brokers: 3, partitions: 13, replicas: 3, settings: { ...redpanda, ...settings } });

it("takes a replicated topic that has no min.insync.replicas, and refuses one whose minimum is 1", () => {
  expect(hazardsOf(shape(), undefined)).toEqual([]);
  expect(hazardsOf(shape({ "min.insync.replicas": "1" }), undefined)).toEqual([expect.stringContaining("2 or more")]);
});

it("assumes neither that history is kept nor that erased records go, where the broker does not say", () => {
  expect(hazardsOf(shape({ "cleanup.policy": "delete" }), undefined)).toHaveLength(2);
  expect(compactionLagOf(shape({ "max.compaction.lag.ms": null }))).toBeUndefined();
});
