import {
  type Field,
  firstHits,
  hitsByWords,
  matchWords,
  type Roster,
  type TermMatch,
  type Terms,
} from "@minutebook/views";
import type { Query } from "./query.js";

/** How well one item matches, in measures that mean the same for every question. */
export interface Match {
  /** The share of the question's terms, by rarity, that it holds. */
  coverage: number;
  cosine: number | undefined;
}

/** With the default model, short texts on unrelated matters seldom come this near. */
const RELATED_COSINE = 0.3;
const RELATED_COVERAGE = 0.25;

/** Each term's part in coverage. Rarity counts, but a word that nobody has used must not outweigh all that were found. */
export function sharesOf(terms: readonly TermMatch[]): Map<string, number> {
  const whole = terms.reduce((sum, { weight, idf }) => sum + 2 * weight + idf, 0);
  return new Map(terms.map(({ term, weight, idf }) => [term, (2 * weight + idf) / whole]));
}

/** How many turns after a question the last of the group may answer it. */
export function roundLength(roster: Roster): number {
  return Math.min(Math.max(8, 2 * roster.participants().length), 40);
}

export function isRelated({ coverage, cosine = 0 }: Match): boolean {
  return coverage >= RELATED_COVERAGE || cosine >= RELATED_COSINE;
}

export function strengthOf({ coverage, cosine = 0 }: Match): number {
  return coverage + 2 * Math.max(0, cosine);
}

/** The seqs of the best records or verdicts by words and by meaning. They name their people, as messages seldom do. */
export function searchBoth(query: Query, field: Field, limit: number, accepts: (seq: number) => boolean): number[] {
  const { lens, meaning } = query;
  const searches = [hitsByWords(lens, field, termsWithNames(query)), meaning.among?.[field].hits(RELATED_COSINE)];
  return searches.flatMap((hits) => firstHits(hits, limit, accepts).map(({ seq }) => seq));
}

export function termsWithNames({ plan }: Query): Terms {
  return new Map([...plan.names.map((term) => [term, 1] as const), ...plan.terms]);
}

export function matchesOf({ lens, meaning }: Query, field: Field, terms: Terms, seqs: number[]): Match[] {
  const matched = matchWords(lens, field, terms, seqs).terms;
  const shares = sharesOf(matched);
  return seqs.map((seq, at) => ({
    coverage: matched.reduce((sum, { term, holds }) => sum + (holds[at] ? (shares.get(term) as number) : 0), 0),
    cosine: meaning.among?.[field].of(seq)?.score,
  }));
}
