import { type Hit, searchWords } from "@minutebook/views";
import type { FoundRecord } from "../derived/records.js";
import { BM25, type Inquiry } from "../inquiry.js";
import { roundLength } from "./rounds.js";
import type { Transcript, Turn } from "./transcript.js";
import type { Voice } from "./voices.js";

const BY_WORDS = 80;
const BY_MEANING = 60;
/** For each person or period that the question names. */
const NARROWED = 20;
const MOST_VOICES = 6;
/** How many of the best hits have their surroundings looked at. */
const SEEDS = 20;
/** A search for one person or period gives up after so many hits of others. */
const PATIENCE = 3000;

export interface Pool {
  /** In order of channel and place. */
  turns: Turn[];
  seqs: number[];
  /** For each turn, the index of the one that it replies to. */
  parents: (number | undefined)[];
  /** The cosine of the last message that search by meaning took. */
  meaningFloor: number;
}

/** The messages worth scoring: the best by words and by meaning, overall and within what the question names. */
export function poolOf(
  inquiry: Inquiry,
  transcript: Transcript,
  voices: Voice[],
  records: FoundRecord[],
  given: readonly Turn[],
): Pool {
  const { lens, roster, plan, signals, k } = inquiry;
  const turns = new Set(given);
  const add = (turn: Turn | undefined): void => {
    if (turn) turns.add(turn);
  };
  const usable = (seq: number): boolean => transcript.turn(seq) !== undefined;
  const take = (hits: Hit[]): Hit[] => {
    for (const { seq } of hits) add(transcript.turn(seq));
    return hits;
  };
  const byWords = (terms: ReadonlyMap<string, number>, limit: number, accepts: (seq: number) => boolean): Hit[] =>
    signals.has("words") ? take(searchWords(lens, "message", { terms, limit, accepts, ...BM25 })) : [];
  const byMeaning = (limit: number, accepts: (seq: number) => boolean): Hit[] =>
    take(inquiry.meaning.among?.message.nearest(limit, accepts) ?? []);
  const narrow = (within: (seq: number) => boolean): Hit[] => {
    const limit = Math.max(NARROWED, k);
    const patient = (search: (accepts: (seq: number) => boolean) => Hit[]): Hit[] => {
      let asked = 0;
      // Past its patience the test passes anything usable, which ends the search with a few more plain hits.
      return search((seq) => (++asked > PATIENCE || within(seq)) && usable(seq));
    };
    const lacks = (hits: Hit[], full: number): boolean =>
      hits.length >= full && hits.filter(({ seq }) => within(seq)).length < limit;
    return [
      ...(lacks(words, BY_WORDS) ? patient((accepts) => byWords(plan.terms, limit, accepts)) : []).slice(0, SEEDS / 4),
      ...(lacks(meant, BY_MEANING) ? patient((accepts) => byMeaning(limit, accepts)) : []).slice(0, SEEDS / 4),
    ];
  };

  const words = byWords(plan.terms, Math.max(BY_WORDS, 2 * k), usable);
  const meant = byMeaning(Math.max(BY_MEANING, k), usable);
  const seeds = [...words.slice(0, SEEDS), ...meant.slice(0, SEEDS)];
  for (const voice of voices.slice(0, MOST_VOICES)) {
    seeds.push(...narrow((seq) => voice.said(seq)));
    for (const seq of voice.latest(Math.max(NARROWED, k), usable)) add(transcript.turn(seq));
  }
  if (plan.names.length > 0) {
    const names = plan.names.map((term) => [term, 2] as const);
    byWords(new Map([...plan.terms, ...names]), Math.max(NARROWED, k), usable);
  }
  const related = Array.from(plan.related, ([term, { likeness }]) => [term, likeness] as const);
  byWords(new Map(related), NARROWED, usable);
  for (const period of plan.period ? [plan.period] : plan.sittings) {
    seeds.push(...narrow((seq) => lens.entry(seq).timeMs >= period.from && lens.entry(seq).timeMs < period.to));
    for (const turn of transcript.during(period, Math.max(2 * NARROWED, k))) add(turn);
  }
  if (signals.has("records"))
    for (const seq of records.flatMap(({ cites, citedBefore }) => [...cites, ...citedBefore]))
      add(transcript.turn(seq));

  const reach = plan.broad ? [-3, -2, -1, 1, 2, 3] : [-2, -1, 1, 2];
  for (const { seq } of signals.has("neighbours") ? seeds : []) {
    const turn = transcript.turn(seq) as Turn;
    for (const offset of reach) add(transcript.beside(turn, offset));
    for (const other of [transcript.parent(turn), ...transcript.replies(turn)]) add(other);
  }
  // Something put to everyone is answered in a round, and the last to answer is far from the question.
  const round = plan.scope === "everyone" && signals.has("neighbours") ? roundLength(roster.participants().length) : 0;
  for (const { seq } of [...words.slice(0, 3), ...meant.slice(0, 3)]) {
    for (let offset = 1; offset <= round; offset++) add(transcript.beside(transcript.turn(seq) as Turn, offset));
  }
  const ordered = [...turns].sort(inTranscriptOrder);
  const indexes = new Map<Turn | undefined, number>(ordered.map((turn, at) => [turn, at]));
  const parents = ordered.map((turn) => indexes.get(transcript.parent(turn)));
  return { turns: ordered, seqs: ordered.map(({ seq }) => seq), parents, meaningFloor: meant.at(-1)?.score ?? 0 };
}

function inTranscriptOrder(a: Turn, b: Turn): number {
  if (a.channel !== b.channel) return (a.channel ?? "") < (b.channel ?? "") ? -1 : 1;
  return a.place - b.place || a.seq - b.seq;
}
