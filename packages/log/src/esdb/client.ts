import { EventStoreDBClient, type SingleNodeOptions } from "@eventstore/db-client";
import { type Address, badAddress } from "../remote/address.js";
import {
  DEFAULT_TIMEOUT_MS,
  file,
  flag,
  oneOf,
  readParameters,
  timeout,
  type Values,
  whole,
} from "../remote/parameters.js";

/** As the client documents them, but for `timeoutMs`. */
const PARAMETERS = {
  tls: flag,
  tlsVerifyCert: flag,
  tlsCAFile: file,
  userCertFile: file,
  userKeyFile: file,
  keepAliveInterval: whole(-1, 2 ** 31 - 1),
  keepAliveTimeout: whole(-1, 2 ** 31 - 1),
  nodePreference: oneOf("leader", "follower", "random", "readonlyreplica", "read_only_replica"),
  throwOnAppendFailure: oneOf("true"),
  connectionName: String,
  timeoutMs: timeout,
  // Found in connection strings, and without effect, since `timeoutMs` sets the waits.
  defaultDeadline: String,
  discoveryInterval: String,
  gossipTimeout: String,
  maxDiscoverAttempts: String,
};
const DEFAULTS = { tls: true, tlsVerifyCert: true, connectionName: "minutebook", timeoutMs: DEFAULT_TIMEOUT_MS };

export type Settings = Address & typeof DEFAULTS & Values<typeof PARAMETERS>;

export function settingsOf(address: Address): Settings {
  const given = readParameters(address, PARAMETERS);
  if (!given.userCertFile !== !given.userKeyFile)
    throw badAddress('must give "userCertFile" and "userKeyFile" together');
  return { ...address, ...DEFAULTS, ...given };
}

/**
 * `requestMs` is how long each node may take to say who leads. The client is not given a connection string, in which it
 * would ignore `tlsVerifyCert`.
 */
export function newClient(given: Settings, requestMs: number, preference = "leader"): EventStoreDBClient {
  const { scheme, keepAliveInterval, keepAliveTimeout, connectionName, userCertFile, userKeyFile } = given;
  const endpoints = given.hosts.map(({ host, port }) => ({ address: host.includes(":") ? `[${host}]` : host, port }));
  const listed = endpoints.length > 1 ? { endpoints } : { endpoint: endpoints[0] };
  const settings = {
    ...(scheme === "esdb+discover" ? { discover: endpoints[0] } : listed),
    nodePreference: preference.replace("readonlyreplica", "read_only_replica"),
    maxDiscoverAttempts: 1,
    gossipTimeout: Math.ceil(requestMs / 1000),
    keepAliveInterval,
    keepAliveTimeout,
    connectionName,
  };
  const verifyOptions = { rejectUnauthorized: given.tlsVerifyCert };
  const channel = { insecure: !given.tls, rootCertificate: given.tlsCAFile, userCertFile, userKeyFile, verifyOptions };
  try {
    const client = new EventStoreDBClient(settings as SingleNodeOptions, channel, given.credentials);
    // Batch appends have no deadline, and one client's broken stream fails those of every client in the process.
    return Object.assign(client as object, { supports: async () => false }) as unknown as EventStoreDBClient;
  } catch {
    throw badAddress("names a certificate or a key that is not in PEM");
  }
}

/** Resolves once discovery, if any, has found a node. There is no public way to the channel. Hence the exact version. */
export function channelOf(client: EventStoreDBClient): Promise<{ close(): void }> {
  return (client as unknown as { getChannel(): Promise<{ close(): void }> }).getChannel();
}

/** `dispose` leaves the channel open. */
export function closeClient(client: EventStoreDBClient): void {
  void Promise.allSettled([client.dispose(), channelOf(client).then((open) => open.close())]);
}
