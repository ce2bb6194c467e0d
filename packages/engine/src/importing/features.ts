// How much a message of a file resembles a stored one, which may be the same message read another way.
import { bodyDigest, type DraftOf, foldName, membersOf } from "@minutebook/core";
import { type Chat, isUnnamedUser, ungarbled } from "@minutebook/formats";

type Message = DraftOf<"message">;

export const HOUR_MS = 3_600_000;
const UNNAMED = "user";
const WESTERN = "windows-1252";
const ALL_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => byte);
/** Unless it streams, Node 20 decodes this as Latin-1. */
const WESTERN_CHARS = new TextDecoder(WESTERN).decode(ALL_BYTES, { stream: true });

/** Enough of a message to look for it. */
interface SearchKey {
  ms?: number;
  /** The speaker's clock, as if in UTC. */
  wallMs?: number;
  /** How its first line starts. */
  start: string;
}

/** Enough of a message to know it again. */
export interface Features extends SearchKey {
  speaker: string;
  channel?: string;
  members?: string;
  digest: string;
  length: number;
  /** What a lesser reader leaves in the text: the name of an attached file, or the id of a tool's call. */
  marker?: string;
}

export interface Match {
  clock: "same" | "misread" | "none";
  /** Speaker, words and channel are the same. */
  isExact: boolean;
  /** The copy is in another channel. */
  isMoved: boolean;
}

export function searchKeyOf(message: Message, text = squeezed(message.text)): SearchKey {
  const ms = message.time === undefined ? undefined : Date.parse(message.time);
  const wallMs = ms === undefined ? undefined : ms + (message.utcOffsetMinutes ?? 0) * 60_000;
  // A plain slice would keep the whole text in memory.
  return { ms, wallMs, start: Buffer.from(text.slice(0, 40).replace(/\n.*/s, "")).toString() };
}

export function featuresOf(message: Message): Features {
  const { speaker, channel, attachments, kind, callId } = message;
  const text = squeezed(message.text);
  const marker = attachments?.[0]?.uri ?? (kind === "tool_result" && callId ? `"${callId}"` : undefined);
  return {
    speaker: isUnnamedUser(speaker) ? UNNAMED : foldName(ungarbled(speaker)),
    channel: channel && ungarbled(channel),
    members: membersOf(message)?.join(),
    ...searchKeyOf(message, text),
    digest: bodyDigest(text),
    length: text.length,
    marker: marker && squeezed(marker),
  };
}

function squeezed(text: string): string {
  return ungarbled(text)
    .replace(/[^\S\n]|\p{Cf}/gu, "")
    .trim();
}

/** Where to look for a message, the narrowest first. No misreading of a date changes its part of the key. */
export function keysOf({ wallMs, start }: SearchKey): string[] {
  if (wallMs === undefined) return [start];
  const wall = new Date(wallMs);
  const [month, day] = [wall.getUTCMonth() + 1, wall.getUTCDate()];
  const clock = `${Math.min(month, day)} ${Math.max(month, day)} ${wallMs % (12 * HOUR_MS)}`;
  return [`${clock}\n${start}`, `${clock}\n`];
}

export function compare(features: Features, message: Message, chat: Chat): Match | undefined {
  const match = matchOf(features, message, chat);
  const mended = match ? undefined : recoded(message, chat);
  const mendedMatch = mended && matchOf(features, mended, chat);
  return mendedMatch ? { ...mendedMatch, isExact: false } : match;
}

/** What a stored message would say, had its bytes been read in this chat's code page and not as Western text. */
export function recoded(message: Message, { encoding }: Chat): Message | undefined {
  if (encoding.startsWith("utf") || encoding === WESTERN) return undefined;
  const recode = (text: string): string => {
    const bytes = [...text].map((char) => WESTERN_CHARS.indexOf(char));
    return bytes.includes(-1) ? text : new TextDecoder(encoding).decode(Uint8Array.from(bytes));
  };
  const { speaker, text, channel, audience } = message;
  const names = { speaker: recode(speaker), channel: channel && recode(channel), audience: audience?.map(recode) };
  return { ...message, ...names, text: recode(text) };
}

function matchOf(features: Features, message: Message, chat: Chat): Match | undefined {
  const other = featuresOf(message);
  const clock = clockOf(features, other, chat.zoneless);
  if (!clock || (features.members !== undefined && features.members !== other.members)) return undefined;
  const isMoved = features.channel !== undefined && other.channel !== undefined && features.channel !== other.channel;
  if (isMoved && !chat.renamable) return undefined;
  const inexact = { clock, isMoved, isExact: false };
  const text = squeezed(message.text);
  if (features.marker !== undefined && text.includes(features.marker)) return inexact;
  // An import may have named the user. A misread speaker has other words around the name.
  const isNamed = features.speaker === UNNAMED && clock !== "none";
  if (!isNamed && !` ${other.speaker} `.includes(` ${features.speaker} `)) return undefined;
  if (features.digest === other.digest && (features.marker === other.marker || other.marker === undefined)) {
    const isExact = features.speaker === other.speaker && (clock === "same" || features.channel === other.channel);
    return { ...inexact, isExact };
  }
  // A notice was glued to it, or a marker left in it.
  const goesOn = (clock === "none" ? /^[\n<]/ : /^(?:[\n<]|[\p{L}\p{M}]{6,40}$)/u).test(text.slice(features.length));
  return goesOn && bodyDigest(text.slice(0, features.length)) === features.digest ? inexact : undefined;
}

function clockOf(a: Features, b: Features, zoneless: boolean): Match["clock"] | undefined {
  if (b.wallMs === undefined) return "none";
  if (a.wallMs === undefined) return undefined;
  if (a.ms === b.ms || (zoneless && a.wallMs === b.wallMs)) return "same";
  // A zone has no 02:30 on the day that its clocks go forward, and makes it 03:30.
  if (zoneless && Math.abs(a.wallMs - b.wallMs) === HOUR_MS) return "misread";
  if (!zoneless || keysOf(a)[1] !== keysOf(b)[1]) return undefined;
  // The other half of the day, day and month the other way round, or another calendar.
  const years = Math.abs(new Date(a.wallMs).getUTCFullYear() - new Date(b.wallMs).getUTCFullYear());
  return years === 0 || years > 20 ? "misread" : undefined;
}
