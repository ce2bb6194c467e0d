import { EventStoreDBClient, type SingleNodeOptions } from "@eventstore/db-client";
import {
  type Address,
  allowParameters,
  badAddress,
  choiceParameter,
  fileParameter,
  wholeParameter,
} from "../remote/address.js";

/** As the client documents them. */
const FILES = ["tlsCAFile", "userCertFile", "userKeyFile"];
const KEEP_ALIVE = ["keepAliveInterval", "keepAliveTimeout"];
/**
 * Found in connection strings, and without effect. Every call goes to the leader, since a follower may not have an
 * invalidation yet, and `timeoutMs` sets the waits.
 */
const IGNORED_PARAMETERS = [
  "nodePreference",
  "connectionName",
  "defaultDeadline",
  "discoveryInterval",
  "gossipTimeout",
  "maxDiscoverAttempts",
];
const PARAMETERS = ["tls", "tlsVerifyCert", ...FILES, ...KEEP_ALIVE, "timeoutMs", ...IGNORED_PARAMETERS];

export type Client = EventStoreDBClient;

/** With its parameters spelt our way, since the server's own clients take their names in any case. */
export function checkedAddress(given: Address): Address {
  const spelt = (name: string): string => PARAMETERS.find((it) => it.toLowerCase() === name.toLowerCase()) ?? name;
  const pairs = [...given.parameters].filter((pair) => !/^throwOnAppendFailure=true$/i.test(pair.join("=")));
  const parameters = new Map(pairs.map(([name, value]) => [spelt(name), value]));
  const address = { ...given, parameters };
  allowParameters(address, PARAMETERS);
  for (const name of ["tls", "tlsVerifyCert"])
    parameters.set(name, choiceParameter(address, name, ["true", "false"]) ?? "true");
  return address;
}

/** Whether the client asks the cluster's nodes in turn who leads, before its first request. */
export function discovers({ scheme, hosts }: Address): boolean {
  return scheme === "esdb+discover" || hosts.length > 1;
}

/**
 * `requestMs` is how long each node may take to say who leads. The client is not given a connection string, in which it
 * would ignore `tlsVerifyCert`.
 */
export function newClient(address: Address, requestMs: number): Client {
  const { scheme, credentials, hosts, parameters } = address;
  const [keepAliveInterval, keepAliveTimeout] = KEEP_ALIVE.map((name) =>
    parameters.get(name) === "-1" ? -1 : wholeParameter(address, name, 0, 2 ** 31 - 1),
  );
  const [rootCertificate, userCertFile, userKeyFile] = FILES.map((name) => fileParameter(address, name));
  if (!userCertFile !== !userKeyFile) throw badAddress('must give "userCertFile" and "userKeyFile" together');
  const endpoints = hosts.map(({ host, port }) => ({ address: host.includes(":") ? `[${host}]` : host, port }));
  const nodes =
    scheme === "esdb+discover"
      ? { discover: endpoints[0] }
      : hosts.length > 1
        ? { endpoints }
        : { endpoint: endpoints[0] };
  const discovery = { maxDiscoverAttempts: 1, gossipTimeout: Math.ceil(requestMs / 1000) };
  const settings = { ...nodes, ...discovery, keepAliveInterval, keepAliveTimeout, connectionName: "minutebook" };
  const insecure = parameters.get("tls") === "false";
  const verifyOptions = { rejectUnauthorized: parameters.get("tlsVerifyCert") !== "false" };
  try {
    const channel = { insecure, rootCertificate, userCertFile, userKeyFile, verifyOptions };
    const client = new EventStoreDBClient(settings as SingleNodeOptions, channel, credentials);
    // Batch appends have no deadline, and one client's broken stream fails those of every client in the process.
    return Object.assign(client as object, { supports: async () => false }) as unknown as Client;
  } catch {
    throw badAddress("names a certificate or a key that is not in PEM");
  }
}

/** Resolves once discovery, if any, has found a node. There is no public way to the channel. Hence the exact version. */
export function channelOf(client: Client): Promise<{ close(): void }> {
  return (client as unknown as { getChannel(): Promise<{ close(): void }> }).getChannel();
}

/** `dispose` leaves the channel open. */
export function closeClient(client: Client): void {
  void Promise.allSettled([client.dispose(), channelOf(client).then((open) => open.close())]);
}
