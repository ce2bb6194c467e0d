import { type Field, matchWords, searchWords, type TermMatch } from "@minutebook/views";
import { BM25, type Inquiry } from "./inquiry.js";

/** How well one item matches, in measures that mean the same for every question. */
export interface Match {
  /** The share of the question's terms, by rarity, that it holds. */
  coverage: number;
  cosine: number | undefined;
}

/** With the default model, short texts on unrelated matters seldom come this near. */
const RELATED_COSINE = 0.3;
const RELATED_COVERAGE = 0.25;

/** A term's part in coverage. Rarity counts, but a word that nobody has used must not outweigh all that were found. */
export function importance({ weight, idf }: TermMatch): number {
  return 2 * weight + idf;
}

/** What coverage is multiplied by: no answer repeats every word of a long question. */
export function allowanceFor(topic: readonly string[]): number {
  return Math.sqrt(Math.max(1, topic.length / 2));
}

export function isRelated({ coverage, cosine = 0 }: Match): boolean {
  return coverage >= RELATED_COVERAGE || cosine >= RELATED_COSINE;
}

export function strengthOf({ coverage, cosine = 0 }: Match): number {
  return coverage + 2 * Math.max(0, cosine);
}

/** The seqs of the best records or verdicts by words and by meaning. */
export function searchBoth(
  { lens, meaning }: Inquiry,
  field: Field,
  terms: ReadonlyMap<string, number>,
  limit: number,
  accepts: (seq: number) => boolean,
): number[] {
  const byWords = searchWords(lens, field, { terms, limit, accepts, ...BM25 });
  const byMeaning = meaning.among?.[field].nearest(limit, accepts, RELATED_COSINE) ?? [];
  return [...byWords, ...byMeaning].map(({ seq }) => seq);
}

export function matchesOf(
  { lens, meaning }: Inquiry,
  field: Field,
  terms: ReadonlyMap<string, number>,
  seqs: number[],
): Match[] {
  const matched = matchWords(lens, field, terms, seqs, BM25).terms;
  const whole = matched.reduce((sum, term) => sum + importance(term), 0) || 1;
  return seqs.map((seq, at) => ({
    coverage: matched.reduce((sum, term) => sum + (term.holds[at] ? importance(term) : 0), 0) / whole,
    cosine: meaning.among?.[field].of(seq)?.score,
  }));
}
