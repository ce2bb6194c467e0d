/* Scores the best candidates again, with what their texts, their vectors and their records tell. */
import type { Entry } from "@minutebook/core";
import { newerStatements, termsOf } from "@minutebook/views";
import type { RelatedTerm } from "../plan/lexicon.js";
import type { Query } from "../query.js";
import { type Column, columnOf, pick } from "../ranker/columns.js";
import type { Columns, Feature } from "../ranker/features.js";
import { rank } from "../ranker/ranker.js";
import type { FirstPass } from "./first-pass.js";
import type { Pool } from "./pool.js";
import type { Ranked } from "./ranked.js";
import { ASKS, inOrderOfTime, type Turn } from "./transcript.js";

const FIRST_PERSON = /\b(?:i|my|me|we|our|im|ive)\b/gi;
const SECOND_PERSON = /\b(?:your?|u|ur)\b/gi;
const DATED =
  /\b(?:yesterday|to(?:day|night|morrow)|ago|last|next|recently|since|week(?:end|s)?|months?|years?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d\d?|\d\d?(?:st|nd|rd|th|:\d\d| ?[ap]m))\b/i;
const NUMBER = /\d|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|dozen|hundred|thousand)\b/i;
/** A capital in the middle of a sentence. */
const NAME = /\p{Ll} ["“']?\p{Lu}\p{Ll}/u;
const SENTENCE = /[^.!?。！？؟\n]+[.!?。！？؟]*/g;
/** How much of the question, beside the best message, another question must hold for its answer to bear. */
const ALIKE = 0.5;
/** The likeness of words that have nothing to do with each other. */
const UNRELATED = 0.2;
const ECHOED_CHARS = 1200;

/** Sets the scores of `read`, which is in the first pass's order. */
export function secondPass(query: Query, pool: Pool, first: FirstPass, read: Ranked[]): void {
  const columns: Columns = Object.assign(
    byWording(query, pool, first, read),
    byStyle(query, read),
    byOthers(query, pool, first, read),
    byStatements(query, first, read),
    byVectors(query, pool, read),
  );
  const indexes = read.map(({ at }) => at);
  for (const [name, values] of Object.entries(first.columns)) columns[name as Feature] = pick(values, indexes);
  const { scores, parts } = rank(query, "second", { question: first.question, columns }, read);
  for (const [at, message] of read.entries()) {
    message.score = scores[at] as number;
    message.parts = parts[at] ?? message.parts;
    message.answers = (columns.answersWords?.[at] as number) >= ALIKE;
  }
}

function byWording({ plan, transcript }: Query, { breadth }: Pool, { shares }: FirstPass, read: Ranked[]): Columns {
  const asked = [...plan.terms.keys()];
  const pairsIn = (terms: string[]): number => {
    const places = asked.map((term) => terms.indexOf(term));
    return places.filter((place, at) => {
      const next = places[at + 1] ?? -1;
      return place >= 0 && next >= 0 && Math.abs(place - next) <= 2;
    }).length;
  };
  const likeWordsIn = (terms: string[]): number => {
    const sums = new Map<string, number>();
    for (const term of new Set(terms.filter((each) => plan.related.has(each)))) {
      const { to, likeness } = plan.related.get(term) as RelatedTerm;
      sums.set(to, (sums.get(to) ?? 0) + 3 * (likeness - UNRELATED));
    }
    return [...sums].reduce((total, [term, sum]) => total + (shares.get(term) ?? 0) * Math.log1p(sum), 0);
  };
  const repeatedIn = ({ turn, terms }: Ranked): number => {
    const before = breadth.readsBefore ? transcript.beside(turn, -1) : undefined;
    if (!before) return 0;
    const said = new Set(termsOf(transcript.text(before)?.slice(-ECHOED_CHARS) ?? ""));
    return terms.filter((term) => said.has(term)).length / (terms.length || 1);
  };
  const asking = read.map(({ text }) => (ASKS.test(text) ? questionsIn(text) : ""));
  return {
    phrases: columnOf(read, ({ terms }) => pairsIn(terms) / Math.max(1, asked.length - 1)),
    likeWords: columnOf(read, ({ terms }) => likeWordsIn(terms)),
    asks: columnOf(read, ({ text }, at) => (asking[at] as string).length / (text.length || 1)),
    asksTheSame: columnOf(asking, (text) =>
      [...new Set(termsOf(text))].reduce((sum, term) => sum + (shares.get(term) ?? 0), 0),
    ),
    repeatsWords: columnOf(read, repeatedIn),
  };
}

function questionsIn(text: string): string {
  return (text.match(SENTENCE) ?? []).filter((sentence) => ASKS.test(sentence)).join(" ");
}

/** Past five, more say no more. */
function countOf(pattern: RegExp, text: string): number {
  let count = 0;
  for (pattern.lastIndex = 0; count < 5 && pattern.test(text); ) count++;
  return count;
}

function byStyle({ plan }: Query, read: Ranked[]): Columns {
  const { asksWhen, asksNumber, asksName, aboutAsker, aboutListener } = plan.traits;
  const firstPerson = columnOf(read, ({ text }) => Math.log1p(countOf(FIRST_PERSON, text)));
  const secondPerson = columnOf(read, ({ text }) => Math.log1p(countOf(SECOND_PERSON, text)));
  const own = columnOf(firstPerson, (value, at) => Math.sign(value - (secondPerson[at] as number)));
  const dated = columnOf(read, ({ text }) => Number(DATED.test(text)));
  return {
    length: columnOf(read, ({ terms }) => Math.log1p(Math.min(terms.length, 40))),
    longWinded: columnOf(read, ({ turn }) => Math.min(1, Math.max(0, (turn.text as string).length - 300) / 400)),
    firstPerson,
    secondPerson,
    dated,
    saysWhen: columnOf(dated, (value) => value * asksWhen),
    saysNumber: columnOf(read, ({ text }) => asksNumber && Number(NUMBER.test(text))),
    saysName: columnOf(read, ({ text }) => asksName && Number(NAME.test(text))),
    ownWords: columnOf(own, (value) => value * aboutAsker * (1 - aboutListener)),
    listenersWords: columnOf(read, ({ isByNamed }, at) => (isByNamed ? 1 : (own[at] as number)) * aboutListener),
  };
}

/** How a message stands to the other candidates. */
function byOthers({ transcript }: Query, { turns, around }: Pool, first: FirstPass, read: Ranked[]): Columns {
  const best = first.scores[read[0]?.at ?? 0] ?? 0;
  const likely = columnOf(first.scores, (score) => Math.exp((score - best) / 2));
  const likelyWithin = (reach: number): Column => {
    const sums = around.others(likely, reach);
    return columnOf(read, ({ at }) => Math.log1p(sums[at] as number));
  };
  const ifAsked = (ofPrompts: Column | undefined): Column =>
    columnOf(read, ({ at, turn }) => {
      const value = ofPrompts?.[at] ?? 0;
      const prompt = value ? turns[around.prompts[at] as number] : undefined;
      return prompt && prompt.speaker !== turn.speaker && transcript.isQuestion(prompt) ? value : 0;
    });
  const ahead = (keyOf: (message: Ranked) => unknown): Column => {
    const counts = new Map<unknown, number>();
    return columnOf(read, (message) => {
      const key = keyOf(message);
      const count = counts.get(key) ?? 0;
      counts.set(key, count + 1);
      return Math.log1p(Math.min(count, 20));
    });
  };
  const leading = read.slice(0, 10).map(({ turn, at }) => ({ entry: turn.entry, weight: (likely[at] as number) ** 2 }));
  const leadingBefore = (entry?: Entry): number =>
    leading.reduce((sum, each) => sum + (!entry || inOrderOfTime(each.entry, entry) <= 0 ? each.weight : 0), 0);
  return {
    likelyNear: likelyWithin(2),
    likelyAround: likelyWithin(10),
    answersWords: ifAsked(first.columns.wordsBefore),
    answersMeaning: ifAsked(first.columns.meaningBefore),
    speakerAhead: ahead(({ turn }) => turn.speaker),
    sessionAhead: ahead(({ at }) => around.sessions[at]),
    later: columnOf(read, ({ turn }) => (first.question.asksPresent ? leadingBefore(turn.entry) / leadingBefore() : 0)),
  };
}

function byStatements({ lens, meaning: { among } }: Query, { standardised }: FirstPass, read: Ranked[]): Columns {
  if (read.every(({ records }) => records.length === 0)) return {};
  const stated = read.map(({ records, turn }) =>
    records.filter(({ statedBy }) => statedBy?.includes(turn.seq) ?? true),
  );
  const nearness = ({ seq }: Entry): number => (among ? standardised(among.record.of(seq)?.score ?? -1) : 0);
  return {
    stated: columnOf(stated, (records) => Number(records.length > 0)),
    statedMeaning: columnOf(stated, (records) => Math.max(0, ...records.map(nearness))),
    replaced: columnOf(stated, (records) => Number(records.some((entry) => newerStatements(lens, entry).length > 0))),
    replaces: columnOf(stated, (records) => Number(records.some(({ chain }) => chain !== undefined))),
  };
}

function byVectors({ transcript, meaning: { among } }: Query, pool: Pool, read: Ranked[]): Columns {
  if (!among) return {};
  /** In deviations from the mean of the first so many, so that no score depends on `k`. */
  const likenessTo = (otherOf: (turn: Turn) => Turn | undefined): Column => {
    const values = read.map(({ turn }) => among.message.between(turn.seq, otherOf(turn)?.seq ?? 0));
    const known = values.slice(0, pool.breadth.read).filter((value) => value !== undefined);
    const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
    const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
    return columnOf(values, (value = mean) => (deviation > 1e-6 ? (value - mean) / deviation : 0));
  };
  return {
    echoes: likenessTo((turn) => transcript.parent(turn) ?? transcript.beside(turn, -1)),
    echoed: likenessTo((turn) => transcript.beside(turn, 1)),
  };
}
