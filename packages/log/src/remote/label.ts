import { randomUUID } from "node:crypto";
import { MinutebookError, tryJson } from "@minutebook/core";

/** How commits are laid out in a topic or a stream. */
const LAYOUT = 1;

/** The first record of a remote log. It gives the log an identity, which neither kind of server reports. */
export interface Label {
  identity: string;
  partitions: number;
}

export function newLabel(partitions: number): Buffer {
  return Buffer.from(JSON.stringify({ minutebook: LAYOUT, identity: randomUUID(), partitions }));
}

export function readLabel(bytes: Uint8Array | null | undefined, shown: string): Label {
  const fields: Record<string, unknown> = Object(tryJson(Buffer.from(bytes ?? []).toString()));
  const { minutebook, identity, partitions } = fields;
  if (typeof minutebook === "number" && minutebook > LAYOUT) {
    throw new MinutebookError("invalid", `${shown} was written by a newer Minutebook. Upgrade to open it.`);
  }
  if (minutebook === LAYOUT && typeof identity === "string" && typeof partitions === "number") {
    return { identity, partitions };
  }
  const message = `${shown} does not start as a Minutebook log does: it is someone else's, or its first record is damaged`;
  throw new MinutebookError("conflict", `${message}. Choose another name, or restore it.`);
}

export function missingLog(shown: string): MinutebookError {
  return new MinutebookError("not_found", `There is no Minutebook log at ${shown}. Check the address.`);
}

export function replacedLog(shown: string): MinutebookError {
  const fault = `${shown} is not the log that this node has followed: that one was deleted or made anew, or is elsewhere`;
  const remedy = 'Check the address, restore the log, or drop what the node holds with "minutebook rebuild"';
  return new MinutebookError("conflict", `${fault}. ${remedy}.`);
}

export function damagedLog(shown: string, partition: number, offset: number, fault: string): MinutebookError {
  const message = `Partition ${partition} of ${shown} is halted at offset ${offset}: ${fault}`;
  return new MinutebookError("corrupt", `${message}. Read from a sound replica, or restore the log from a backup.`);
}
