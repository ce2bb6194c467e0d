import type { Entry, MessageRow } from "@minutebook/core";
import type { Passage } from "@minutebook/views";
import type { Parts } from "../ranker/ranker.js";
import type { Match } from "../relevance.js";
import type { Turn } from "./transcript.js";

/** A message that may bear on the question, as far as the indexes tell. */
export interface Candidate extends Match {
  turn: Turn;
  /** Its index in the pool, and so in the first pass's columns. */
  at: number;
  /** Its best passage. */
  passage: number;
  /** The share of the question's terms, by rarity, that it and its neighbours hold. */
  coverageNear: number;
  /** Someone whom the question names said it; it names such a person. */
  isByNamed: boolean;
  mentions: boolean;
  isInPeriod: boolean;
}

export interface Said {
  row: MessageRow;
  /** Absent when the text is one passage. */
  span?: Passage;
  score: number;
  /** Whole only if the inquiry explains. */
  parts: Parts;
}

/** A candidate whose text has been read. */
export interface Ranked extends Candidate, Said {
  /** The text and the terms of its best passage. */
  text: string;
  terms: string[];
  /** The intact records that cite it, if records are used. */
  records: Entry[];
  /** How near its tokens are to the question's, on the scale of a cosine. */
  tokenMatch: number | undefined;
  /** It follows a question that is much like the one asked. */
  answers: boolean;
}
