// A framework's own object must come back exactly as it was given. It travels as JSON in a message's metadata, which
// is neither searched nor read by a Writer, while the message's text holds what is worth finding.
import {
  type EventInput,
  type MessageInput,
  type MessageRow,
  type MessagesOptions,
  MinutebookError,
  messageOf,
  type Reason,
  randomToken,
} from "@minutebook/core";
import { piecesOf, TEXT_CHARS } from "./commits.js";
import type { MemorySpace } from "./space.js";

/** At three bytes a character, this leaves a quarter of a message's metadata for other fields. */
const PART_CHARS = 16_000;
const PARTS_CHANNEL = "minutebook:parts";
const PAGE = 500;

export function newId(): string {
  return `e${randomToken()}`;
}

/** Refuses what JSON would change without a word. */
export function jsonOf(value: unknown, what: string): string {
  try {
    return JSON.stringify(value, (_, field: unknown) => {
      const isLost = field instanceof Map || field instanceof Set || field instanceof ArrayBuffer;
      if (isLost || ArrayBuffer.isView(field)) throw new Error(`it holds a ${field.constructor.name}`);
      return field;
    });
  } catch (cause) {
    const message = `${what} cannot be stored as JSON: ${messageOf(cause)}. Use plain values, and base64 for bytes.`;
    throw new MinutebookError("invalid", message, { cause });
  }
}

/**
 * The events that store a document. What its message cannot hold goes before it, so it is never seen incomplete. With
 * `apart` all of it does, so that it can be erased without its message.
 */
export function documentEvents(message: MessageInput, json: string, apart = false): EventInput[] {
  const id = newId();
  const [first = "", ...rest] = [...(apart ? [""] : []), ...piecesOf(json, PART_CHARS)];
  const { speaker, audience, byAgent } = message;
  const part = {
    type: "message",
    speaker,
    audience,
    byAgent,
    kind: "system",
    text: "",
    channel: PARTS_CHANNEL,
  } as const;
  const metadata = { ...message.metadata, json: first, ...(rest.length > 0 && { parts: rest.length }) };
  return [
    ...rest.map((piece) => ({ ...part, id: newId(), callId: id, metadata: { json: piece } })),
    { ...message, id, text: piecesOf(message.text, TEXT_CHARS)[0] ?? "", metadata },
  ];
}

/** Undefined if a part of it has been erased or retracted. */
export async function readDocument<T>(space: MemorySpace, row: MessageRow): Promise<T | undefined> {
  const count = Number(row.metadata?.parts ?? 0);
  const parts = count > 0 ? await space.messages({ channel: PARTS_CHANNEL, callId: row.id, limit: count }) : [];
  if (parts.length < count) return undefined;
  return JSON.parse([row, ...parts].map(({ metadata }) => metadata?.json).join(""));
}

export async function* newestFirst(
  space: MemorySpace,
  query: MessagesOptions,
  first = PAGE,
): AsyncGenerator<MessageRow> {
  let before: number | undefined;
  for (let limit = Math.max(1, Math.min(first, PAGE)); ; limit = PAGE) {
    const page = await space.messages({ ...query, before, limit });
    yield* page.toReversed();
    if (page.length < limit) return;
    before = page[0]?.seq;
  }
}

export function withdrawal({ id }: MessageRow, reason: Reason, actor: string): EventInput {
  return { type: "invalidation", id: newId(), target: { id }, reason, actor };
}
