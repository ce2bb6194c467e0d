import type { ConnectionOptions } from "node:tls";
import type { Mechanism, SASLOptions } from "kafkajs";
import { type Address, badAddress } from "../remote/address.js";
import { DEFAULT_TIMEOUT_MS, file, flag, oneOf, readParameters, timeout, whole } from "../remote/parameters.js";
import { bearerLogin } from "./bearer.js";

const DAY_MS = 86_400_000;
const PARAMETERS = {
  tls: flag,
  ca: file,
  cert: file,
  key: file,
  sasl: oneOf("plain", "scram-sha-256", "scram-sha-512", "oauthbearer"),
  tokenFile: String,
  tokenModule: String,
  partitions: whole(1, 1000),
  replicas: whole(1, 9),
  compactionLagMs: whole(100, 365 * DAY_MS),
  timeoutMs: timeout,
};
/** Twelve partitions for spaces, which two, three, four or six nodes split evenly, and the shared one. */
const DEFAULTS = { partitions: 13, compactionLagMs: DAY_MS, timeoutMs: DEFAULT_TIMEOUT_MS };

export type Server = Address["hosts"][number];

export interface KafkaOptions extends Address {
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
  const { tls, ca, cert, key, sasl, tokenFile, tokenModule, ...numbers } = readParameters(address, PARAMETERS);
  if (!cert !== !key) throw badAddress('must give "cert" and "key" together');
  if (tls === false && (ca || cert)) throw badAddress("names a certificate, but has tls=false");
  const options = { ...address, ...DEFAULTS, ...numbers, tls: tls || ca || cert ? { ca, cert, key } : undefined };

  if (sasl === "oauthbearer" || (tokenFile ?? tokenModule) !== undefined) {
    if (sasl && sasl !== "oauthbearer") throw badAddress("names a token, which needs sasl=oauthbearer");
    return { ...options, sasl: bearerLogin(address, tokenFile, tokenModule) };
  }
  const { credentials } = address;
  if (sasl && !credentials) throw badAddress('has "sasl", but no user:password@ before its first host');
  return { ...options, sasl: credentials && ({ mechanism: sasl ?? "plain", ...credentials } as SASLOptions) };
}
