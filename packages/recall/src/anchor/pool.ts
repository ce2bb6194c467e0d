import { firstHits, type Hit, hitsByWords, statisticsOf, type Terms } from "@minutebook/views";
import type { FoundRecord } from "../derived/records.js";
import type { Query } from "../query.js";
import { roundLength } from "../relevance.js";
import { Surroundings } from "./surroundings.js";
import type { Turn } from "./transcript.js";

/**
 * How many hits each search takes, how many of those have their surroundings looked at, how many candidates are read,
 * and whether the turns before those are too.
 */
const WIDE = { hits: 80, seeds: 20, read: 64, readsBefore: true };
/** For a search by words alone, where words are plenty: the best hits then hold the very words that were asked for. */
const NARROW = { hits: 32, seeds: 8, read: 20, readsBefore: false };
const MOST_PEOPLE = 6;
/** A search for one person or period looks at no more hits than this. */
const MOST_HITS = 3000;
/** A question's words are plenty if so many passages hold them. They then need no words of like meaning to stand in. */
const PLENTY = 500;

export interface Pool {
  /** In order of channel and index. */
  turns: Turn[];
  around: Surroundings;
  /** The words of like meaning that were searched for. */
  related: Terms;
  breadth: typeof WIDE;
  /** The cosine of the last message that search by meaning took. */
  meaningFloor: number;
}

/** The messages worth scoring: the best by words and by meaning, overall and within what the question names. */
export function poolOf(query: Query, records: FoundRecord[], given: readonly Turn[]): Pool {
  const { lens, roster, transcript, plan, meaning, signals, k } = query;
  const { postingsOf } = statisticsOf(lens, "message");
  const arePlenty = plan.topic.reduce((sum, term) => sum + postingsOf(term).holding, 0) >= PLENTY;
  const breadth = arePlenty && !meaning.among ? NARROW : WIDE;
  const few = Math.max(breadth.seeds, k);
  const usable = (seq: number): boolean => transcript.turn(seq) !== undefined;
  const turnsOf = (hits: Hit[]): Turn[] => hits.map(({ seq }) => transcript.turn(seq) as Turn);
  const byWords = signals.has("words") ? hitsByWords(lens, "message", plan.terms) : undefined;
  const searches = [byWords, meaning.among?.message.hits()];

  const overall = searches.map((hits) => firstHits(hits, Math.max(breadth.hits, 2 * k), usable));
  const found = [...given];
  const seeds: Turn[] = [];
  const take = (hits: Hit[], seeding: number): void => {
    const turns = turnsOf(hits);
    found.push(...turns);
    seeds.push(...turns.slice(0, seeding));
  };
  for (const hits of overall) take(hits, breadth.seeds);
  for (const { has, newest } of focusesOf(query, 20 * few)) {
    const before = found.length;
    const accepts = (seq: number): boolean => has(seq) && usable(seq);
    for (const hits of searches) take(firstHits(hits, few, accepts, MOST_HITS), breadth.seeds / 4);
    // With too little of the matter to go by, anything of theirs may be what is asked for.
    if (plan.topic.length === 0 || found.length - before < few) found.push(...transcript.take(newest, 2 * few));
  }
  const standIns = arePlenty || !signals.has("words") ? [] : [...plan.related].filter(([, { isClose }]) => isClose);
  const related = new Map(standIns.map(([term, { likeness }]) => [term, likeness]));
  take(firstHits(hitsByWords(lens, "message", related), 2 * few, usable), 0);
  const cited = signals.has("records") ? records.flatMap(({ cites, citedBefore }) => [...cites, ...citedBefore]) : [];
  found.push(...transcript.take(cited, Infinity));
  if (signals.has("neighbours")) {
    // Something put to everyone is answered in a round, and the last to answer is far from the question.
    const openers = plan.scope === "everyone" ? overall.flatMap((hits) => turnsOf(hits.slice(0, 3))) : [];
    const reach = plan.broad ? 3 : 2;
    for (const seed of new Set(seeds)) {
      const ahead = openers.includes(seed) ? roundLength(roster) : reach;
      found.push(...transcript.around(seed, reach, ahead));
    }
  }
  const turns = [...new Set(found)].sort(inTranscriptOrder);
  const meaningFloor = overall[1]?.at(-1)?.score ?? 0;
  return { turns, around: new Surroundings(turns, transcript), related, breadth, meaningFloor };
}

interface Focus {
  has(seq: number): boolean;
  newest: Iterable<number>;
}

/** The messages of each person whom the question names, those that name such a person, and those of its period. */
function focusesOf({ lens, roster, transcript, plan, signals }: Query, depth: number): Focus[] {
  const { people, names, period } = plan;
  const sets = people.slice(0, MOST_PEOPLE).map(({ id }) => transcript.saidBy(roster.identitiesOf(id)));
  if (names.length > 0 && signals.has("words")) sets.push(transcript.holding(names));
  const focuses: Focus[] = sets.map((set) => ({ has: (seq) => set.has(seq), newest: set.newest(depth) }));
  if (!period) return focuses;
  const isWithin = ({ timeMs }: { timeMs: number }): boolean => timeMs >= period.from && timeMs < period.to;
  return [...focuses, { has: (seq) => isWithin(lens.entry(seq)), newest: transcript.during(period) }];
}

function inTranscriptOrder(a: Turn, b: Turn): number {
  if (a.channel !== b.channel) return (a.channel ?? "") < (b.channel ?? "") ? -1 : 1;
  return a.index - b.index || a.seq - b.seq;
}
