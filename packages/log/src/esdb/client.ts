import { EventStoreDBClient } from "@eventstore/db-client";
import { type Address, allowParameters, badAddress, choiceParameter } from "../remote/address.js";

/** Passed on to the client, which documents them. */
const CLIENT_PARAMETERS = ["tls", "tlsCAFile", "userCertFile", "userKeyFile", "keepAliveInterval", "keepAliveTimeout"];
/**
 * Found in connection strings, and without effect. Every call goes to the leader, so that no read is behind;
 * `timeoutMs` sets the waits; and the client verifies certificates whatever it is told.
 */
const IGNORED_PARAMETERS = [
  "nodePreference",
  "tlsVerifyCert",
  "connectionName",
  "defaultDeadline",
  "discoveryInterval",
  "gossipTimeout",
  "maxDiscoverAttempts",
];
const PARAMETERS = [...CLIENT_PARAMETERS, "timeoutMs", ...IGNORED_PARAMETERS];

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

/** `requestMs` is how long each node may take to say who leads. */
export function newClient(address: Address, requestMs: number): Client {
  const { scheme, credentials, hosts, parameters } = address;
  const user =
    credentials && `${encodeURIComponent(credentials.username)}:${encodeURIComponent(credentials.password)}@`;
  const passed = [...parameters].filter(([name]) => CLIENT_PARAMETERS.includes(name));
  const ours = ["maxDiscoverAttempts=1", `gossipTimeout=${Math.ceil(requestMs / 1000)}`, "connectionName=minutebook"];
  const query = [...passed.map(([name, value]) => `${name}=${encodeURIComponent(value)}`), ...ours];
  try {
    const servers = hosts.map(({ host, port }) => `${host}:${port}`);
    const client = EventStoreDBClient.connectionString(`${scheme}://${user ?? ""}${servers}?${query.join("&")}`);
    // Batch appends have no deadline, and one client's broken stream fails those of every client in the process.
    return Object.assign(client as object, { supports: async () => false }) as unknown as Client;
  } catch {
    // The client's message would repeat the address, with its password.
    throw badAddress("has a host or a parameter that the EventStoreDB client refuses, or names a file that is missing");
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
