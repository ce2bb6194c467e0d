import type { Signal } from "@minutebook/core";
import type { Column } from "./columns.js";

/**
 * All that the ranker knows of a message, under the signal that each belongs to. A feature is 0 where there is nothing to
 * say, and is relative to the other candidates or to the space, so that it means the same in any chat and with any
 * embedder. Training keeps the effect of those marked `+` from ever being negative.
 */
export const FEATURES = {
  // From the indexes, for every candidate.
  /** BM25 as a share of the best; the share of the question that it holds; the same with like words; its rarest match. */
  words: "+words",
  coverage: "+words",
  relatedWords: "+words",
  rarestWord: "+words",
  /** The share of the question that it holds and the turns before it do not: who brings a matter up tells of it. */
  introduces: "+neighbours",
  /** How far its cosine stands above the space's mean. */
  meaning: "+meaning",
  /** The words of the message that it follows or replies to, of the one before that, and of the next or its replies. */
  wordsBefore: "+neighbours",
  wordsTwoBefore: "+neighbours",
  wordsAfter: "+neighbours",
  /** How well the question's terms are covered within about 2, 8 and 24 turns. */
  wordsNear: "+neighbours",
  wordsAround: "+neighbours",
  wordsWide: "+neighbours",
  relatedNear: "+neighbours",
  meaningBefore: "+neighbours",
  meaningAfter: "+neighbours",
  meaningNear: "+neighbours",
  meaningAround: "+neighbours",
  meaningWide: "+neighbours",
  /** Said by someone whom the question names, by the first of them, and how rarely that person speaks. */
  speaker: "+people",
  subject: "+people",
  rareSpeaker: "+people",
  /** It names such a person, by how rarely anyone does. */
  mention: "+people",
  /** Of several people named, the share who speak or are named in it or next to it. */
  allNamedNear: "+people",
  /** Said within the period asked about, or soon after. */
  period: "+time",
  /** How well the best record matches that cites it, or whose earlier version did. */
  cited: "+records",
  citedBefore: "+records",

  // From the text and the vectors, for the best candidates.
  /** The share of the question's pairs of words that it has side by side. */
  phrases: "+words",
  /** How many words it has that are like the question's, and how alike they are. */
  likeWords: "+words",
  /** How near in meaning it is to the turn before it and to the next. What only echoes them tells nothing new. */
  echoes: "meaning",
  echoed: "meaning",
  /** How likely the first pass found the turns within about 2 and 10. */
  likelyNear: "neighbours",
  likelyAround: "neighbours",
  /** How well the question that it answers matches, in words and in meaning. */
  answersWords: "+neighbours",
  answersMeaning: "+neighbours",
  /** How many better candidates its speaker has, and its session. */
  speakerAhead: "people",
  sessionAhead: "time",
  /** The question is about the present, and this share of the best candidates was said no later than it. */
  later: "+time",
  /** It says when, and the question asks when. */
  saysWhen: "+time",
  /** A record was made of it; how near that is to the question; it was replaced; it replaced something. */
  stated: "records",
  statedMeaning: "+records",
  replaced: "records",
  replaces: "records",
  length: "style",
  longWinded: "style",
  firstPerson: "style",
  secondPerson: "style",
  /** How much of it is questions; how much of the question stands in those; how much of it repeats the turn before. */
  asks: "style",
  asksTheSame: "style",
  repeatsWords: "style",
  dated: "style",
  /** It has a number or a name, and the question asks for one. */
  saysNumber: "+style",
  saysName: "+style",
  /** It tells of its speaker, and the question is about the asker or about the one who is asked. */
  ownWords: "style",
  listenersWords: "style",
} as const satisfies Record<string, Signal | `+${Signal}`>;

export type Feature = keyof typeof FEATURES;

/** For each feature, its value for each candidate. */
export type Columns = Partial<Record<Feature, Column>>;

/** What a pass is given: what holds of the question, and the features of the candidates. */
export interface Table {
  question: Record<string, number>;
  columns: Columns;
}
