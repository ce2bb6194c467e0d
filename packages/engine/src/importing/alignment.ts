/*
 * Finds the stored copy of a message that has no id of its own, when the file was read another way the first time: in
 * another zone or date order, or by a reader that has since been mended.
 *
 * 1. The same words from the same speaker at the same time on the clock are the same message.
 * 2. Anything less counts only in a run: neighbours in the file that resemble neighbours in the space.
 * 3. An erased copy has no words left, so it is known by its instant, beside a copy that has.
 */
import type { DraftOf, Entry } from "@minutebook/core";
import type { Chat } from "@minutebook/formats";
import type { Lens } from "@minutebook/views";
import { compare, type Features, HOUR_MS, keysOf, type Match } from "./features.js";

const CONTENT_ID = /^m[\w-]{22}(?:~\d+)?$/;
/** How many messages on either side a run may pass over, since a mended reader keeps more or fewer. */
const GAP = 3;
const MOST_SEEDS = 8;
/** So many messages in a row do not agree by chance. */
const LONG_RUN = { timed: 3, untimed: 20 };

/** A message of the file, and the seq of its copy once that is known. */
export interface Slot {
  features?: Features;
  seq?: number;
}

interface Pair extends Match {
  index: number;
  seq: number;
}

/** The seqs of the stored messages that have a key among their `keysOf`, in order. */
export type Index = Map<string, number[]>;

/** Gives a seq to each slot that lacks one and has a copy. */
export function align(lens: Lens, slots: Slot[], stored: Index, chat: Chat): void {
  const taken = new Set(slots.map(({ seq }) => seq));
  const take = ({ index, seq }: Pick<Pair, "index" | "seq">): void => {
    (slots[index] as Slot).seq = seq;
    taken.add(seq);
  };
  const pairsOf = (index: number, seqs: number[]): Pair[] =>
    seqs.flatMap((seq) => {
      const features = slots[index]?.seq === undefined && !taken.has(seq) ? slots[index]?.features : undefined;
      const message = features && importedMessage(lens, lens.entry(seq));
      const match = features && message && compare(features, message, chat);
      return match ? { index, seq, ...match } : [];
    });
  const runFrom = (first: Pair, direction: number): Pair[] => {
    const run = [first];
    for (let [last, index] = [first, first.index + 1]; index <= last.index + GAP; index++) {
      for (const { seq } of following(lens, last.seq, direction)) {
        const [pair] = pairsOf(index, [seq]);
        if (!pair) continue;
        run.push(pair);
        last = pair;
        break;
      }
    }
    return run;
  };

  let isWholeSoFar = true;
  for (const [index, slot] of slots.entries()) {
    const { features } = slot;
    if (features && slot.seq === undefined) {
      const seeds = Array.from(following(lens, slots[index - 1]?.seq, 1), ({ seq }) => seq);
      for (const key of [...keysOf(features), features.start]) {
        const seqs = stored.get(key)?.slice(0, 16 * MOST_SEEDS) ?? [];
        seeds.push(...seqs.filter((seq) => !taken.has(seq)).slice(0, MOST_SEEDS));
      }
      // Some exports list the newest first, and were once stored so.
      const run = pairsOf(index, [...new Set(seeds)])
        .flatMap((pair) => [runFrom(pair, 1), ...(pair.clock === "none" && features.ms ? [runFrom(pair, -1)] : [])])
        .filter((each) => isConvincing(each, slots, isWholeSoFar))
        .reduce((longest, each) => (each.length > longest.length ? each : longest), []);
      for (const pair of run) take(pair);
    }
    isWholeSoFar &&= slot.seq !== undefined || features?.length === 0;
  }

  for (const direction of [1, -1]) {
    let last: Slot | undefined;
    for (const index of direction > 0 ? slots.keys() : [...slots.keys()].reverse()) {
      const slot = slots[index] as Slot;
      const [next] = slot.seq === undefined ? following(lens, last?.seq, direction) : [];
      if (last?.seq && next?.erasedAt !== undefined && !taken.has(next.seq)) {
        const stepMs = Number(slot.features?.ms) - Number(last.features?.ms);
        if ((next.timeMs - lens.entry(last.seq).timeMs - stepMs) % HOUR_MS === 0) take({ index, seq: next.seq });
      }
      if (slot.seq !== undefined) last = slot;
    }
  }
}

/** Undefined unless it took its id from its content, and can be read. */
export function importedMessage(lens: Lens, entry: Entry): DraftOf<"message"> | undefined {
  const isReadable = entry.type === "message" && entry.erasedAt === undefined && lens.sees(entry);
  return isReadable && CONTENT_ID.test(entry.id) ? lens.eventOf("message", entry) : undefined;
}

/** The next few messages in a direction, up to one that has an id of its own or is hidden. */
function* following(lens: Lens, from: number | undefined, direction: number): Generator<Entry> {
  for (
    let seq = Number(from) + direction, count = 0;
    seq >= 1 && seq <= lens.position && count < GAP;
    seq += direction
  ) {
    const entry = lens.entry(seq);
    if (entry.type !== "message") continue;
    if (!CONTENT_ID.test(entry.id) || !lens.sees(entry)) return;
    count++;
    yield entry;
  }
}

function isConvincing(run: Pair[], slots: readonly Slot[], isWholeSoFar: boolean): boolean {
  const [first, last] = [run[0] as Pair, run.at(-1) as Pair];
  const features = slots[first.index]?.features;
  const isToTheEnd = last.index === slots.length - 1;
  // People do post the same words to two channels.
  if (first.isMoved) return run.length >= LONG_RUN.untimed || (isWholeSoFar && run.length > (isToTheEnd ? 1 : 2));
  if (first.clock === "none") {
    // Had it been read the same way from its start, its ids would have been the same.
    const differs = features?.ms !== undefined || run.some(({ isExact }) => !isExact);
    return run.length >= LONG_RUN.untimed || (isWholeSoFar && differs && (isToTheEnd || run.length >= LONG_RUN.timed));
  }
  if (first.clock === "same" && (first.isExact || features?.marker !== undefined)) return true;
  const isWhole = isWholeSoFar && (run.length > 1 || (isToTheEnd && !first.isExact));
  const isAnchored = [-1, 1].some((step) => Math.abs(Number(slots[first.index + step]?.seq) - first.seq) <= GAP);
  return isAnchored || isWhole || run.length >= LONG_RUN.timed;
}
