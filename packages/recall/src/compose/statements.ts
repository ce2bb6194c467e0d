/* The messages and records of a recall as items of a page. A record that only quotes a message is shown as that message. */
import type { Entry, MessageRow, RecordRow } from "@minutebook/core";
import {
  citing,
  type Lens,
  messageRow,
  newerStatements,
  type Passage,
  recordRow,
  statingMessages,
  tellingMessage,
} from "@minutebook/views";
import type { Query } from "../query.js";
import { changeOf, type Newer } from "./changes.js";
import { inChannel, type Lines, lineOf, stampOf, type Words } from "./lines.js";
import type { Form, Item, Section } from "./page.js";
import { type Quotation, quotationIn } from "./quotation.js";

export interface Statement extends Item {
  mark: string;
}

interface Said extends Statement {
  span: Passage;
  /** What a record found worth keeping in it, to which it is cut when room is short. */
  quotation?: Quotation;
}

/** Where the messages and records stand among the sections of a context. */
const SECTION_ORDER = 2;
/** A message that is longer is brought in by the words that a record quotes, and not whole. */
const BROUGHT_CHARS = 300;
const LEAST_CHARS = 24;
/** A longer name of a channel is an id, which tells a reader nothing. */
const CHANNEL_CHARS = 30;
const MOST_NEEDED = 3;

export class Statements {
  readonly #query: Query;
  readonly #lens: Lens;
  readonly #lines: Lines;
  readonly #messages = new Map<number, Said>();
  readonly #records = new Map<number, Statement | undefined>();
  readonly #hasOneZone: boolean;

  /** Among speakers in several zones, headings by day would part a question from its answer. Then each line has its day. */
  constructor(query: Query, lines: Lines, found: readonly MessageRow[]) {
    this.#query = query;
    this.#lens = query.lens;
    this.#lines = lines;
    this.#hasOneZone = new Set(found.map(({ utcOffsetMinutes = 0 }) => utcOffsetMinutes)).size <= 1;
  }

  /** The first call for a message decides how much of it is shown. */
  message(row: MessageRow, span: Passage = { start: 0, end: row.text.length }): Said {
    const known = this.#messages.get(row.seq);
    if (known) return known;
    const lines = this.#lines;
    const place = this.#placeOf(row);
    const item: Said = {
      id: row.id,
      mark: lines.mark(row),
      span,
      section: place.section,
      order: [Date.parse(row.time), row.seq],
      change: () => this.#changeOfMessage(row, span),
      forms: (mayCut) =>
        shorterAndShorter(span, item.quotation, mayCut).map((part): Form => {
          const days = item.quotation?.days;
          let words: Words | undefined;
          return (isMoved, note) => {
            words ??= lines.said(row, part);
            return place.line(words, isMoved, note, isMoved ? [] : days);
          };
        }),
    };
    this.#messages.set(row.seq, item);
    return item;
  }

  /** Undefined if it may not be used. */
  messageAt(seq: number): Statement | undefined {
    const row = this.#query.passes(seq) ? messageRow(this.#lens, this.#lens.entry(seq)) : undefined;
    return row && this.message(row, { start: 0, end: Math.min(row.text.length, BROUGHT_CHARS) });
  }

  record(entry: Entry): Statement | undefined {
    if (!this.#records.has(entry.seq)) this.#records.set(entry.seq, this.#loadRecord(entry));
    return this.#records.get(entry.seq);
  }

  /** The messages that a record cites, the last first. */
  citedBy({ supports }: RecordRow): Statement[] {
    const seqs = supports.slice(-MOST_NEEDED).flatMap(({ id }) => this.#lens.find(id)?.seq ?? []);
    return seqs.reverse().flatMap((seq) => this.messageAt(seq) ?? []);
  }

  /** The messages without which, by its records, this one cannot be understood. */
  neededBy(seq: number): Statement[] {
    const rows = this.#statedIn(seq).flatMap((entry) => recordRow(this.#lens, entry) ?? []);
    return rows.filter(({ statedBy }) => statedBy).flatMap((row) => this.citedBy(row));
  }

  #loadRecord(entry: Entry): Statement | undefined {
    const lens = this.#lens;
    const told = tellingMessage(lens, entry);
    const [row, message] = [recordRow(lens, entry), messageRow(lens, told)];
    if (!row || !message) return undefined;
    const quotation = quotationIn(message.text, row.text);
    const successors = newerStatements(lens, entry);
    // A record can be corrected with no new message, and then its message is not what is out of date.
    const isOwnMatter = successors.some((successor) => successor.message.seq === told.seq);
    if (quotation && !isOwnMatter && this.#query.passes(told.seq)) {
      const said = this.message(message, message.text.length > BROUGHT_CHARS ? quotation : undefined);
      if (overlap(said.span, quotation) === quotation.end - quotation.start) {
        said.quotation ??= quotation;
        return said;
      }
    }
    const [words, place] = [this.#lines.record(row, message, quotation), this.#placeOf(message)];
    return {
      id: row.id,
      mark: words.mark,
      section: place.section,
      order: [entry.timeMs, entry.seq],
      change: () => changeOf(lens, successors, (successor) => this.#cite(successor, "record")),
      forms: () => [(isMoved, note) => place.line(words, isMoved, note)],
    };
  }

  #changeOfMessage({ seq, text }: MessageRow, span: Passage): ReturnType<typeof changeOf> {
    const lens = this.#lens;
    const all = this.#query.layers.size > 0 ? newerStatements(lens, lens.entry(seq)) : [];
    if (all.length === 0) return undefined;
    const shareOf = (record: Entry): number => {
      const quotation = quotationIn(text, lens.eventOf("record", record)?.text ?? "");
      return quotation ? overlap(span, quotation) / (span.end - span.start) : 1;
    };
    const successors = all.filter(({ older }) => shareOf(older) > 0);
    const replaced = new Map(successors.filter(({ isSure }) => isSure).map(({ older }) => [older.seq, shareOf(older)]));
    const saysMore =
      [...replaced.values()].reduce((sum, share) => sum + share, 0) < 0.5 ||
      this.#statedIn(seq).some((record) => !replaced.has(record.seq) && shareOf(record) > 0);
    return changeOf(lens, successors, (successor) => this.#cite(successor, "message"), saysMore);
  }

  /** An old message is answered by a message, and an old record by a record. */
  #cite({ newer, message }: Newer, like: "message" | "record"): { mark: string; item: Item | undefined } {
    if (!this.#query.passes(message.seq)) return { mark: this.#lines.mark(message), item: undefined };
    const record = this.record(newer);
    const isReworded = record?.id === newer.id && like === "message";
    const isShort = (messageRow(this.#lens, message)?.text.length ?? Infinity) <= BROUGHT_CHARS;
    const item = isReworded && isShort ? this.messageAt(message.seq) : record;
    return { mark: item?.mark ?? this.#lines.mark(message), item };
  }

  #statedIn(seq: number): Entry[] {
    const lens = this.#lens;
    if (this.#query.layers.size === 0) return [];
    return citing(lens, seq).filter(
      (entry) =>
        entry.type === "record" &&
        lens.standing(entry) !== "withdrawn" &&
        statingMessages(lens.view, entry).includes(seq),
    );
  }

  #placeOf(message: MessageRow): {
    section: Section;
    line(words: Words, isMoved: boolean, note?: string, more?: readonly string[]): string;
  } {
    const { day, clock, zone } = stampOf(message);
    const { channel } = message;
    const where = channel === undefined || channel.length > CHANNEL_CHARS ? [] : [inChannel(channel)];
    const heading = this.#hasOneZone ? `${[`${day} ${zone}`, ...where].join(", ")}:` : "Messages:";
    return {
      section: { heading, order: SECTION_ORDER },
      line: (words, isMoved, note, more = []) => {
        const notes = [...(note ? [note] : []), ...(this.#hasOneZone || isMoved ? [] : where), ...more];
        if (isMoved) return lineOf(words, this.#hasOneZone ? day : `${day} ${zone}`, notes);
        return lineOf(words, this.#hasOneZone ? clock : `${day} ${clock} ${zone}`, notes);
      },
    };
  }
}

function overlap(a: Passage, b: Passage): number {
  return Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
}

function shorterAndShorter(span: Passage, quotation: Passage | undefined, mayCut: boolean): Passage[] {
  const { start, end } = quotation ?? span;
  const parts = end - start < span.end - span.start ? [span, { start, end }] : [span];
  for (
    let length = Math.floor((end - start) * 0.8);
    mayCut && length >= LEAST_CHARS;
    length = Math.floor(length * 0.8)
  ) {
    parts.push({ start, end: start + length });
  }
  return parts;
}
