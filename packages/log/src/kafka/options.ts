import type { ConnectionOptions } from "node:tls";
import type { Mechanism, SASLOptions } from "kafkajs";
import {
  type Address,
  allowParameters,
  badAddress,
  choiceParameter,
  fileParameter,
  timeoutOf,
  wholeParameter,
} from "../remote/address.js";
import { bearerLogin, TOKEN_PARAMETERS } from "./bearer.js";

const DAY_MS = 86_400_000;
const PARAMETERS = [
  "tls",
  "ca",
  "cert",
  "key",
  "sasl",
  ...TOKEN_PARAMETERS,
  "partitions",
  "replicas",
  "compactionLagMs",
  "timeoutMs",
];

export interface KafkaOptions {
  topic: string;
  shown: string;
  seeds: Address["hosts"];
  tls?: ConnectionOptions;
  sasl?: SASLOptions | Mechanism;
  timeoutMs: number;
  /** The last three shape a topic that has yet to be made. */
  partitions: number;
  replicas?: number;
  compactionLagMs: number;
}

export function kafkaOptions(address: Address): KafkaOptions {
  if (address.scheme !== "kafka") throw badAddress("must start with kafka:// here");
  allowParameters(address, PARAMETERS);
  return {
    topic: address.name,
    shown: address.shown,
    seeds: address.hosts,
    tls: tlsOf(address),
    sasl: saslOf(address),
    timeoutMs: timeoutOf(address),
    // Twelve for spaces, which two, three, four or six nodes split evenly, and the shared one.
    partitions: wholeParameter(address, "partitions", 1, 1000) ?? 13,
    replicas: wholeParameter(address, "replicas", 1, 9),
    compactionLagMs: wholeParameter(address, "compactionLagMs", 100, 365 * DAY_MS) ?? DAY_MS,
  };
}

function tlsOf(address: Address): ConnectionOptions | undefined {
  const [ca, cert, key] = ["ca", "cert", "key"].map((name) => fileParameter(address, name));
  const wanted = choiceParameter(address, "tls", ["true", "false"]);
  const hasFiles = Boolean(ca ?? cert ?? key);
  if (Boolean(cert) !== Boolean(key)) throw badAddress('must give "cert" and "key" together');
  if (wanted === "false" && hasFiles) throw badAddress("names a certificate, but has tls=false");
  return wanted === "true" || hasFiles ? { ca, cert, key } : undefined;
}

function saslOf(address: Address): KafkaOptions["sasl"] {
  const mechanism = choiceParameter(address, "sasl", ["plain", "scram-sha-256", "scram-sha-512", "oauthbearer"]);
  const hasToken = TOKEN_PARAMETERS.some((name) => address.parameters.has(name));
  if (hasToken && mechanism && mechanism !== "oauthbearer")
    throw badAddress("names a token, which needs sasl=oauthbearer");
  if (hasToken || mechanism === "oauthbearer") return bearerLogin(address);
  if (address.credentials) return { mechanism: mechanism ?? "plain", ...address.credentials } as SASLOptions;
  if (mechanism) throw badAddress('has "sasl", but no user:password@ before its first host');
  return undefined;
}
