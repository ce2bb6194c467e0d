import type { MessageRow } from "@minutebook/core";
import { identifierTermsOf, messageRow, type Passage, passagesOf, termsOf } from "@minutebook/views";
import type { Inquiry } from "../inquiry.js";
import type { Candidate } from "./features.js";
import type { Transcript, Turn } from "./transcript.js";
import { type Parts, partsOf, sumOf } from "./weights.js";

/** A candidate whose text has been read. */
export interface Ranked extends Candidate {
  row: MessageRow;
  /** Absent when the text is one passage. */
  span?: Passage;
  terms: string[];
  parts: Parts;
  score: number;
}

const FIRST_PERSON = /\b(?:i|my|me|we|our|im|ive)\b/gi;
const DATED =
  /\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|since|weekend|week|month|years?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/i;

/** Adds the features that need a message's text, and scores it. */
export class Reader {
  readonly #inquiry: Inquiry;
  readonly #transcript: Transcript;
  readonly #candidates: Map<Turn, Candidate>;
  readonly #rows = new Map<Turn, MessageRow | undefined>();

  constructor(inquiry: Inquiry, transcript: Transcript, candidates: readonly Candidate[]) {
    this.#inquiry = inquiry;
    this.#transcript = transcript;
    this.#candidates = new Map(candidates.map((candidate) => [candidate.turn, candidate]));
  }

  /** Undefined if its body is gone. */
  read(candidate: Candidate): Ranked | undefined {
    const { plan } = this.#inquiry;
    const row = this.#row(candidate.turn);
    if (!row) return undefined;
    const passages = passagesOf(row.text);
    const span = passages.length > 1 ? passages[candidate.passage] : undefined;
    const text = span ? row.text.slice(span.start, span.end) : row.text;
    const terms = termsOf(text);
    const dated = Number(DATED.test(text));
    const features = {
      ...candidate.features,
      answers: this.#asked(candidate.turn)?.features.words ?? 0,
      saysWhen: plan.asksWhen ? dated : 0,
      length: Math.log1p(Math.min(terms.length, 40)),
      firstPerson: Math.log1p(Math.min(text.match(FIRST_PERSON)?.length ?? 0, 5)),
      dated,
      asks: Number(/[?？؟]\s*$/.test(text)),
    };
    const parts = partsOf(features, this.#inquiry);
    return {
      ...candidate,
      features,
      row,
      span,
      terms: [...terms, ...identifierTermsOf(text)],
      parts,
      score: sumOf(parts),
    };
  }

  /** The question that a message follows or replies to, if that too is a candidate. */
  #asked(turn: Turn): Candidate | undefined {
    const before = this.#transcript.parent(turn) ?? this.#transcript.beside(turn, -1);
    const candidate = before && this.#candidates.get(before);
    return candidate?.features.words && /[?？؟]/.test(this.#row(candidate.turn)?.text ?? "") ? candidate : undefined;
  }

  #row(turn: Turn): MessageRow | undefined {
    if (!this.#rows.has(turn)) this.#rows.set(turn, messageRow(this.#inquiry.lens, turn.entry));
    return this.#rows.get(turn);
  }
}
