import { termsOf } from "@minutebook/views";
import type { FoundRecord } from "../derived/records.js";
import type { Inquiry } from "../inquiry.js";
import { allowanceFor, isRelated } from "../relevance.js";
import { ledBy, turnsInOrder } from "./ends.js";
import { firstPass } from "./first-pass.js";
import { poolOf } from "./pool.js";
import type { Candidate, Ranked, Read, Said } from "./ranked.js";
import { READ, Reader } from "./reader.js";
import { Repeats } from "./repeats.js";
import { answersInRounds } from "./rounds.js";
import { secondPass } from "./second-pass.js";
import { Transcript } from "./transcript.js";
import { Voice } from "./voices.js";

export interface Anchors {
  /** Best first. */
  ranked: Ranked[];
  /** The best message of these speakers that bears on the question, even if it is not among `ranked`. */
  bestOf(speakers: ReadonlySet<string>): Said | undefined;
  /** Of the messages that are served, the best that names this person and itself bears on the question. */
  bestAbout(name: string): Ranked | undefined;
}

/** What a speaker's each further message loses when the question is about everyone. */
const TURN_TAKING = 4;

/** Finds the messages that bear on a question. */
export function anchor(inquiry: Inquiry, records: FoundRecord[]): Anchors {
  const { roster, plan, signals, k } = inquiry;
  const transcript = new Transcript(inquiry);
  const voices = plan.people.map((person) => new Voice(inquiry, person));
  const inOrder = turnsInOrder(inquiry, transcript);
  const pool = poolOf(inquiry, transcript, voices, records, inOrder);
  const first = firstPass(inquiry, pool, voices, records);
  const { candidates } = first;

  const reader = new Reader(inquiry, pool.turns, first);
  const repeats = new Repeats(inquiry);
  const read: Read[] = [];
  for (const candidate of candidates) {
    const isWanted = repeats.size < Math.max(READ, 2 * k) || inOrder.includes(candidate.turn);
    const message = isWanted ? reader.read(candidate) : undefined;
    if (message) repeats.add(message, read.push(message) - 1);
  }
  const scored = repeats.thinned(secondPass(inquiry, first, read, reader)).sort(bestFirst);
  const leaders = inOrder.flatMap((turn) => scored.find((each) => each.turn === turn) ?? []);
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
      const message = ranked.find(fits) ?? (unread && reader.read(unread));
      return message && { score: 0, parts: {}, ...message };
    },
    bestAbout(name) {
      const terms = termsOf(name);
      return ranked.slice(0, k).find(({ terms: said, mentions, coverage, cosine }) => {
        if (!mentions || (plan.topic.length > 0 && !isRelated({ coverage, cosine }))) return false;
        return terms.length > 0 && terms.every((term) => said.includes(term));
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
