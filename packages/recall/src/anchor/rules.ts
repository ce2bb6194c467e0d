/* The three rules that override the ranker. Each moves scores, and books what it moved to a signal. */
import type { Signal } from "@minutebook/core";
import type { Plan } from "../plan/plan.js";
import type { Query } from "../query.js";
import type { Ranked } from "./ranked.js";
import { inOrderOfTime, type Turn } from "./transcript.js";

/** Folding turns some other characters into digits. */
const MAY_GIVE_DIGIT = /[\d\u0080-\uffff]/;
const FEWEST_TERMS = 2;
/** How much less each further repeat scores, up to a limit that keeps it above what is beside the point. */
const STEP = 1.1;
const MOST_STEPS = 8;
/** What a speaker's each further message loses when the question is about everyone. */
const TURN_TAKING = 4;

/** Messages that repeat each other, and what they have in common. */
export interface Repeats {
  key: unknown[];
  members: Ranked[];
}

/** `repeats` hold all that were `read`. `leaders` are those that "first" or "last" asks for. */
export function inFinalOrder({ plan, signals }: Query, read: Ranked[], repeats: Repeats[], leaders: Turn[]): Ranked[] {
  for (const { key, members } of repeats) {
    const signal = typeof key[0] === "number" ? "records" : "time";
    if (members.length > 1 && signals.has(signal)) thinOut(members, signal, plan);
  }
  const ranked = read.toSorted(bestFirst);
  if (plan.scope === "everyone" && signals.has("people")) {
    const taken = new Map<string, number>();
    for (const message of ranked) {
      const before = taken.get(message.turn.speaker) ?? 0;
      taken.set(message.turn.speaker, before + 1);
      move(message, "people", -TURN_TAKING * before);
    }
  }
  const best = ranked[0]?.score ?? 0;
  for (const message of ranked.filter(({ turn }) => leaders.includes(turn))) {
    move(message, "time", best + leaders.length - leaders.indexOf(message.turn) - message.score);
  }
  return ranked.sort(bestFirst);
}

export function addToRepeats(query: Query, all: Repeats[], message: Ranked): void {
  const own = repeatKeyOf(query, message);
  const known = all.find(({ key }) => key.length === own.length && key.every((part, at) => part === own[at]));
  if (!known?.members.push(message)) all.push({ key: own, members: [message] });
}

/** Messages repeat each other if they stand behind versions of one record alone, or if only their numbers differ. */
function repeatKeyOf({ lens, plan }: Query, { turn, text, terms, records }: Ranked): unknown[] {
  const chains = records.map(({ seq, chain = seq }) => chain);
  const wasUpdated = records.some((record) => record.chain !== undefined || lens.currentVersion(record) !== record.seq);
  if (wasUpdated && new Set(chains).size === 1) return chains.slice(0, 1);
  // A number that the question names is part of the wording, so Room 101 is not an old value of Room 102.
  const wording = MAY_GIVE_DIGIT.test(text) ? terms.filter((term) => !/\d/.test(term) || plan.terms.has(term)) : terms;
  const isTelling = wording.length >= FEWEST_TERMS || wording.some((term) => plan.terms.has(term));
  return isTelling ? [turn.speaker, turn.channel].concat(wording) : [turn];
}

/**
 * The newest of some repeats takes the best score among them, unless history or a period is asked for. The rest fall far
 * behind it. But to a question about the past none is out of date, and they are only kept from crowding out all else.
 */
function thinOut(repeats: Ranked[], signal: Signal, { history, period, traits }: Plan): void {
  const newestLeads = !history && !period;
  const byScore = repeats.toSorted(bestFirst);
  const best = (byScore[0] as Ranked).score;
  const newest = repeats.reduce((a, b) => (inOrderOfTime(a.turn.entry, b.turn.entry) > 0 ? a : b));
  for (const [at, message] of [...new Set(newestLeads ? [newest, ...byScore] : byScore)].entries()) {
    const steps = Math.min(MOST_STEPS, newestLeads && !traits.asksPast ? at * at : Math.max(0, at - 2));
    move(message, signal, at === 0 ? best - message.score : -STEP * steps);
  }
}

function move(message: Ranked, signal: Signal, by: number): void {
  if (by === 0) return;
  message.score += by;
  message.parts[signal] = (message.parts[signal] ?? 0) + by;
}

function bestFirst(a: Ranked, b: Ranked): number {
  return b.score - a.score || b.turn.seq - a.turn.seq;
}
