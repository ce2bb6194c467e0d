import type { Entry } from "@minutebook/core";
import {
  bisect,
  eventsByType,
  INDEXES,
  type Lens,
  type MessageFacts,
  messageFacts,
  messagesByChannel,
  messagesBySpeaker,
  messageText,
  replies,
  type SeriesReader,
  statisticsOf,
} from "@minutebook/views";
import type { Stretch } from "../plan/period.js";
import { MessageSet } from "./message-set.js";

/** A message, and where it stands among those of its channel. */
export interface Turn extends Omit<MessageFacts, "kind"> {
  seq: number;
  entry: Entry;
  /** Counts messages only, so that it does not depend on when a Writer added its records. An edit takes its original's. */
  index: number;
  /** Kept once it has been read. */
  text: string | undefined;
}

/** A silence longer than this ends a session: what follows it is no longer context. */
const PAUSE_MS = 3 * 3_600_000;
export const ASKS = /[?？؟]/;
const MOST_REPLIES = 8;
const PERIOD_SCAN = 2000;

export function sameSession(a: Turn, b: Turn): boolean {
  const turns = Math.min(4, Math.abs(a.index - b.index));
  return a.channel === b.channel && Math.abs(a.entry.timeMs - b.entry.timeMs) <= PAUSE_MS * turns;
}

export function inOrderOfTime(a: Entry, b: Entry): number {
  return a.timeMs - b.timeMs || (a.chain ?? a.seq) - (b.chain ?? b.seq);
}

/** Walks between the messages that a query may use. It never gives a turn of, or passes through, any other. */
export class Transcript {
  readonly all: MessageSet;
  readonly #lens: Lens;
  readonly #passes: ((seq: number) => boolean) | undefined;
  readonly #turns = new Map<number, Turn | undefined>();
  readonly #channels = new Map<string | undefined, SeriesReader>();

  /** Without `passes`, every message that the lens serves may be used. */
  constructor(lens: Lens, passes?: (seq: number) => boolean) {
    this.#lens = lens;
    this.#passes = passes;
    this.all = new MessageSet([this.#channel(undefined)]);
  }

  turn(seq: number): Turn | undefined {
    if (!this.#turns.has(seq)) this.#turns.set(seq, this.#load(seq));
    return this.#turns.get(seq);
  }

  /** The first so many that may be used. */
  take(seqs: Iterable<number>, limit: number): Turn[] {
    const found: Turn[] = [];
    for (const seq of seqs) {
      const turn = this.turn(seq);
      if (turn && found.push(turn) === limit) break;
    }
    return found;
  }

  /** Undefined if its body is gone. */
  text(turn: Turn): string | undefined {
    turn.text ??= messageText(this.#lens, turn.seq);
    return turn.text;
  }

  isQuestion(turn: Turn): boolean {
    return ASKS.test(this.text(turn) ?? "");
  }

  saidBy(identities: readonly string[]): MessageSet {
    const { view, position } = this.#lens;
    const lists = identities.map((id) => messagesBySpeaker.reader(view, [id], position));
    return new MessageSet(lists, statisticsOf(this.#lens, "message").hidden);
  }

  /** The messages that hold any of these terms. */
  holding(terms: readonly string[]): MessageSet {
    const { view, position } = this.#lens;
    const lists = terms.map((term) => INDEXES.message.postings.reader(view, [term], position));
    return new MessageSet(lists, statisticsOf(this.#lens, "message").hidden);
  }

  /** The message so many turns later in the same session. */
  beside(turn: Turn, offset: number): Turn | undefined {
    const index = turn.index + offset;
    const seq = this.#channel(turn.channel).seqAt(index);
    const other = seq === undefined ? undefined : this.#inForce(seq);
    return other?.index === index && sameSession(turn, other) ? other : undefined;
  }

  /** The turn, its replies, so many turns after and before it, and its parent. */
  around(turn: Turn, before: number, after: number): Turn[] {
    const found: (Turn | undefined)[] = [turn, ...this.replies(turn)];
    for (let offset = 1; offset <= after; offset++) found.push(this.beside(turn, offset));
    for (let offset = 1; offset <= before; offset++) found.push(this.beside(turn, -offset));
    return [...found, this.parent(turn)].filter((each) => each !== undefined);
  }

  parent({ replyTo }: Turn): Turn | undefined {
    const entry = replyTo === undefined ? undefined : this.#lens.find(replyTo);
    return entry?.type === "message" ? this.#inForce(entry.seq) : undefined;
  }

  replies({ entry }: Turn): Turn[] {
    const lens = this.#lens;
    const { id } = entry.chain === undefined ? entry : lens.entry(entry.chain);
    const all = replies.reader(lens.view, [id], lens.position);
    const found: Turn[] = [];
    for (let at = 0; at < all.length && found.length < MOST_REPLIES; at++) {
      const reply = this.#inForce(all.seqAt(at) as number);
      if (reply) found.push(reply);
    }
    return found;
  }

  /**
   * The seqs of a period, the latest first. There is no index by time: the newest of the log are looked at whatever their
   * order, and older ones by bisection, which finds them if they were recorded in order of time.
   */
  *during({ from, to }: Stretch): Generator<number> {
    const all = this.#channel(undefined);
    const timeAt = (index: number): number => this.#lens.entry(all.seqAt(index) as number).timeMs;
    const low = bisect(all.length - PERIOD_SCAN, (index) => timeAt(index) < to);
    for (const end of [all.length, low]) {
      for (let index = end - 1; index >= Math.max(0, end - PERIOD_SCAN); index--) {
        const timeMs = timeAt(index);
        if (timeMs >= from && timeMs < to) yield all.seqAt(index) as number;
      }
    }
  }

  #inForce(seq: number): Turn | undefined {
    return this.turn(seq) ?? this.turn(this.#lens.currentVersion(this.#lens.entry(seq)) ?? seq);
  }

  #load(seq: number): Turn | undefined {
    const lens = this.#lens;
    const entry = lens.entry(seq);
    const facts = (this.#passes?.(seq) ?? lens.serves(entry)) ? lens.view.get(messageFacts, [seq]) : undefined;
    if (!facts) return undefined;
    const { speaker, channel, replyTo } = facts;
    const index = entry.chain === undefined ? facts.index : this.#channel(channel).rank(entry.chain) - 1;
    return { seq, entry, speaker, channel, replyTo, index, text: undefined };
  }

  /** Messages that name no channel are placed among all messages. */
  #channel(channel: string | undefined): SeriesReader {
    const { view, position } = this.#lens;
    const reader =
      this.#channels.get(channel) ??
      (channel === undefined
        ? eventsByType.reader(view, ["message"], position)
        : messagesByChannel.reader(view, [channel], position));
    this.#channels.set(channel, reader);
    return reader;
  }
}
