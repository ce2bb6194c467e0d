import { termsOf } from "@minutebook/views";
import type { FoundRecord } from "../derived/records.js";
import type { Inquiry } from "../inquiry.js";
import { allowanceFor, isRelated } from "../relevance.js";
import { ledBy, turnsInOrder } from "./ends.js";
import { type Candidate, candidatesOf } from "./features.js";
import { poolOf } from "./pool.js";
import { Kinship, thinned } from "./repeats.js";
import { type Ranked, Reader } from "./rerank.js";
import { answersInRounds } from "./rounds.js";
import { Transcript } from "./transcript.js";
import { Voice } from "./voices.js";
import { partsOf, sumOf } from "./weights.js";

export interface Anchors {
  /** Best first. */
  ranked: Ranked[];
  /** The best message of these speakers that bears on the question, even if it is not among `ranked`. */
  bestOf(speakers: ReadonlySet<string>): Ranked | undefined;
  /** Of the messages that are served, the best that names this person and itself bears on the question. */
  bestAbout(name: string): Ranked | undefined;
}

/** How many candidates, not counting repeats, have their text read. */
const RERANKED = 40;
/** What a speaker's each further message loses when the question is about everyone. */
const TURN_TAKING = 0.5;

/** Finds the messages that bear on a question. */
export function anchor(inquiry: Inquiry, records: FoundRecord[]): Anchors {
  const { roster, plan, signals, k } = inquiry;
  const transcript = new Transcript(inquiry);
  const voices = plan.people.map((person) => new Voice(inquiry, person));
  const inOrder = turnsInOrder(inquiry, transcript);
  const candidates = candidatesOf(inquiry, poolOf(inquiry, transcript, voices, records, inOrder), voices, records)
    .map((candidate) => ({ candidate, score: sumOf(partsOf(candidate.features, inquiry)) }))
    .sort((a, b) => b.score - a.score || b.candidate.turn.seq - a.candidate.turn.seq)
    .map(({ candidate }) => candidate);

  const reader = new Reader(inquiry, transcript, candidates);
  const kinship = new Kinship(inquiry);
  for (const candidate of candidates) {
    const message = reader.read(candidate);
    if (message) kinship.add(message);
    if (kinship.size >= Math.max(RERANKED, 2 * k)) break;
  }
  const scored = kinship.all.flatMap((kin) => thinned(inquiry, kin)).sort(bestFirst);
  const leaders = inOrder.flatMap(
    (turn) => reader.read(candidates.find((each) => each.turn === turn) as Candidate) ?? [],
  );
  const ranked = ledBy(leaders, plan.scope === "everyone" && signals.has("people") ? takingTurns(scored) : scored);
  const rounds =
    plan.scope === "everyone" ? answersInRounds(transcript, ranked, roster.participants().length) : undefined;
  const allowance = plan.scope === "people" ? allowanceFor(plan.topic) : 1;
  // Of twenty people, most have said something near any hit. So for everyone, only an answer in a round is near enough.
  const bears = ({ turn, coverage, coverageNear, cosine }: Candidate): boolean =>
    plan.topic.length === 0 ||
    rounds?.has(turn) ||
    isRelated({ coverage: rounds ? coverage : allowance * coverageNear, cosine });
  return {
    ranked,
    bestOf(speakers) {
      const fits = (candidate: Candidate): boolean => speakers.has(candidate.turn.speaker) && bears(candidate);
      const unread = candidates.find(fits);
      return ranked.find(fits) ?? (unread && reader.read(unread));
    },
    bestAbout(name) {
      const terms = termsOf(name);
      return ranked.slice(0, k).find(({ row, span, features, coverage, cosine }) => {
        if (!features.mention || (plan.topic.length > 0 && !isRelated({ coverage, cosine }))) return false;
        const said = new Set(termsOf(row.text.slice(span?.start, span?.end)));
        return terms.length > 0 && terms.every((term) => said.has(term));
      });
    },
  };
}

function bestFirst(a: Ranked, b: Ranked): number {
  return b.score - a.score || b.turn.seq - a.turn.seq;
}

function takingTurns(messages: Ranked[]): Ranked[] {
  const taken = new Map<string, number>();
  return messages
    .map((message) => {
      const before = taken.get(message.turn.speaker) ?? 0;
      taken.set(message.turn.speaker, before + 1);
      if (before === 0) return message;
      const parts = { ...message.parts, people: (message.parts.people ?? 0) - TURN_TAKING * before };
      return { ...message, parts, score: message.score - TURN_TAKING * before };
    })
    .sort(bestFirst);
}
