/* The turns around the messages that were found: those that they need, and those in which others took part. */
import { messageRow, type Passage, passagesOf } from "@minutebook/views";
import type { Ranked, Said } from "../anchor/ranked.js";
import { Transcript, type Turn } from "../anchor/transcript.js";
import type { Inquiry } from "../inquiry.js";
import { isRelated } from "../relevance.js";

const ASKS = /[?？؟]/;
/** A longer message says what it is about. */
const ELLIPTICAL_CHARS = 60;
/** How many of the best messages open a discussion, and for how many turns that goes on at least. */
const OPENERS = 10;
const LEAST_TURNS = 8;
const MOST_TURNS = 40;

export class Discussion {
  readonly #inquiry: Inquiry;
  readonly #transcript: Transcript;
  readonly #ranked: readonly Ranked[];
  #turns: Turn[] | undefined;

  constructor(inquiry: Inquiry, ranked: readonly Ranked[]) {
    this.#inquiry = inquiry;
    this.#transcript = new Transcript(inquiry);
    this.#ranked = ranked;
  }

  /** A short answer and its question each need the other. Returns the seqs of those that go with this message. */
  neededBy({ turn }: Ranked): number[] {
    const transcript = this.#transcript;
    const before = transcript.parent(turn) ?? transcript.beside(turn, -1);
    const after = transcript.replies(turn)[0] ?? transcript.beside(turn, 1);
    return [
      ...(before && this.#isShortAnswer(turn, before) ? [before.seq] : []),
      ...(after && this.#isShortAnswer(after, turn) ? [after.seq] : []),
    ];
  }

  /**
   * What someone said while the matter was being talked of. "Too pricey for me" shares no word with a question about the
   * venue, so it is shown, and the reader judges.
   */
  partOf(speakers: ReadonlySet<string>): Said | undefined {
    this.#turns ??= this.#ranked
      .slice(0, OPENERS)
      .filter(isRelated)
      .flatMap(({ turn }) => this.#around(turn));
    const own = new Set(this.#turns.filter(({ speaker }) => speakers.has(speaker)).map(({ seq }) => seq));
    const ranked = this.#ranked.find(({ turn }) => own.has(turn.seq));
    const [first] = own;
    if (ranked || first === undefined) return ranked;
    const row = messageRow(this.#inquiry.lens, this.#inquiry.lens.entry(first));
    return row && { row, span: passageOf(row.text), score: 0, parts: {} };
  }

  #isShortAnswer(answer: Turn, question: Turn): boolean {
    const textOf = ({ entry }: Turn): string => messageRow(this.#inquiry.lens, entry)?.text ?? "";
    const isPrompted = answer.replyTo === question.entry.id || ASKS.test(textOf(question));
    return isPrompted && textOf(answer).length <= ELLIPTICAL_CHARS;
  }

  #around(turn: Turn): Turn[] {
    const reach = Math.min(MOST_TURNS, Math.max(LEAST_TURNS, 2 * this.#inquiry.roster.participants().length));
    const offsets = [...Array.from({ length: reach }, (_, at) => at + 1), -1, -2];
    const beside = offsets.flatMap((offset) => this.#transcript.beside(turn, offset) ?? []);
    return [turn, ...this.#transcript.replies(turn), ...beside];
  }
}

function passageOf(text: string): Passage | undefined {
  const [first, second] = passagesOf(text);
  return second && first;
}
