/* Scores the best candidates again, with what their texts, their tokens and their records tell. */
import type { Entry } from "@minutebook/core";
import { newerStatements, termsOf } from "@minutebook/views";
import type { Inquiry } from "../inquiry.js";
import type { Columns, Feature } from "../ranker/features.js";
import { rank } from "../ranker/ranker.js";
import type { FirstPass } from "./first-pass.js";
import type { Pool } from "./pool.js";
import type { Ranked } from "./ranked.js";
import { inOrderOfTime } from "./transcript.js";

const FIRST_PERSON = /\b(?:i|my|me|we|our|im|ive)\b/gi;
const SECOND_PERSON = /\b(?:your?|u|ur)\b/gi;
const DATED =
  /\b(?:yesterday|to(?:day|night|morrow)|ago|last|next|recently|since|week(?:end|s)?|months?|years?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d\d?|\d\d?(?:st|nd|rd|th|:\d\d| ?[ap]m))\b/i;
const NUMBER = /\d|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|dozen|hundred|thousand)\b/i;
/** A capital in the middle of a sentence. */
const NAME = /\p{Ll} ["“']?\p{Lu}\p{Ll}/u;
const ASKS = /[?？؟]/;
const SENTENCE = /[^.!?。！？؟\n]+[.!?。！？؟]*/g;
/** How much of the question, beside the best message, another question must hold for its answer to bear. */
const ALIKE = 0.5;
/** The likeness of words that have nothing to do with each other. */
const UNRELATED = 0.2;
const ECHOED_CHARS = 1200;

/** Sets the scores of `read`, which is in the first pass's order. */
export function secondPass(inquiry: Inquiry, pool: Pool, first: FirstPass, read: Ranked[]): void {
  const columns: Columns = {
    ...byWording(inquiry, pool, first, read),
    ...byStyle(inquiry, read),
    ...byOthers(inquiry, pool, first, read),
    ...byStatements(inquiry, first, read),
    ...byVectors(inquiry, pool, read),
  };
  for (const [name, values] of Object.entries(first.columns)) {
    columns[name as Feature] = read.map(({ at }) => values[at] as number);
  }
  const { scores, parts } = rank(inquiry, "second", { question: first.question, columns }, read);
  for (const [at, message] of read.entries()) {
    message.score = scores[at] as number;
    message.parts = parts[at] ?? message.parts;
    message.answers = (columns.answersWords?.[at] as number) >= ALIKE;
  }
}

function byWording({ plan, transcript }: Inquiry, { isWide }: Pool, { shares }: FirstPass, read: Ranked[]): Columns {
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
    for (const term of new Set(terms)) {
      // The term itself counts too, so that a like word can never count for more than the one that was asked for.
      const like = plan.terms.has(term) ? { to: term, likeness: 1 } : plan.related.get(term);
      if (like) sums.set(like.to, (sums.get(like.to) ?? 0) + 3 * (like.likeness - UNRELATED));
    }
    return [...sums].reduce((total, [term, sum]) => total + (shares.get(term) ?? 0) * Math.log1p(sum), 0);
  };
  const repeatedIn = ({ turn, terms }: Ranked): number => {
    const before = isWide ? transcript.beside(turn, -1) : undefined;
    const said = new Set(termsOf((before && transcript.row(before))?.text.slice(-ECHOED_CHARS) ?? ""));
    return terms.filter((term) => said.has(term)).length / (terms.length || 1);
  };
  const questions = read.map(({ text }) => (ASKS.test(text) ? (text.match(SENTENCE) ?? []) : []));
  const asking = questions.map((sentences) => sentences.filter((each) => ASKS.test(each)).join(" "));
  return {
    phrases: read.map(({ terms }) => pairsIn(terms) / Math.max(1, asked.length - 1)),
    likeWords: read.map(({ terms }) => likeWordsIn(terms)),
    asks: read.map(({ text }, at) => (asking[at] as string).length / (text.length || 1)),
    asksTheSame: asking.map((text) =>
      [...new Set(termsOf(text))].reduce((sum, term) => sum + (shares.get(term) ?? 0), 0),
    ),
    repeatsWords: read.map(repeatedIn),
  };
}

function byStyle({ plan }: Inquiry, read: Ranked[]): Columns {
  const { asksWhen, asksNumber, asksName, aboutAsker, aboutListener } = plan.traits;
  const count = (pattern: RegExp): number[] =>
    read.map(({ text }) => Math.log1p(Math.min(text.match(pattern)?.length ?? 0, 5)));
  const [firstPerson, secondPerson] = [count(FIRST_PERSON), count(SECOND_PERSON)];
  const own = firstPerson.map((value, at) => Math.sign(value - (secondPerson[at] as number)));
  const dated = read.map(({ text }) => Number(DATED.test(text)));
  return {
    length: read.map(({ terms }) => Math.log1p(Math.min(terms.length, 40))),
    longWinded: read.map(({ row }) => Math.min(1, Math.max(0, row.text.length - 300) / 400)),
    firstPerson,
    secondPerson,
    dated,
    saysWhen: dated.map((value) => value * asksWhen),
    saysNumber: read.map(({ text }) => asksNumber && Number(NUMBER.test(text))),
    saysName: read.map(({ text }) => asksName && Number(NAME.test(text))),
    ownWords: own.map((value) => value * aboutAsker * (1 - aboutListener)),
    listenersWords: read.map(({ isByNamed }, at) => (isByNamed ? 1 : (own[at] as number)) * aboutListener),
  };
}

/** How a message stands to the other candidates. */
function byOthers({ transcript }: Inquiry, { turns, around }: Pool, first: FirstPass, read: Ranked[]): Columns {
  const best = first.scores[read[0]?.at ?? 0] ?? 0;
  const likely = first.scores.map((score) => Math.exp((score - best) / 2));
  const likelyWithin = (reach: number): number[] => {
    const sums = around.others(likely, reach);
    return read.map(({ at }) => Math.log1p(sums[at] as number));
  };
  const ifAsked = (ofPrompts: readonly number[] = []): number[] =>
    read.map(({ at, turn }) => {
      const prompt = ofPrompts[at] ? turns[around.prompts[at] as number] : undefined;
      return prompt && prompt.speaker !== turn.speaker && transcript.isQuestion(prompt) ? (ofPrompts[at] as number) : 0;
    });
  const ahead = (keyOf: (message: Ranked) => unknown): number[] => {
    const counts = new Map<unknown, number>();
    return read.map(keyOf).map((key) => {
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
    later: read.map(({ turn }) => (first.question.asksPresent ? leadingBefore(turn.entry) / leadingBefore() : 0)),
  };
}

function byStatements({ lens, meaning: { among } }: Inquiry, { standardised }: FirstPass, read: Ranked[]): Columns {
  const stated = read.map(({ records, turn }) =>
    records.filter(({ statedBy }) => statedBy?.includes(turn.seq) ?? true),
  );
  const nearness = ({ seq }: Entry): number => (among ? standardised(among.record.of(seq)?.score ?? -1) : 0);
  return {
    stated: stated.map((records) => Number(records.length > 0)),
    statedMeaning: stated.map((records) => Math.max(0, ...records.map(nearness))),
    replaced: stated.map((records) => Number(records.some((entry) => newerStatements(lens, entry).length > 0))),
    replaces: stated.map((records) => Number(records.some(({ chain }) => chain !== undefined))),
  };
}

function byVectors({ transcript, meaning: { among, byTokens } }: Inquiry, pool: Pool, read: Ranked[]): Columns {
  if (!among) return {};
  /** In deviations from the mean of the first so many, so that no score depends on `k`. */
  const standardised = (values: (number | undefined)[]): number[] => {
    const known = values.slice(0, pool.read).filter((value) => value !== undefined);
    const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
    const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
    return values.map((value = mean) => (deviation > 1e-6 ? (value - mean) / deviation : 0));
  };
  // To a model that gives no tokens, each text is one token.
  const tokensOf = (seq: number): number[] | undefined => {
    const hit = among.message.of(seq);
    return hit && (byTokens ? byTokens(seq, hit.passage) : [hit.score]);
  };
  const own = read.map(({ turn }) => tokensOf(turn.seq));
  const likenessTo = (others: readonly number[]): (number | undefined)[] =>
    read.map(({ turn }, at) => among.message.between(turn.seq, others[at] as number));
  const before = read.map(({ turn }) => (transcript.parent(turn) ?? transcript.beside(turn, -1))?.seq ?? 0);
  const after = read.map(({ turn }) => transcript.beside(turn, 1)?.seq ?? 0);
  const withBefore = own.map((tokens, at) => {
    const more = tokens && tokensOf(before[at] as number);
    return tokens?.reduce((sum, value, token) => sum + Math.max(value, more?.[token] ?? value), 0);
  });
  for (const [at, message] of read.entries()) message.tokenMatch = own[at]?.reduce((sum, value) => sum + value, 0);
  return {
    tokens: standardised(read.map(({ tokenMatch }) => tokenMatch)),
    tokensWithBefore: standardised(withBefore),
    echoes: standardised(likenessTo(before)),
    echoed: standardised(likenessTo(after)),
  };
}
