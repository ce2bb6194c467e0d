import type { Entry, MessageRow } from "@minutebook/core";
import { type Lens, messageRow, type Passage } from "@minutebook/views";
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
  turn: Turn;
  /** Absent when the text is one passage. */
  span?: Passage;
  score: number;
  /** Whole only if the query explains. */
  parts: Parts;
}

/** A candidate whose text has been read. */
export interface Ranked extends Candidate, Said {
  /** The text and the terms of its best passage. */
  text: string;
  terms: string[];
  /** The intact records that cite it, if records are used. */
  records: Entry[];
  /** It follows a question that is much like the one asked. */
  answers: boolean;
}

/** Only what is returned is read whole. */
export type WithRow<T extends Said> = T & { row: MessageRow };

/** Leaves out any that has been erased since it was ranked. */
export function withRows<T extends Said>(lens: Lens, messages: readonly T[]): WithRow<T>[] {
  const all = messages.map((each) => Object.assign(each, { row: messageRow(lens, each.turn.entry) }));
  return all.filter((each): each is WithRow<T> => each.row !== undefined);
}
