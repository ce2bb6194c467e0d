import { MinutebookError } from "@minutebook/core";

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
