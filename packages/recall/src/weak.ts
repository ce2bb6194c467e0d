import { searchWords } from "@minutebook/views";
import type { Ranked } from "./anchor/ranked.js";
import { BM25, type Inquiry } from "./inquiry.js";
import { allowanceFor, type Match } from "./relevance.js";

/** How many of the best messages count for nearness, for the words that they hold, and for the sort of answer. */
const LOOKED_AT = { nearness: 5, words: 20, sort: 2 };
/**
 * A logistic regression on the questions of the validation work chats, in units of cosine. `enough` is low, because a
 * question in other words than its evidence looks like one with no answer.
 * A name is embedded as "I", and either makes every cosine lower.
 */
const WEIGHTS = { absentWords: -0.58, namesSomeone: 0.54, lacksSort: -0.6, enough: 0.05 };
const ENOUGH_WORDS = 0.3;

const NUMBER =
  /\d|\b(?:once|twice|one|two|three|four|five|six|seven|eight|nine|ten|dozen|half|hundred|thousand|million)\b/i;
const TIME =
  /\d|day\b|\b(?:to(?:morrow|night)|now|noon|morning|afternoon|evening|week|month|year|spring|summer|autumn|winter|(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber)/i;
/** What an answer must hold, by how its question starts. When something happened can be told by a message's own date. */
const SORTS: readonly [question: RegExp, answer: RegExp][] = [
  [/^\W*how (?:much|many|big|old)\b/i, NUMBER],
  [
    /^\W*(?:when(?:'s| is| are| does| do| will)|what time|how long)\b/i,
    new RegExp(`${NUMBER.source}|${TIME.source}`, "i"),
  ],
];

/** A search always has a best result. This says whether even the best is unlikely to answer the question. */
export function isWeak(inquiry: Inquiry, ranked: readonly Ranked[], derived: readonly Match[]): boolean {
  const { plan, k } = inquiry;
  if (isAboutStranger(inquiry)) return true;
  if (plan.topic.length === 0 && (plan.people.length > 0 || plan.period)) {
    const fits = ({ isInPeriod, isByNamed, mentions }: Ranked): boolean =>
      plan.period ? isInPeriod : isByNamed || mentions;
    return derived.length === 0 && !ranked.slice(0, k).some(fits);
  }
  if (plan.topic.length === 0 && plan.order) return ranked.length === 0;
  const best = ranked.slice(0, LOOKED_AT.nearness);
  const derivedCoverage = Math.max(0, ...derived.map(({ coverage }) => coverage));
  const cosines = [...best, ...derived].flatMap(({ cosine }) => cosine ?? []);
  if (cosines.length === 0) {
    const coverage = Math.max(derivedCoverage, ...best.map(({ coverageNear }) => coverageNear));
    return allowanceFor(plan.topic) * coverage < ENOUGH_WORDS || lacksSort(plan.gist, ranked);
  }
  const said = new Set(ranked.slice(0, LOOKED_AT.words).flatMap(({ terms }) => terms));
  const absent = plan.topic.filter((term) => !said.has(term)).length / (plan.topic.length || 1);
  const strength =
    Math.max(...cosines) +
    WEIGHTS.absentWords * Math.min(absent, 1 - derivedCoverage) +
    WEIGHTS.namesSomeone * Number(plan.people.length > 0 || plan.traits.aboutAsker > 0) +
    WEIGHTS.lacksSort * Number(lacksSort(plan.gist, ranked));
  return strength < WEIGHTS.enough;
}

/** "How much is the pump?" is not answered by "pump booked". */
function lacksSort(question: string, ranked: readonly Ranked[]): boolean {
  const [, answer] = SORTS.find(([asks]) => asks.test(question)) ?? [];
  return answer !== undefined && !ranked.slice(0, LOOKED_AT.sort).some(({ row }) => answer.test(row.text));
}

/** However well the rest of a question matches, it has no answer if it is about a name that nothing holds. */
function isAboutStranger({ lens, plan }: Inquiry): boolean {
  if (plan.stranger === undefined || plan.people.length > 0) return false;
  const accepts = (seq: number): boolean => lens.reaches(lens.entry(seq));
  const query = { terms: new Map([[plan.stranger, 1]]), limit: 1, accepts, ...BM25 };
  return (["message", "record", "verdict"] as const).every((field) => searchWords(lens, field, query).length === 0);
}
