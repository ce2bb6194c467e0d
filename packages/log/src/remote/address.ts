import { readFileSync } from "node:fs";
import { MinutebookError, quote } from "@minutebook/core";

export interface Address {
  /** KurrentDB is EventStoreDB's new name, and its schemes are read as the old ones. */
  scheme: "kafka" | "esdb" | "esdb+discover";
  credentials?: { username: string; password: string };
  hosts: { host: string; port: number }[];
  /** The topic or the stream. */
  name: string;
  parameters: ReadonlyMap<string, string>;
  /** Without credentials or parameters: the only form that may be shown. */
  shown: string;
}

const SHAPE =
  /^(kafka|(?:esdb|kurrentdb|kurrent|kdb)(?:\+discover)?):\/\/(?:(.*)@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s;
const HOST = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;
const DEFAULT_TIMEOUT_MS = 15_000;

/** No error repeats any part of a malformed address, since a misplaced password could be anywhere in it. */
export function parseAddress(text: string): Address {
  const [, scheme, user, hostList = "", path, query] = SHAPE.exec(text.trim()) ?? [];
  if (!scheme)
    throw badAddress("must start with kafka://, kurrentdb:// or esdb://, the last two perhaps with +discover");
  const hosts = hostList.split(",").map((each) => {
    const [, v6, name, digits = scheme === "kafka" ? "9092" : "2113"] = HOST.exec(each) ?? [];
    const [host, port] = [v6 ?? name, Number(digits)];
    if (host === undefined || port < 1 || port > 65_535) throw badAddress("must name each server as host:port");
    return { host, port };
  });
  const name = path || "minutebook";
  if (!/^\w[\w.-]{0,199}$/.test(name)) {
    throw badAddress('must name its topic or stream with at most 200 letters, digits, ".", "_" and "-"');
  }
  const pairs = (query ?? "").split("&").filter(Boolean);
  return {
    scheme: scheme.replace(/^(?:kurrentdb|kurrent|kdb)/, "esdb") as Address["scheme"],
    credentials: user === undefined ? undefined : credentialsOf(user),
    hosts,
    name,
    parameters: new Map(pairs.map((pair) => cutAt("=", pair))),
    shown: `${scheme}://${hostList}/${name}`,
  };
}

export function allowParameters({ parameters }: Address, allowed: readonly string[]): void {
  if ([...parameters.keys()].every((name) => allowed.includes(name))) return;
  throw badAddress(`has a parameter that is none of ${allowed.join(", ")}`);
}

export function wholeParameter({ parameters }: Address, name: string, least: number, most: number): number | undefined {
  const text = parameters.get(name);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw badAddress(`must give ${quote(name)} as a whole number from ${least} to ${most}`);
}

export function choiceParameter<T extends string>(
  address: Address,
  name: string,
  choices: readonly T[],
): T | undefined {
  const text = address.parameters.get(name)?.toLowerCase();
  if (text === undefined || choices.includes(text as T)) return text as T | undefined;
  throw badAddress(`must give ${quote(name)} as one of ${choices.join(", ")}`);
}

export function fileParameter({ parameters }: Address, name: string): Buffer | undefined {
  const path = parameters.get(name);
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    throw badAddress(`names a "${name}" file that cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
}

export function timeoutOf(address: Address): number {
  return wholeParameter(address, "timeoutMs", 100, 600_000) ?? DEFAULT_TIMEOUT_MS;
}

export function badAddress(fault: string): MinutebookError {
  const example = "kafka://localhost:9092/minutebook";
  return new MinutebookError("invalid", `The address of the log ${fault}. An example: ${example}.`);
}

function credentialsOf(text: string): Address["credentials"] {
  const [username, password] = cutAt(":", text);
  if (username && password) return { username, password };
  throw badAddress('must give credentials as user:password@, and any other "@" as %40');
}

function cutAt(mark: string, text: string): [string, string] {
  const [first = "", ...rest] = text.split(mark);
  try {
    return [decodeURIComponent(first), decodeURIComponent(rest.join(mark))];
  } catch {
    throw badAddress('has a "%" that starts no escape. Write it as %25');
  }
}
