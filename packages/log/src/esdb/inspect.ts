import { binaryEvent } from "@eventstore/db-client";
import { MinutebookError } from "@minutebook/core";
import type { LogFacts, RemoteOptions } from "../port.js";
import { damagedLog, missingLog, newLabel, readLabel } from "../remote/label.js";
import type { Stream } from "./stream.js";

const LABEL_TYPE = "minutebook-label";
/** The `$tb` that a soft delete sets: the greatest 64-bit integer, as JSON rounds it. */
const SOFT_DELETED = 2 ** 63;

export async function inspect(stream: Stream, { create, known, rescue }: RemoteOptions): Promise<LogFacts> {
  const refusal = await refusalOf(stream);
  if (refusal && !rescue) throw new MinutebookError("invalid", refusal);
  let identity = await identityOf(stream);
  if (identity === undefined && create && !known) {
    await stream.append([binaryEvent({ type: LABEL_TYPE, data: newLabel(1) })], true);
    identity = await identityOf(stream);
  }
  if (identity === undefined) throw missingLog(stream.shown);
  return { identity, partitions: 1, forgets: false };
}

export async function refusalOf(stream: Stream): Promise<string | undefined> {
  const settings = await stream.limits();
  if (settings.$tb === SOFT_DELETED) {
    const fault = `${stream.shown} was soft-deleted, which leaves its last commit on disk even after a scavenge`;
    return `${fault}. To be rid of that, hard-delete the stream and scavenge. For a new log, choose another name.`;
  }
  const limits = Object.entries(settings).flatMap(([name, value]) => (value ? `${name} is ${value}` : []));
  if (limits.length === 0) return undefined;
  const remedy = 'Remove that from its metadata, or move the log to a new stream with "minutebook copy"';
  return `${stream.shown} is not safe as a log: ${limits.join(" and ")}, which removes history. ${remedy}.`;
}

/** Undefined if there is no stream. */
export async function identityOf(stream: Stream): Promise<string | undefined> {
  const events = await stream.read(0, 1);
  if (!events) return undefined;
  const [first] = events;
  if (first?.revision !== 0n) throw damagedLog(stream.shown, 0, 0, "the start of the stream was truncated");
  return readLabel(bytesOf(first.data), stream.shown).identity;
}

export function bytesOf(data: unknown): Buffer {
  return data instanceof Uint8Array ? Buffer.from(data.buffer, data.byteOffset, data.length) : Buffer.alloc(0);
}
