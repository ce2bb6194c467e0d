import type { MessageRow } from "@minutebook/core";
import { citing, identifierTermsOf, messageRow, passagesOf, termsOf } from "@minutebook/views";
import type { Inquiry } from "../inquiry.js";
import type { FirstPass } from "./first-pass.js";
import type { Candidate, Read } from "./ranked.js";
import type { Turn } from "./transcript.js";

const ASKS = /[?？؟]/;
/** How many candidates, not counting repeats, have their text read. */
export const READ = 48;
/** How much of the question, beside the best message, another question must hold for its answer to bear. */
const ALIKE = 0.5;

/** Reads the texts of a pool, each once. */
export class Reader {
  readonly #inquiry: Inquiry;
  readonly #turns: readonly Turn[];
  readonly #first: FirstPass;
  readonly #rows = new Map<number, MessageRow | undefined>();

  constructor(inquiry: Inquiry, turns: readonly Turn[], first: FirstPass) {
    this.#inquiry = inquiry;
    this.#turns = turns;
    this.#first = first;
  }

  /** Undefined if its body is gone. */
  read(candidate: Candidate): Read | undefined {
    const row = this.#row(candidate.at);
    if (!row) return undefined;
    const passages = passagesOf(row.text);
    const span = passages.length > 1 ? passages[candidate.passage] : undefined;
    const text = span ? row.text.slice(span.start, span.end) : row.text;
    const answers = (this.#first.columns.wordsBefore?.[candidate.at] ?? 0) >= ALIKE && this.isPrompted(candidate);
    const { lens, layers, signals } = this.#inquiry;
    const records = (layers.size > 0 && signals.has("records") ? citing(lens, row.seq) : []).filter(
      (entry) => entry.type === "record" && lens.standing(entry) !== "withdrawn",
    );
    const terms = termsOf(text).concat(identifierTermsOf(text));
    return Object.assign(candidate, { row, span, text, terms, records, answers });
  }

  /** Whether it follows or replies to another speaker's question in the pool. */
  isPrompted({ at, turn }: Candidate): boolean {
    const prompt = this.#first.surroundings.prompts[at] as number;
    return prompt >= 0 && this.#turns[prompt]?.speaker !== turn.speaker && ASKS.test(this.#row(prompt)?.text ?? "");
  }

  #row(at: number): MessageRow | undefined {
    if (!this.#rows.has(at)) this.#rows.set(at, messageRow(this.#inquiry.lens, (this.#turns[at] as Turn).entry));
    return this.#rows.get(at);
  }
}
