/*
 * Which messages of a file the space already holds.
 *
 * An id is never used twice, so a message that is stored again in place of an erased copy is `id~1`, then `id~2`.
 * It is stored before the old copy is erased. So if the last of these ids is erased, somebody erased the message.
 */
import { setImmediate } from "node:timers/promises";
import { type Entry, keyedId, membersOf } from "@minutebook/core";
import type { Chat } from "@minutebook/formats";
import { eventsByType, type Lens } from "@minutebook/views";
import { ContentKeys } from "../append/content-keys.js";
import { align, type Index, importedMessage, type Slot } from "./alignment.js";
import { type Features, featuresOf, HOUR_MS, keysOf, recoded, searchKeyOf } from "./features.js";

const LONG_ID = /^([^:]+):.+:([^:~]+)(?:~\d+)?$/;

/** What is kept of each message of a chat between the readings of its file, and what the space holds of it. */
export interface Line {
  /** Its own, or the one that its content gives. */
  id: string;
  formerId?: string;
  hasShortId?: boolean;
  /** An export's ids may repeat in another person's export, so a copy must also have this time. */
  ms?: number;
  /** These three are for a message with no id of its own. */
  contentKey?: string;
  features?: Features;
  audience?: string[];
  /** Oldest first. There are several only after an interrupted replacement. */
  copies: Entry[];
  isErased?: boolean;
  /** The id under which it could be stored now, where `id` is used up. */
  freeId?: string;
  /** It is to be stored again, in place of its copies. */
  isRenewed?: boolean;
}

export async function linesOf(chat: Chat, secret: string): Promise<Line[]> {
  const [lines, keys] = [[] as Line[], new ContentKeys()];
  for await (const { message, content, formerId, hasShortId } of chat.items()) {
    const contentKey = keys.next(content);
    const ms = chat.snapshot && !chat.zoneless && message.time ? Date.parse(message.time) : undefined;
    if (message.id !== undefined) lines.push({ id: message.id, formerId, hasShortId, ms, copies: [] });
    else {
      const last = lines.at(-1)?.audience;
      const audience = last?.join() === message.audience?.join() ? last : message.audience;
      const id = `m${keyedId(secret, "content", [contentKey])}`;
      lines.push({ id, contentKey, features: featuresOf(content), audience, copies: [] });
    }
  }
  return lines;
}

/** Every event that has had this id, oldest first. */
export function generationsOf(lens: Lens, id: string): Entry[] {
  const entries: Entry[] = [];
  for (let entry = lens.find(id); entry; entry = lens.find(`${id}~${entries.length}`)) entries.push(entry);
  return entries;
}

/** Reads the space's imported messages once, for all the lines whose ids it does not know. */
export async function indexOf(lens: Lens, lines: readonly Line[]): Promise<Index> {
  const index: Index = new Map();
  for (const { id, hasShortId, features } of lines) {
    if ((!features && !hasShortId) || generationsOf(lens, id).some(isLive)) continue;
    for (const key of features ? [...keysOf(features), features.start] : [id]) index.set(key, []);
  }
  if (index.size === 0) return index;
  let count = 0;
  for (const { seq } of eventsByType.forwards(lens.view, ["message"], { through: lens.position })) {
    if (++count % 2000 === 0) await setImmediate();
    const entry = lens.entry(seq);
    const [, app, own] = LONG_ID.exec(entry.id) ?? [];
    if (own && lens.sees(entry)) index.get(`${app}:${own}`)?.push(seq);
    const message = importedMessage(lens, entry);
    for (const key of message ? keysOf(searchKeyOf(message)) : []) index.get(key)?.push(seq);
  }
  return index;
}

/** Notes on each line what the space holds of it: by its id, and failing that, by its likeness. */
export function findCopies(lens: Lens, lines: readonly Line[], chat: Chat, index: Index): void {
  const generations = lines.map(({ id }) => generationsOf(lens, id));
  const isOwn = sameChatTest(lens, lines, chat, generations);
  const slots = lines.map((line, at): Slot => {
    const { id, formerId, hasShortId, ms, features } = line;
    const all = generations[at] ?? [];
    const former = formerId === undefined ? [] : generationsOf(lens, formerId);
    const fuller = (hasShortId ? (index.get(id) ?? []) : []).map((seq) => lens.entry(seq));
    const own = [...former, ...all, ...fuller].filter(({ timeMs }) => ms === undefined || isZoneApart(timeMs, ms));
    line.copies = own.filter((entry) => isLive(entry) && (!features || isOwn(entry)));
    line.isErased = line.copies.length === 0 && own.at(-1)?.erasedAt !== undefined;
    line.freeId = all.length > 0 ? `${id}~${all.length}` : undefined;
    // What belongs to another chat with the same words is not looked for a second time.
    return all.some(isLive) && line.copies.length === 0 ? {} : { features, seq: line.copies.at(-1)?.seq };
  });
  if (index.size > 0) align(lens, slots, index, chat);
  for (const [at, line] of lines.entries()) {
    const seq = line.copies.length === 0 ? slots[at]?.seq : undefined;
    if (seq === undefined) continue;
    line.isErased = !isLive(lens.entry(seq));
    if (!line.isErased) line.copies.push(lens.entry(seq));
  }
}

/**
 * Someone may send the same words to two chats in one minute, which gives them one id. A copy with another audience
 * is this chat's if more than that speaks for it: a second speaker, the whole file, or its start and no stranger.
 */
function sameChatTest(
  lens: Lens,
  lines: readonly Line[],
  chat: Chat,
  generations: Entry[][],
): (copy: Entry) => boolean {
  const groups = new Map<string | undefined, { speaker: string; count: number; isSame: boolean }>();
  const groupOf = new Map<Entry, { isSame: boolean }>();
  for (const [at, { features, audience }] of lines.entries()) {
    for (const entry of features ? (generations[at] ?? []) : []) {
      const copy = isLive(entry) ? lens.eventOf("message", entry) : undefined;
      if (!copy) continue;
      const { speaker } = copy;
      const group = groups.get(copy.audience?.join()) ?? { speaker, count: 0, isSame: false };
      groups.set(copy.audience?.join(), group);
      groupOf.set(entry, group);
      if (group.isSame) continue;
      const [theirs = [], ours = []] = [membersOf(copy), membersOf({ ...copy, audience })];
      const mended = membersOf(recoded(copy, chat) ?? copy) ?? [];
      const isWithin = [theirs, mended].some((members) => members.every((member) => ours.includes(member)));
      const fits = theirs.length === 0 || (isWithin && (at === 0 || ours.length === theirs.length));
      group.isSame = fits || group.speaker !== speaker || ++group.count === lines.length;
    }
  }
  return (entry) => groupOf.get(entry)?.isSame ?? false;
}

/** An older export of the same message may have named no zone. */
function isZoneApart(a: number, b: number): boolean {
  return (a - b) % 900_000 === 0 && Math.abs(a - b) <= 14 * HOUR_MS;
}

function isLive({ type, erasedAt }: Entry): boolean {
  return type === "message" && erasedAt === undefined;
}
