import { casual } from "chrono-node/en";
import type { Token } from "./tokens.js";

export interface DateFact {
  /** Precision and value, such as `day 03-05` or `clock 17:00`. */
  key: string;
  /** Absent when the words do not settle it. */
  year?: number;
}

const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
const ORDINAL =
  "(?:(?:twenty|thirty)[- ]+)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\\w+teen|twentie|thirtie)th)";
const DAY = `(?:[0-3]?\\d(?:st|nd|rd|th)?|${ORDINAL})`;
const COUNT = "(?:\\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)";
const SPAN = "(?:day|week|month|year)s?";
const YEAR = "(?:19|20)\\d\\d";

// The phrase is found here and only resolved by chrono, which would also read "a second" and "sat" as dates.
const PHRASE = new RegExp(
  `(?<![\\w$€£.,/:-])(?:${[
    `${YEAR}-\\d\\d-\\d\\d(?:T[\\d:.]+Z?)?`,
    "\\d\\d?/\\d\\d?/\\d\\d(?:\\d\\d)?",
    `${DAY} (?:of )?${MONTH}(?:,? ${YEAR})?`,
    `${MONTH} (?:the )?${DAY}(?:,? ${YEAR})?`,
    `${MONTH}(?: ${YEAR})?`,
    "(?:(?:next|last|this) )?(?:mon|tues|wednes|thurs|fri|satur|sun)days?",
    "today|tonight|tomorrow|yesterday|last night|(?:next|last|this) (?:weekend|week|month|year)",
    `${COUNT} ${SPAN} ago|in ${COUNT} ${SPAN}`,
    `\\d\\d?(?::\\d\\d)? ?[ap]\\.?m|\\d\\d?:[0-5]\\d|${COUNT} o'clock|noon|midnight`,
    YEAR,
  ].join("|")})(?![\\w%]|[.,:]\\d)`,
  "gi",
);

/** With no day to go by, relative dates resolve against this one, and so equal only each other. */
const NO_DAY = "1801-06-17";
const resolved = new Map<string, DateFact | undefined>();

/** The dates of a line. Marks their tokens, so that "5 March" is not also the number 5 and the name March. */
export function datesIn(text: string, tokens: Token[], day = NO_DAY): DateFact[] {
  const facts: DateFact[] = [];
  for (const { 0: phrase, index } of text.matchAll(PHRASE)) {
    const inside = tokens.filter(({ start }) => start >= index && start < index + phrase.length);
    if (inside.length === 0 || isOrdinaryWord(phrase, inside[0] as Token, tokens)) continue;
    const lookup = `${day} ${phrase.toLowerCase()}`;
    if (resolved.size > 10_000) resolved.clear();
    if (!resolved.has(lookup)) resolved.set(lookup, resolve(phrase.toLowerCase(), day));
    const fact = resolved.get(lookup);
    if (!fact) continue;
    facts.push(fact);
    for (const token of inside) Object.assign(token, { kind: "date", value: `date ${fact.key}` });
  }
  return facts;
}

function isOrdinaryWord(phrase: string, first: Token, tokens: readonly Token[]): boolean {
  if (/\b(?:may|mar|march)\b/.test(phrase) && !/\d(?:st|nd|rd|th)|\d{4}/.test(phrase)) return true;
  if (phrase === "May") return tokens[tokens.indexOf(first) - 1]?.sentence !== first.sentence;
  return /^[a-z]{3}$/i.test(phrase);
}

function resolve(phrase: string, day: string): DateFact | undefined {
  if (/^\d{4}$/.test(phrase)) return { key: `year ${phrase}` };
  const words = phrase
    .replace(/ the /, " ")
    .replace(/(?<=[a-z]day)s$/, "")
    .replace(/^(\w+) o'clock$/, (_, hour: string) => `at ${hourOf(hour)}:00`);
  const start = casual.parse(words, { instant: new Date(`${day}T12:00:00Z`), timezone: 0 })[0]?.start;
  if (!start) return undefined;
  const [year, month, date] = [start.get("year") ?? 0, start.get("month") ?? 1, start.get("day") ?? 1];
  if (/^[\d:]+ ?[ap]\.?m$|^\d\d?:|clock|noon|midnight/.test(phrase)) {
    return { key: `clock ${start.get("hour")}:${start.get("minute")}` };
  }
  if (/year/.test(phrase)) return { key: `year ${year}` };
  if (/week(?!end)/.test(phrase))
    return { key: `week ${Math.floor((Date.UTC(year, month - 1, date) / 86_400_000 + 3) / 7)}` };
  const named = new RegExp(`\\b${MONTH}\\b`).test(phrase);
  const known = !named || /\d{4}/.test(phrase) ? year : undefined;
  const monthOnly = /month/.test(phrase) || (named && !start.isCertain("day"));
  return { key: monthOnly ? `month ${month}` : `day ${month}-${date}`, year: known };
}

function hourOf(word: string): number {
  return Number(word) || "one two three four five six seven eight nine ten eleven twelve".split(" ").indexOf(word) + 1;
}

export function sameDate(a: DateFact, b: DateFact): boolean {
  return a.key === b.key && (a.year === undefined || b.year === undefined || a.year === b.year);
}
