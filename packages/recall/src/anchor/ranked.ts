import type { Entry, MessageRow } from "@minutebook/core";
import type { Passage } from "@minutebook/views";
import type { Parts } from "../ranker/ranker.js";
import type { Turn } from "./transcript.js";

/** A message that may bear on the question, as far as the indexes tell. */
export interface Candidate {
  turn: Turn;
  /** Its index in the pool, and so in the first pass's columns. */
  at: number;
  /** Its best passage. */
  passage: number;
  /** The share of the question's terms, by rarity, that it holds, and that it and its neighbours hold. */
  coverage: number;
  coverageNear: number;
  cosine: number | undefined;
  /** Someone whom the question names said it; it names such a person. */
  isByNamed: boolean;
  mentions: boolean;
  isInPeriod: boolean;
}

/** A candidate whose text has been read. */
export interface Read extends Candidate {
  row: MessageRow;
  /** Absent when the text is one passage. */
  span?: Passage;
  /** The text and the terms of its best passage. */
  text: string;
  terms: string[];
  /** The intact records that cite it, if records are used. */
  records: Entry[];
  /** It follows a question that is much like the one asked. */
  answers: boolean;
}

export interface Ranked extends Read {
  score: number;
  /** Whole only if the inquiry explains. */
  parts: Parts;
}

export type Said = Pick<Ranked, "row" | "span" | "score" | "parts">;
