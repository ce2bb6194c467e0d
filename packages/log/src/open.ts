import type { RowTopic } from "./kafka/rows.js";
import type { Log, RemoteOptions } from "./port.js";
import { parseAddress } from "./remote/address.js";

/** Opens the log at a `kafka://`, `kurrentdb://` or `esdb://` address. Each client library is loaded only here. */
export async function openRemoteLog(text: string, options: RemoteOptions): Promise<Log> {
  const address = parseAddress(text);
  if (address.scheme === "kafka") return (await import("./kafka/log.js")).KafkaLog.open(address, options);
  return (await import("./esdb/log.js")).EventStoreLog.open(address, options);
}

/** Opens, and makes if need be, the topic `<name>.<suffix>` beside the one that a `kafka://` address names. */
export async function openRowTopic(text: string, suffix: string): Promise<RowTopic> {
  return (await import("./kafka/rows.js")).RowTopic.open(parseAddress(text), suffix);
}
