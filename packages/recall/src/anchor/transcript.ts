import type { Entry } from "@minutebook/core";
import {
  eventsByType,
  type MessageFacts,
  messageFacts,
  messagesByChannel,
  replies,
  type SeriesReader,
} from "@minutebook/views";
import type { Inquiry } from "../inquiry.js";
import type { Stretch } from "../plan/period.js";

/** A message, and where it stands among those of its channel. */
export interface Turn extends Omit<MessageFacts, "kind"> {
  seq: number;
  entry: Entry;
  /** Counts messages only, so that it does not depend on when a Writer added its records. An edit takes its original's. */
  place: number;
}

/** A silence longer than this ends a sitting: what follows it is no longer context. */
const PAUSE_MS = 3 * 3_600_000;
const MOST_REPLIES = 8;
const PERIOD_SCAN = 2000;

export function sameSitting(a: Turn, b: Turn): boolean {
  const turns = Math.min(4, Math.abs(a.place - b.place));
  return a.channel === b.channel && Math.abs(a.entry.timeMs - b.entry.timeMs) <= PAUSE_MS * turns;
}

/** Walks between the messages that an inquiry may use. It never yields, or passes through, any other. */
export class Transcript {
  readonly #inquiry: Inquiry;
  readonly #turns = new Map<number, Turn | undefined>();
  readonly #channels = new Map<string | undefined, SeriesReader>();

  constructor(inquiry: Inquiry) {
    this.#inquiry = inquiry;
  }

  turn(seq: number): Turn | undefined {
    if (!this.#turns.has(seq)) this.#turns.set(seq, this.#load(seq));
    return this.#turns.get(seq);
  }

  /** The message so many places later in the same sitting. */
  beside(turn: Turn, offset: number): Turn | undefined {
    const place = turn.place + offset;
    const seq = this.#channel(turn.channel).seqAt(place);
    const other = seq === undefined ? undefined : this.#inForce(seq);
    return other?.place === place && sameSitting(turn, other) ? other : undefined;
  }

  parent({ replyTo }: Turn): Turn | undefined {
    const entry = replyTo === undefined ? undefined : this.#inquiry.lens.find(replyTo);
    return entry?.type === "message" ? this.#inForce(entry.seq) : undefined;
  }

  replies({ entry }: Turn): Turn[] {
    const { lens } = this.#inquiry;
    const { id } = entry.chain === undefined ? entry : lens.entry(entry.chain);
    const found: Turn[] = [];
    for (const { seq } of replies.forwards(lens.view, [id], { through: lens.position })) {
      const reply = this.#inForce(seq);
      if (reply && found.push(reply) === MOST_REPLIES) break;
    }
    return found;
  }

  /**
   * The latest messages of a period. There is no index by time: the newest of the log are looked at whatever their
   * order, and older ones by bisection, which finds them if they were recorded in order of time.
   */
  during({ from, to }: Stretch, limit: number): Turn[] {
    const { lens } = this.#inquiry;
    const all = this.#channel(undefined);
    const timeAt = (place: number): number => lens.entry(all.seqAt(place) as number).timeMs;
    let [low, high] = [0, Math.max(0, all.length - PERIOD_SCAN)];
    const older = high;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (timeAt(middle) < to) low = middle + 1;
      else high = middle;
    }
    const found: Turn[] = [];
    const take = (place: number): void => {
      const turn = timeAt(place) >= from && timeAt(place) < to ? this.turn(all.seqAt(place) as number) : undefined;
      if (turn) found.push(turn);
    };
    for (let place = all.length - 1; place >= older && found.length < limit; place--) take(place);
    for (let place = low - 1; place >= Math.max(0, low - PERIOD_SCAN) && found.length < limit; place--) take(place);
    return found;
  }

  #inForce(seq: number): Turn | undefined {
    const { lens } = this.#inquiry;
    return this.turn(seq) ?? this.turn(lens.currentVersion(lens.entry(seq)) ?? seq);
  }

  #load(seq: number): Turn | undefined {
    const { lens, filtered, passes } = this.#inquiry;
    const entry = lens.entry(seq);
    const facts = (filtered ? passes(seq) : lens.serves(entry)) ? lens.view.get(messageFacts, [seq]) : undefined;
    if (!facts) return undefined;
    const { speaker, channel, replyTo } = facts;
    return { seq, entry, speaker, channel, replyTo, place: this.#channel(channel).rank(entry.chain ?? seq) - 1 };
  }

  /** Messages that name no channel are placed among all messages. */
  #channel(channel: string | undefined): SeriesReader {
    const { view, position } = this.#inquiry.lens;
    const reader =
      this.#channels.get(channel) ??
      (channel === undefined
        ? eventsByType.reader(view, ["message"], position)
        : messagesByChannel.reader(view, [channel], position));
    this.#channels.set(channel, reader);
    return reader;
  }
}
