/*
 * Which messages of a file the space already holds.
 *
 * An id is never used twice, so a message that is stored again in place of an erased copy is `id~1`, then `id~2`.
 * It is stored before the old copy is erased. So if the last of these ids is erased, somebody erased the message.
 */
import { setImmediate } from "node:timers/promises";
import { type DraftOf, type Entry, keyedId, membersOf } from "@minutebook/core";
import type { Chat } from "@minutebook/formats";
import { eventsByType, type Lens } from "@minutebook/views";
import { ContentKeys } from "../append/content-keys.js";
import { align, keysOf, outlineOf, type Sketch, type Stored, sketchOf } from "./alignment.js";

const CONTENT_ID = /^m[\w-]{22}(?:~\d+)?$/;
const LONG_ID = /^([^:]+):.+:([^:~]+)(?:~\d+)?$/;

/** What is kept of each message of a chat between the readings of its file. */
export interface Line {
  /** Its own, or the one that its content gives. */
  id: string;
  formerId?: string;
  hasShortId?: boolean;
  /** An export's ids may repeat in another person's export, so a copy must also have this time. */
  ms?: number;
  /** These three are for a message with no id of its own. */
  contentKey?: string;
  sketch?: Sketch;
  audience?: string[];
}

export interface Held {
  /** Oldest first. There are several only after an interrupted replacement. */
  copies: Entry[];
  isErased: boolean;
  /** The id under which it could be stored now. */
  freeId: string;
}

export async function linesOf(chat: Chat, secret: string): Promise<Line[]> {
  const [lines, keys] = [[] as Line[], new ContentKeys()];
  for await (const item of chat.items()) {
    if ("skipped" in item) continue;
    const { message, content, formerId, hasShortId } = item;
    const key = keys.next(content);
    const ms = chat.snapshot && !chat.zoneless && message.time ? Date.parse(message.time) : undefined;
    if (message.id !== undefined) lines.push({ id: message.id, formerId, hasShortId, ms });
    else {
      const last = lines.at(-1)?.audience;
      const audience = last?.join() === message.audience?.join() ? last : message.audience;
      lines.push({ id: `m${keyedId(secret, "content", [key])}`, contentKey: key, sketch: sketchOf(content), audience });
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
export async function indexOf(lens: Lens, chats: readonly Line[][]): Promise<Map<string, number[]>> {
  const index = new Map<string, number[]>();
  for (const { id, hasShortId, sketch } of chats.flat()) {
    if ((!sketch && !hasShortId) || generationsOf(lens, id).some(isLive)) continue;
    for (const key of sketch ? [...keysOf(sketch), sketch.start] : [id]) index.set(key, []);
  }
  let count = 0;
  for (const { seq } of index.size > 0
    ? eventsByType.forwards(lens.view, ["message"], { through: lens.position })
    : []) {
    if (++count % 2000 === 0) await setImmediate();
    const entry = lens.entry(seq);
    const [, app, own] = LONG_ID.exec(entry.id) ?? [];
    if (own && lens.sees(entry)) index.get(`${app}:${own}`)?.push(seq);
    const message = importedAt(lens, seq);
    for (const key of message ? keysOf(outlineOf(message)) : []) index.get(key)?.push(seq);
  }
  return index;
}

export function heldOf(lens: Lens, lines: readonly Line[], chat: Chat, index: Map<string, number[]>): Held[] {
  const generations = lines.map(({ id }) => generationsOf(lens, id));
  const isOwn = sameChatTest(lens, lines, generations);
  const held = lines.map(({ id, formerId, hasShortId, ms, sketch }, at): Held => {
    const all = generations[at] ?? [];
    const former = formerId === undefined ? [] : generationsOf(lens, formerId);
    const fuller = (hasShortId ? (index.get(id) ?? []) : []).map((seq) => lens.entry(seq));
    const own = [...former, ...all, ...fuller].filter(({ timeMs }) => ms === undefined || isZoneApart(timeMs, ms));
    const copies = own.filter((entry) => isLive(entry) && (!sketch || isOwn(entry)));
    const isErased = copies.length === 0 && own.at(-1)?.erasedAt !== undefined;
    return { copies, isErased, freeId: all.length > 0 ? `${id}~${all.length}` : id };
  });
  if (index.size === 0) return held;

  // What belongs to another chat with the same words is not looked for a second time.
  const sketches = lines.map(({ sketch }, at) =>
    generations[at]?.some(isLive) && !held[at]?.copies[0] ? undefined : sketch,
  );
  const seqs = held.map(({ copies }) => copies.at(-1)?.seq);
  align(sketches, seqs, storedIn(lens, index), chat);
  for (const [at, each] of held.entries()) {
    const seq = seqs[at];
    if (seq === undefined || each.copies.length > 0) continue;
    const entry = lens.entry(seq);
    each.isErased = !isLive(entry);
    if (isLive(entry)) each.copies.push(entry);
  }
  return held;
}

/**
 * Someone may send the same words to two chats in one minute, which gives them one id. A copy with another audience
 * is this chat's if more than that speaks for it: a second speaker, the whole file, or its start and no stranger.
 */
function sameChatTest(lens: Lens, lines: readonly Line[], generations: Entry[][]): (copy: Entry) => boolean {
  const groups = new Map<string | undefined, { speaker: string; count: number; isSame: boolean }>();
  const groupOf = new Map<Entry, { isSame: boolean }>();
  for (const [at, { sketch, audience }] of lines.entries()) {
    for (const entry of sketch ? (generations[at] ?? []) : []) {
      const copy = isLive(entry) ? lens.eventOf("message", entry) : undefined;
      if (!copy) continue;
      const { speaker } = copy;
      const group = groups.get(copy.audience?.join()) ?? { speaker, count: 0, isSame: false };
      groups.set(copy.audience?.join(), group);
      groupOf.set(entry, group);
      if (group.isSame) continue;
      const [theirs = [], ours = []] = [membersOf(copy), membersOf({ ...copy, audience })];
      const isWithin = theirs.every((member) => ours.includes(member));
      const fits = theirs.length === 0 || (isWithin && (at === 0 || ours.length === theirs.length));
      group.isSame = fits || group.speaker !== speaker || ++group.count === lines.length;
    }
  }
  return (entry) => groupOf.get(entry)?.isSame ?? false;
}

function storedIn(lens: Lens, index: Map<string, number[]>): Stored {
  return {
    withKey: (key) => index.get(key) ?? [],
    at: (seq) => ({ ms: lens.entry(seq).timeMs, message: importedAt(lens, seq) }),
    beside(from, direction) {
      for (let seq = from + direction; seq >= 1 && seq <= lens.position; seq += direction) {
        const entry = lens.entry(seq);
        if (entry.type === "message") return CONTENT_ID.test(entry.id) && lens.sees(entry) ? seq : undefined;
      }
      return undefined;
    },
  };
}

function importedAt(lens: Lens, seq: number): DraftOf<"message"> | undefined {
  const entry = lens.entry(seq);
  return CONTENT_ID.test(entry.id) && isLive(entry) && lens.sees(entry) ? lens.eventOf("message", entry) : undefined;
}

/** An older export of the same message may have named no zone. */
function isZoneApart(a: number, b: number): boolean {
  return (a - b) % 900_000 === 0 && Math.abs(a - b) <= 14 * 3_600_000;
}

function isLive({ type, erasedAt }: Entry): boolean {
  return type === "message" && erasedAt === undefined;
}
