import type { Layer, RecallResult, Signal } from "@minutebook/core";
import type { Field, Lens, Roster, Similarities } from "@minutebook/views";
import type { Transcript } from "./anchor/transcript.js";
import type { Plan } from "./plan/plan.js";

/** One question's nearness to what the embedder has passed. */
export interface Meaning {
  state: RecallResult["embedder"];
  /** Absent unless the state is `current` or `behind`. */
  among?: Record<Field, Similarities>;
  /** Each token's part in the nearness of a message's passage. Absent if the model gives no tokens. */
  byTokens?(seq: number, passage: number): number[] | undefined;
}

/** All that the steps of one recall share. */
export interface Inquiry {
  lens: Lens;
  roster: Roster;
  transcript: Transcript;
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
