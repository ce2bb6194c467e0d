// How much a message of a file resembles a stored one, which may be the same message read another way.
import { bodyDigest, type DraftOf, foldName, membersOf } from "@minutebook/core";
import { type Chat, isUnnamedUser, ungarbled } from "@minutebook/formats";

type Message = DraftOf<"message">;

export const HOUR_MS = 3_600_000;
const UNNAMED = "user";

/** Enough of a message to look for it. */
interface Outline {
  ms?: number;
  /** The speaker's clock, as if in UTC. */
  wallMs?: number;
  /** How its first line starts. */
  start: string;
}

/** Enough of a message to know it again. */
export interface Sketch extends Outline {
  speaker: string;
  channel?: string;
  members?: string;
  digest: string;
  length: number;
  /** What a lesser reader leaves in the text: the name of an attached file, or the id of a tool's call. */
  marker?: string;
}

export interface Likeness {
  clock: "same" | "misread" | "none";
  /** Speaker, words and channel are the same. */
  isExact: boolean;
  /** The copy is in another channel. */
  isMoved: boolean;
}

export function outlineOf(message: Message, text = squeezed(message.text)): Outline {
  const ms = message.time === undefined ? undefined : Date.parse(message.time);
  const wallMs = ms === undefined ? undefined : ms + (message.utcOffsetMinutes ?? 0) * 60_000;
  // A plain slice would keep the whole text in memory.
  return { ms, wallMs, start: Buffer.from(text.slice(0, 40).replace(/\n.*/s, "")).toString() };
}

export function sketchOf(message: Message): Sketch {
  const { speaker, channel, attachments, kind, callId } = message;
  const text = squeezed(message.text);
  const marker = attachments?.[0]?.uri ?? (kind === "tool_result" && callId ? `"${callId}"` : undefined);
  return {
    speaker: isUnnamedUser(speaker) ? UNNAMED : foldName(ungarbled(speaker)),
    channel: channel && ungarbled(channel),
    members: membersOf(message)?.join(),
    ...outlineOf(message, text),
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
export function keysOf({ wallMs, start }: Outline): string[] {
  if (wallMs === undefined) return [start];
  const wall = new Date(wallMs);
  const [month, day] = [wall.getUTCMonth() + 1, wall.getUTCDate()];
  const clock = `${Math.min(month, day)} ${Math.max(month, day)} ${wallMs % (12 * HOUR_MS)}`;
  return [`${clock}\n${start}`, `${clock}\n`];
}

export function compare(sketch: Sketch, message: Message, chat: Chat): Likeness | undefined {
  const other = sketchOf(message);
  const clock = clockOf(sketch, other, chat.zoneless);
  if (!clock || (sketch.members !== undefined && sketch.members !== other.members)) return undefined;
  const isMoved = sketch.channel !== undefined && other.channel !== undefined && sketch.channel !== other.channel;
  if (isMoved && !chat.renamable) return undefined;
  const inexact = { clock, isMoved, isExact: false };
  const text = squeezed(message.text);
  if (sketch.marker !== undefined && text.includes(sketch.marker)) return inexact;
  // An import may have named the user. A misread speaker has other words around the name.
  const isNamed = sketch.speaker === UNNAMED && clock !== "none";
  if (!isNamed && !` ${other.speaker} `.includes(` ${sketch.speaker} `)) return undefined;
  if (sketch.digest === other.digest && (sketch.marker === other.marker || other.marker === undefined)) {
    const isExact = sketch.speaker === other.speaker && (clock === "same" || sketch.channel === other.channel);
    return { ...inexact, isExact };
  }
  // A notice was glued to it, or a marker left in it.
  const goesOn = (clock === "none" ? /^[\n<]/ : /^(?:[\n<]|[\p{L}\p{M}]{6,40}$)/u).test(text.slice(sketch.length));
  return goesOn && bodyDigest(text.slice(0, sketch.length)) === sketch.digest ? inexact : undefined;
}

function clockOf(a: Sketch, b: Sketch, zoneless: boolean): Likeness["clock"] | undefined {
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
