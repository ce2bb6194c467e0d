import type { Layer, RecallResult, Signal } from "@minutebook/core";
import type { Field, Lens, Roster, Similarities } from "@minutebook/views";
import type { Transcript } from "./anchor/transcript.js";
import type { Plan } from "./plan/plan.js";

/** One question's nearness to what the embedder has passed. */
export interface Meaning {
  state: RecallResult["embedder"];
  /** Absent unless the state is `current` or `behind`. */
  among?: Record<Field, Similarities>;
}

/** All that the steps of one recall share. */
export interface Query {
  lens: Lens;
  roster: Roster;
  transcript: Transcript;
  plan: Plan;
  meaning: Meaning;
  signals: ReadonlySet<Signal>;
  /** The layers of the records that may be used. Empty if there is no record, which spares looking for any. */
  layers: ReadonlySet<Layer>;
  k: number;
  /** Whether each score is to be split by signal. */
  explains: boolean;
  /** Whether a message stands, may be seen, and passes `where`. */
  passes(seq: number): boolean;
  /** Whether `where` was given. */
  filtered: boolean;
}
