import { Series } from "../runtime/series.js";

/** Each kind of event has its own index and its own term statistics. */
export type Field = "message" | "record" | "verdict";

export interface FieldIndex {
  /** One pair for each passage that holds the term. */
  postings: Series<[term: string]>;
  /** One pair for each passage. The value is the number of terms in all passages so far. */
  lengths: Series<[]>;
}

export const INDEXES: Readonly<Record<Field, FieldIndex>> = {
  message: { postings: new Series(90), lengths: new Series(92) },
  record: { postings: new Series(94), lengths: new Series(96) },
  verdict: { postings: new Series(98), lengths: new Series(100) },
};

/** The first event of each private scope, under its first audience. */
export const scopesOf = new Series<[field: Field, audience: string]>(112);
/** One pair for each private passage, under its scope and under "*". The value is its number of terms. */
export const privatePassages = new Series<[field: Field, scope: string]>(114);

/** A posting carries all that BM25 needs, so that scoring reads nothing else. */
export function packPosting(passage: number, length: number, count: number): number {
  return ((passage << 16) | (Math.min(length, 255) << 8) | Math.min(count, 255)) >>> 0;
}

/** `posting` with a count of one more, if `next` is of the same passage. */
export function countedAgain(posting: number, next: number): number | undefined {
  if (posting >>> 16 !== next >>> 16) return undefined;
  return (posting & 255) === 255 ? posting : posting + 1;
}
