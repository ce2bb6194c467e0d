/*
 * A context also holds what is merely near the question, so a password would reach every prompt about its teller. A
 * secret is shown only to a question that has a word of the clause that tells it, other than someone's name.
 */
import type { MessageRow } from "@minutebook/core";
import {
  type Lens,
  laneMessages,
  mayBeBareSecret,
  type Passage,
  type Span,
  secretsIn,
  termsOf,
  withMasks,
} from "@minutebook/views";

/** How far beyond a passage the words may stand that announce a secret in it. */
const MARGIN_CHARS = 1000;
const CLAUSE_CHARS = 80;
const CLAUSE_END = /[.!?;,]\s|\n| (?:and|but) /;

export class SecretFilter {
  readonly #lens: Lens;
  readonly #asked: ReadonlySet<string>;
  readonly #hidden = new Map<string, Span[]>();

  constructor(lens: Lens, asked: Iterable<string>) {
    this.#lens = lens;
    this.#asked = new Set(asked);
  }

  /** A passage of a message, record or claim, less the secrets that were not asked for. */
  shown({ seq, text }: Pick<MessageRow, "seq" | "text">, { start, end }: Passage): string {
    const from = Math.max(0, start - MARGIN_CHARS);
    const around = text.slice(from, end + MARGIN_CHARS);
    const key = `${seq} ${from} ${around.length}`;
    const hidden = this.#hidden.get(key) ?? this.#unasked(around, mayBeBareSecret(around) ? this.#textBefore(seq) : "");
    this.#hidden.set(key, hidden);
    return withMasks(around, hidden, [start - from, end - from]);
  }

  #unasked(text: string, before: string): Span[] {
    return secretsIn(text, before).filter(([start, end]) => {
      const lead = text.slice(Math.max(0, start - CLAUSE_CHARS), start).split(CLAUSE_END);
      const tail = text.slice(end, end + CLAUSE_CHARS).split(CLAUSE_END);
      const clause = termsOf(`${lead.at(-1)} ${tail[0]}`);
      // A bare answer is told by its question.
      const telling = clause.length > 0 ? clause : termsOf(`${lead.join(" ")} ${before.slice(-CLAUSE_CHARS)}`);
      return !telling.some((term) => this.#asked.has(term));
    });
  }

  #textBefore(seq: number): string {
    const lens = this.#lens;
    const { lane } = lens.entry(seq);
    const last = lane === undefined ? undefined : laneMessages.last(lens.view, [lane], seq - 1);
    return (last && lens.eventOf("message", lens.entry(last.seq))?.text) ?? "";
  }
}
