import crypto, { createHash, randomFillSync } from "node:crypto";
import { membersOf } from "../events/drafts.js";
import { type Draft, type Header, isHeaderField, type StoredEvent } from "../events/types.js";
import { recurringId } from "./secret.js";

/** An event as it is stored: two lines of JSON. These bytes are what is hashed, so they are never written anew. */
export interface Envelope {
  header: string;
  /** Null once it has been removed. */
  body: string | null;
}

export interface SealContext {
  space: string;
  secret: string;
  appendedAt: string;
  key?: string;
}

const entropy = Buffer.alloc(4096);
let entropyUsed = entropy.length;

/** 128 random bits as 22 characters, drawn from a pool since a call into the system for each is slow. */
export function randomToken(): string {
  if (entropyUsed === entropy.length) {
    randomFillSync(entropy);
    entropyUsed = 0;
  }
  entropyUsed += 16;
  return entropy.toString("base64url", entropyUsed - 16, entropyUsed);
}

export function bodyDigest(body: string | Uint8Array): string {
  // The one-shot function takes a third of the time, but came only in Node 20.12.
  return crypto.hash?.("sha256", body, "base64url") ?? createHash("sha256").update(body).digest("base64url");
}

/** Splits the drafts of one commit into headers and salted bodies. */
export function sealEvents(
  drafts: readonly (Draft & { id: string })[],
  { space, secret, appendedAt, key }: SealContext,
  requires: readonly string[] = [],
): { header: Header; envelope: Envelope }[] {
  let lane: { channel: string | null; audienceId: string | null; id: string } | undefined;
  return drafts.map((draft, index) => {
    const header: Record<string, unknown> = { type: draft.type, id: draft.id, space, appendedAt };
    const fields: Record<string, unknown> = { salt: randomToken() };
    if (key !== undefined) header.key = key;
    if (index === 0 && requires.length > 0) header.requires = requires;
    for (const field of Object.keys(draft)) {
      const value = draft[field as keyof Draft];
      if (value !== undefined) (isHeaderField(draft.type, field) ? header : fields)[field] = value;
    }
    if (draft.type === "message" || draft.type === "verdict") {
      const members = membersOf(draft);
      const audienceId = members ? recurringId(secret, "audience", members) : null;
      if (audienceId) header.audienceId = audienceId;
      if (draft.type === "message" && (draft.kind ?? "speech") === "speech") {
        const channel = draft.channel ?? null;
        if (lane?.channel !== channel || lane.audienceId !== audienceId) {
          lane = { channel, audienceId, id: recurringId(secret, "lane", [channel, audienceId]) };
        }
        header.laneId = lane.id;
      }
    }
    const body = JSON.stringify(fields);
    header.digest = bodyDigest(body);
    return { header: header as Header, envelope: { header: JSON.stringify(header), body } };
  });
}

/** Joins a header and its body back into the fields that were appended. The header has the last word. */
export function openEvent(header: Header, body: string | null): Draft & { id: string } {
  const draft: Record<string, unknown> = { type: header.type, id: header.id };
  if (body !== null) {
    const fields = JSON.parse(body) as Record<string, unknown>;
    for (const field in fields) {
      if (field !== "salt" && field !== "__proto__" && !isHeaderField(header.type, field)) draft[field] = fields[field];
    }
  }
  for (const field in header) {
    if (isHeaderField(header.type, field)) draft[field] = header[field as keyof Header];
  }
  return draft as Draft & { id: string };
}

/** An opened event with its place in the log. */
export function stampEvent(draft: Draft, header: Header, seq: number, recordedAt: string): StoredEvent {
  const event: StoredEvent = { seq, ...draft, id: header.id, recordedAt };
  if (header.key !== undefined) event.key = header.key;
  if (header.requires !== undefined) event.requires = header.requires;
  return event;
}
