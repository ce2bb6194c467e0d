import type { RowTopic } from "./kafka/rows.js";
import type { Log, RemoteOptions } from "./port.js";
import { parseAddress } from "./remote/address.js";

/** Opens the log at a `kafka://`, `kurrentdb://` or `esdb://` address. Each client library is loaded only here. */
export async function openRemoteLog(text: string, options: RemoteOptions): Promise<Log> {
  const address = parseAddress(text);
  const backend =
    address.scheme === "kafka"
      ? new (await import("./kafka/backend.js")).LogTopic(address)
      : new (await import("./esdb/backend.js")).LogStream(address, options.onNotice);
  return (await import("./remote/log.js")).RemoteLog.open(backend, options);
}

/** Opens, and makes if need be, the topic `<name>.<suffix>` beside the one that a `kafka://` address names. */
export async function openRowTopic(text: string, suffix: string): Promise<RowTopic> {
  return (await import("./kafka/rows.js")).RowTopic.open(parseAddress(text), suffix);
}
