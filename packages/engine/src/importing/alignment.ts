/*
 * Finds the stored copy of a message that has no id of its own, when the file was read another way the first time: in
 * another zone or date order, or by a reader that has since been mended.
 *
 * 1. The same words from the same speaker at the same time on the clock are the same message.
 * 2. Anything less counts only in a run: neighbours in the file that resemble neighbours in the space.
 * 3. An erased copy has no words left, so it is known by its instant, beside a copy that has.
 */
import { bodyDigest, type DraftOf, foldName, membersOf } from "@minutebook/core";
import { type Chat, isUnnamedUser, ungarbled } from "@minutebook/formats";

type Message = DraftOf<"message">;
type Traits = Pick<Chat, "zoneless" | "renamable">;

const HALF_DAY_MS = 43_200_000;
/** How many messages on either side a run may pass over, since a mended reader keeps more or fewer. */
const GAP = 3;
const MOST_SEEDS = 8;
const UNNAMED = "user";
/** So many messages in a row do not agree by chance. */
const LONG_RUN = { timed: 3, untimed: 20 };

/** Enough of a message to know it again. */
export interface Sketch {
  speaker: string;
  channel?: string;
  members?: string;
  ms?: number;
  /** The speaker's clock, as if in UTC. */
  wallMs?: number;
  digest: string;
  length: number;
  /** How its first line starts. */
  start: string;
  /** What a lesser reader leaves in the text: the name of an attached file, or the id of a tool's call. */
  marker?: string;
}

/** The messages of a space that took their ids from their content. */
export interface Stored {
  /** The seqs that have this among their `keysOf`, in order. */
  withKey(key: string): number[];
  /** The next message in that direction. */
  beside(seq: number, direction: number): number | undefined;
  /** Only `ms` is left of one that was erased. */
  at(seq: number): { ms: number; message?: Message };
}

/** The cheap part of a sketch: enough for `keysOf`. */
export function outlineOf(message: Message, text = squeezed(message.text)): Pick<Sketch, "ms" | "wallMs" | "start"> {
  const ms = message.time === undefined ? undefined : Date.parse(message.time);
  const wallMs = ms === undefined ? undefined : ms + (message.utcOffsetMinutes ?? 0) * 60_000;
  // A plain slice would keep the whole text in memory.
  return { ms, wallMs, start: Buffer.from(text.slice(0, 40).replace(/\n.*/s, "")).toString() };
}

export function sketchOf(message: Message): Sketch {
  const { speaker, channel, attachments, kind, callId } = message;
  const text = squeezed(message.text);
  const { ms, wallMs, start } = outlineOf(message, text);
  const marker = attachments?.[0]?.uri ?? (kind === "tool_result" && callId ? `"${callId}"` : undefined);
  return {
    speaker: isUnnamedUser(speaker) ? UNNAMED : foldName(ungarbled(speaker)),
    channel: channel && ungarbled(channel),
    members: membersOf(message)?.join(),
    ms,
    wallMs,
    start,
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
export function keysOf({ wallMs, start }: Pick<Sketch, "wallMs" | "start">): string[] {
  if (wallMs === undefined) return [start];
  const wall = new Date(wallMs);
  const [month, day] = [wall.getUTCMonth() + 1, wall.getUTCDate()];
  const clock = `${Math.min(month, day)} ${Math.max(month, day)} ${wallMs % HALF_DAY_MS}`;
  return [`${clock}\n${start}`, `${clock}\n`];
}

interface Pair {
  index: number;
  seq: number;
  clock: "same" | "misread" | "none";
  /** Speaker, words and channel are the same. */
  isExact: boolean;
  /** The copy is in another channel. */
  isMoved: boolean;
}

/** Fills the gaps of `copies`, which has the seq of each message that is known by its id. */
export function align(
  sketches: readonly (Sketch | undefined)[],
  copies: (number | undefined)[],
  stored: Stored,
  chat: Traits,
): void {
  const taken = new Set(copies);
  const pairOf = (index: number, seq: number): Pair | undefined => {
    const sketch = copies[index] === undefined && !taken.has(seq) ? sketches[index] : undefined;
    const message = sketch && stored.at(seq).message;
    const likeness = sketch && message && compare(sketch, message, chat);
    return likeness && { index, seq, ...likeness };
  };
  function* following(from: number | undefined, direction: number): Generator<number> {
    for (let [seq, steps] = [from, 0]; seq !== undefined && steps < GAP; steps++) {
      seq = stored.beside(seq, direction);
      if (seq !== undefined) yield seq;
    }
  }
  const runFrom = (first: Pair, direction: number): Pair[] => {
    const run = [first];
    for (let [last, index] = [first, first.index + 1]; index <= last.index + GAP; index++) {
      for (const seq of following(last.seq, direction)) {
        const pair = pairOf(index, seq);
        if (!pair) continue;
        run.push(pair);
        last = pair;
        break;
      }
    }
    return run;
  };

  let isWholeSoFar = true;
  for (const [index, sketch] of sketches.entries()) {
    if (sketch && copies[index] === undefined) {
      const seeds = new Set(following(copies[index - 1], 1));
      for (const key of new Set([...keysOf(sketch), sketch.start])) {
        const seqs = stored.withKey(key);
        for (const seq of seqs
          .slice(0, 16 * MOST_SEEDS)
          .filter((each) => !taken.has(each))
          .slice(0, MOST_SEEDS))
          seeds.add(seq);
      }
      // Some exports list the newest first, and were once stored so.
      const run = [...seeds]
        .flatMap((seq) => pairOf(index, seq) ?? [])
        .flatMap((pair) => [runFrom(pair, 1), ...(pair.clock === "none" && sketch.ms ? [runFrom(pair, -1)] : [])])
        .filter((each) => isConvincing(each, { isWholeSoFar, sketches, isAnchored: isBeside(each, copies) }))
        .reduce((longest, each) => (each.length > longest.length ? each : longest), []);
      for (const pair of run) {
        copies[pair.index] = pair.seq;
        taken.add(pair.seq);
      }
    }
    isWholeSoFar &&= copies[index] !== undefined || sketch?.length === 0;
  }
  for (const direction of [1, -1]) findErased(sketches, copies, stored, taken, direction);
}

function isBeside([first]: Pair[], copies: readonly (number | undefined)[]): boolean {
  const isNear = (offset: number): boolean =>
    Math.abs((copies[(first?.index ?? 0) + offset] ?? -GAP) - (first?.seq ?? 0)) <= GAP;
  return isNear(-1) || isNear(1);
}

function isConvincing(
  run: Pair[],
  {
    isWholeSoFar,
    isAnchored,
    sketches,
  }: { isWholeSoFar: boolean; isAnchored: boolean; sketches: readonly (Sketch | undefined)[] },
): boolean {
  const [first, last] = [run[0] as Pair, run.at(-1) as Pair];
  const sketch = sketches[first.index];
  const isToTheEnd = last.index === sketches.length - 1;
  // People do post the same words to two channels.
  if (first.isMoved) return run.length >= LONG_RUN.untimed || (isWholeSoFar && run.length > (isToTheEnd ? 1 : 2));
  if (first.clock === "none") {
    // Had it been read the same way from its start, its ids would have been the same.
    const differs = sketch?.ms !== undefined || run.some(({ isExact }) => !isExact);
    return run.length >= LONG_RUN.untimed || (isWholeSoFar && differs && (isToTheEnd || run.length >= LONG_RUN.timed));
  }
  if (first.clock === "same" && (first.isExact || sketch?.marker !== undefined)) return true;
  const isWhole = isWholeSoFar && (run.length > 1 || (isToTheEnd && !first.isExact));
  return isAnchored || isWhole || run.length >= LONG_RUN.timed;
}

function compare(sketch: Sketch, message: Message, chat: Traits): Omit<Pair, "index" | "seq"> | undefined {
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
    return {
      ...inexact,
      isExact: sketch.speaker === other.speaker && (clock === "same" || sketch.channel === other.channel),
    };
  }
  // A notice was glued to it, or a marker left in it.
  const goesOn = (clock === "none" ? /^[\n<]/ : /^(?:[\n<]|[\p{L}\p{M}]{6,40}$)/u).test(text.slice(sketch.length));
  return goesOn && bodyDigest(text.slice(0, sketch.length)) === sketch.digest ? inexact : undefined;
}

function clockOf(a: Sketch, b: Sketch, zoneless: boolean): Pair["clock"] | undefined {
  if (b.wallMs === undefined) return "none";
  if (a.wallMs === undefined) return undefined;
  if (a.ms === b.ms || (zoneless && a.wallMs === b.wallMs)) return "same";
  // A zone has no 02:30 on the day that its clocks go forward, and makes it 03:30.
  if (zoneless && Math.abs(a.wallMs - b.wallMs) === 3_600_000) return "misread";
  if (!zoneless || keysOf(a)[1] !== keysOf(b)[1]) return undefined;
  // The other half of the day, day and month the other way round, or another calendar.
  const years = Math.abs(new Date(a.wallMs).getUTCFullYear() - new Date(b.wallMs).getUTCFullYear());
  return years === 0 || years > 20 ? "misread" : undefined;
}

function findErased(
  sketches: readonly (Sketch | undefined)[],
  copies: (number | undefined)[],
  stored: Stored,
  taken: Set<number | undefined>,
  direction: number,
): void {
  let last: { index: number; seq: number } | undefined;
  for (let index = direction > 0 ? 0 : sketches.length - 1; index >= 0 && index < sketches.length; index += direction) {
    const next = last && copies[index] === undefined ? stored.beside(last.seq, direction) : undefined;
    if (last && next !== undefined && !taken.has(next) && !stored.at(next).message) {
      const stepMs = (sketches[index]?.ms ?? Number.NaN) - (sketches[last.index]?.ms ?? Number.NaN);
      if (Math.abs(stored.at(next).ms - stored.at(last.seq).ms - stepMs) % 3_600_000 === 0) {
        copies[index] = next;
        taken.add(next);
      }
    }
    const seq = copies[index];
    if (seq !== undefined) last = { index, seq };
  }
}
