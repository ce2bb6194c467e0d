/* Scores the best candidates again, with what their texts and their records tell. */
import { newerStatements } from "@minutebook/views";
import type { Inquiry } from "../inquiry.js";
import type { Columns, Feature } from "../ranker/features.js";
import { rank } from "../ranker/ranker.js";
import type { FirstPass } from "./first-pass.js";
import type { Ranked, Read } from "./ranked.js";
import { READ, type Reader } from "./reader.js";
import { column } from "./surroundings.js";

const FIRST_PERSON = /\b(?:i|my|me|we|our|im|ive)\b/gi;
const SECOND_PERSON = /\b(?:your?|u|ur)\b/gi;
const DATED =
  /\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|since|weekend|weeks?|months?|years?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/i;
const NUMBER = /\d|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|dozen|hundred|thousand)\b/i;
/** A capital in the middle of a sentence. */
const NAME = /\p{Ll} ["“']?\p{Lu}\p{Ll}/u;

type Over = (value: (message: Read) => number) => Float64Array;

/** `read` is in the first pass's order. */
export function secondPass(inquiry: Inquiry, first: FirstPass, read: Read[], reader: Reader): Ranked[] {
  const of: Over = (value) => column(read.length, (at) => value(read[at] as Read));
  const picked = (values: Float64Array): Float64Array => of(({ at }) => values[at] as number);
  const best = first.scores[first.candidates[0]?.at ?? 0] ?? 0;
  const likely = first.scores.map((score) => Math.exp((score - best) / 2));
  const ifPrompted = (values?: Float64Array): Float64Array =>
    of((message) => (values?.[message.at] && reader.isPrompted(message) ? (values[message.at] as number) : 0));
  const ahead = new Map<string, number>();
  const columns: Columns = {
    ...byText(inquiry, of),
    ...byStatements(inquiry, first, of),
    ...byWording(inquiry, read),
    likelyNear: picked(first.surroundings.others(likely, 2)).map(Math.log1p),
    likelyAround: picked(first.surroundings.others(likely, 10)).map(Math.log1p),
    answersWords: ifPrompted(first.columns.wordsBefore),
    answersMeaning: ifPrompted(first.columns.meaningBefore),
    speakerAhead: of(({ turn: { speaker } }) => {
      const count = ahead.get(speaker) ?? 0;
      ahead.set(speaker, count + 1);
      return Math.log1p(Math.min(count, 20));
    }),
  };
  for (const [name, values] of Object.entries(first.columns)) columns[name as Feature] = picked(values);
  const { scores, parts } = rank(inquiry, "second", { question: first.question, columns }, read);
  return read.map((message, at) => Object.assign(message, { score: scores[at] as number, parts: parts[at] ?? {} }));
}

function byText({ plan }: Inquiry, of: Over): Columns {
  const count = (text: string, pattern: RegExp): number => Math.log1p(Math.min(text.match(pattern)?.length ?? 0, 5));
  const asked = [...plan.terms.keys()];
  const pairs = ({ terms }: Read): number =>
    asked.filter((term, at) => {
      const [one, other] = [terms.indexOf(term), terms.indexOf(asked[at + 1] ?? "")];
      return one >= 0 && other >= 0 && Math.abs(one - other) <= 2;
    }).length;
  const { asksWhen, asksNumber, asksName, aboutAsker, aboutListener } = plan.traits;
  const firstPerson = of(({ text }) => count(text, FIRST_PERSON));
  const secondPerson = of(({ text }) => count(text, SECOND_PERSON));
  const own = firstPerson.map((value, at) => Math.sign(value - (secondPerson[at] as number)));
  const dated = of(({ text }) => Number(DATED.test(text)));
  return {
    phrases: of((message) => (message.coverage > 0 ? pairs(message) / Math.max(1, asked.length - 1) : 0)),
    saysWhen: dated.map((value) => value * asksWhen),
    length: of(({ terms }) => Math.log1p(Math.min(terms.length, 40))),
    longWinded: of(({ row }) => Math.min(1, Math.max(0, row.text.length - 300) / 400)),
    firstPerson,
    secondPerson,
    asks: of(({ text }) => Number(/[?？؟]/.test(text.trimEnd().slice(-1)))),
    dated,
    saysNumber: of(({ text }) => asksNumber && Number(NUMBER.test(text))),
    saysName: of(({ text }) => asksName && Number(NAME.test(text))),
    ownWords: own.map((value) => value * aboutAsker * (1 - aboutListener)),
    listenersWords: of(({ isByNamed }) => Number(isByNamed)).map(
      (isAsker, at) => (isAsker || (own[at] as number)) * aboutListener,
    ),
  };
}

function byStatements({ lens, meaning: { among } }: Inquiry, { standardised }: FirstPass, of: Over): Columns {
  const stated = ({ records, turn }: Read): Read["records"] =>
    records.filter(({ statedBy }) => statedBy?.includes(turn.seq) ?? true);
  const nearness = ({ seq }: { seq: number }): number => (among ? standardised(among.record.of(seq)?.score ?? -1) : 0);
  return {
    stated: of((message) => Number(stated(message).length > 0)),
    statedMeaning: of((message) => Math.max(0, ...stated(message).map(nearness))),
    replaced: of((message) => Number(stated(message).some((entry) => newerStatements(lens, entry).length > 0))),
    replaces: of((message) => Number(stated(message).some(({ chain }) => chain !== undefined))),
  };
}

/** In deviations from the mean of the first so many, so that no score depends on `k`. */
function byWording({ meaning: { asPut } }: Inquiry, read: Read[]): Columns {
  if (!asPut) return {};
  const cosines = read.map(({ turn, passage, cosine }) =>
    cosine === undefined ? undefined : asPut(turn.seq, passage),
  );
  const known = cosines.slice(0, READ).flatMap((cosine) => cosine ?? []);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
  return {
    meaningAsPut: column(read.length, (at) => (deviation > 0 ? ((cosines[at] ?? mean) - mean) / deviation : 0)),
  };
}
