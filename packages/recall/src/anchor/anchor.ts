import { citing, identifierTermsOf, passagesOf, termsOf } from "@minutebook/views";
import type { FoundRecord } from "../derived/records.js";
import type { Query } from "../query.js";
import { turnsInOrder } from "./ends.js";
import { firstPass } from "./first-pass.js";
import { poolOf } from "./pool.js";
import type { Candidate, Ranked } from "./ranked.js";
import { addToRepeats, inFinalOrder, type Repeats } from "./rules.js";
import { secondPass } from "./second-pass.js";

export interface Anchors {
  /** Best first. */
  ranked: Ranked[];
  /** The whole pool, best first. */
  candidates: Candidate[];
}

/** Finds the messages that bear on a question. */
export function anchor(query: Query, records: FoundRecord[]): Anchors {
  const leaders = turnsInOrder(query);
  const pool = poolOf(query, records, leaders);
  const first = firstPass(query, pool, records);

  // Fifty updates of one value take one place among those that are read.
  const repeats: Repeats[] = [];
  const read: Ranked[] = [];
  const enough = Math.max(pool.breadth.read, 2 * query.k);
  for (const candidate of first.candidates) {
    const message = repeats.length < enough || leaders.includes(candidate.turn) ? reading(query, candidate) : undefined;
    if (!message) continue;
    addToRepeats(query, repeats, message);
    read.push(message);
  }
  secondPass(query, pool, first, read);
  return { ranked: inFinalOrder(query, read, repeats, leaders), candidates: first.candidates };
}

/** A candidate with its text, and as yet no score. Undefined if its body is gone. */
export function reading({ lens, transcript, layers, signals }: Query, candidate: Candidate): Ranked | undefined {
  const { turn, passage } = candidate;
  const whole = transcript.text(turn);
  if (whole === undefined) return undefined;
  const passages = passagesOf(whole);
  const span = passages.length > 1 ? passages[passage] : undefined;
  const text = span ? whole.slice(span.start, span.end) : whole;
  const citers = layers.size > 0 && signals.has("records") ? citing(lens, turn.seq) : [];
  return Object.assign(candidate, {
    span,
    text,
    terms: termsOf(text).concat(identifierTermsOf(text)),
    records: citers.filter((entry) => entry.type === "record" && lens.standing(entry) !== "withdrawn"),
    answers: false,
    score: 0,
    parts: {},
  });
}
