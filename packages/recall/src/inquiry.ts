import type { Layer, RecallResult, Signal } from "@minutebook/core";
import type { Field, Lens, Roster, Similarities } from "@minutebook/views";
import type { Plan } from "./plan/plan.js";

/** One question's nearness to what the embedder has passed. */
export interface Meaning {
  state: RecallResult["embedder"];
  /** Absent unless the state is `current` or `behind`. */
  among?: Record<Field, Similarities>;
  /** A passage's cosine with the question as it was put, where `among` has that with its gist. */
  asPut?(seq: number, passage: number): number | undefined;
}

/** All that the steps of one recall share. */
export interface Inquiry {
  lens: Lens;
  roster: Roster;
  plan: Plan;
  meaning: Meaning;
  signals: ReadonlySet<Signal>;
  layers: ReadonlySet<Layer>;
  k: number;
  /** Whether each score is to be split by signal. */
  explains: boolean;
  /** Whether a message stands, may be seen, and passes `where`. */
  passes(seq: number): boolean;
  /** Whether `where` was given. */
  filtered: boolean;
}

/** The BM25 parameters for chat. A longer message usually says more rather than the same at length, so `b` is low. */
export const BM25 = { k1: 0.9, b: 0.3 } as const;
