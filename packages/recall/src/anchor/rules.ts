/* The three rules that override the ranker. Each moves scores, and books what it moved to a signal. */
import type { Signal } from "@minutebook/core";
import type { Plan } from "../plan/plan.js";
import type { Query } from "../query.js";
import type { Ranked } from "./ranked.js";
import { inOrderOfTime, type Turn } from "./transcript.js";

const DIGIT = /\d/;
const FEWEST_TERMS = 2;
/** How much less each further repeat scores, up to a limit that keeps it above what is beside the point. */
const STEP = 1.1;
const MOST_STEPS = 8;
/** What a speaker's each further message loses when the question is about everyone. */
const TURN_TAKING = 4;

/** `repeats` are the scored messages by `repeatKeyOf`. `leaders` are those that "first" or "last" asks for. */
export function inFinalOrder(
  query: Query,
  read: Ranked[],
  repeats: Map<string | number, Ranked[]>,
  leaders: Turn[],
): Ranked[] {
  const { plan, signals } = query;
  for (const [key, members] of repeats) {
    const signal = typeof key === "number" ? "records" : "time";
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

/** Messages repeat each other if they stand behind versions of one record alone, or if only their numbers differ. */
export function repeatKeyOf({ lens, plan }: Query, { turn, terms, records }: Ranked): string | number {
  const [only] = records.map(({ seq, chain = seq }) => chain);
  const wasUpdated = records.some((record) => record.chain !== undefined || lens.currentVersion(record) !== record.seq);
  if (wasUpdated && records.every(({ seq, chain = seq }) => chain === only)) return only as number;
  // A number that the question names is part of the wording, so Room 101 is not an old value of Room 102.
  const all = terms.join(" ");
  const wording = DIGIT.test(all) ? terms.filter((term) => !DIGIT.test(term) || plan.terms.has(term)) : terms;
  const isTelling = wording.length >= FEWEST_TERMS || wording.some((term) => plan.terms.has(term));
  return isTelling
    ? JSON.stringify([turn.speaker, turn.channel]) + (wording === terms ? all : wording.join(" "))
    : `#${turn.seq}`;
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
