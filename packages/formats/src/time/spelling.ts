// Date libraries guess: they read 03/04/25 one way without saying that there is another, or match part of a value.
// Here every word of the value must be accounted for, and every possible reading is returned.
import {
  asciiDigits,
  calendarOf,
  hourDuring,
  msOfCalendarDate,
  wordsOf,
  wordsOfClocks,
  wordsOfDates,
} from "./locales.js";
import { fixedOffset } from "./zone.js";

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface Spelling {
  /** The wall clock, as if in UTC. A date in numbers alone has one reading for each order in which it exists. */
  wallMs: number | ReadonlyMap<DateOrder, number>;
  offsetMinutes?: number;
  /** Dots suggest the day first. A word for the time of day before the clock suggests the year first. */
  hint?: DateOrder;
}

const HALF_DAY = String.raw`(?:([ap])\.? ?m\b\.?)`;
const ZONE = String.raw`((?:utc|gmt)? ?[+\u2212-]\d\d?(?::?\d\d)?(?![\d/.-])|z\b)`;
const TIME = new RegExp(
  String.raw`(?<![\d:])(\d\d?)(?:[:h](\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?= ?[ap]\.? ?m\b)) ?${HALF_DAY}? ?${ZONE}?`,
);
const HALF_DAY_FIRST = new RegExp(String.raw`(?<=[\d.,] )${HALF_DAY} (\d\d?(?::\d\d){1,2})$`);
const DOTTED_TIME = /(?<=\d[, ]+(?:klo |kl\. )?)(\d\d?)\.(\d\d)(?:\.(\d\d))?(?= ?[ap]\.? ?m\.?$|$)/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:[t _-]?(\d\d)(\d\d)(\d\d)?(?!\d))?(?!\d)/;
const FILLERS = new Set("at on of the de del à às um uhr om klo kl t น 年 月 日".split(" "));

/** Reads a date with an optional time of day and zone, in any usual spelling. A `recent` one may be of any calendar. */
export function readSpelling(value: string, recent = false): Spelling | undefined {
  if (value.length > 100) return undefined;
  const text = asciiDigits(value)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}|\([\p{L} ]*\)\s*$|\[[\w/+-]+\]\s*$/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(COMPACT, (_, y, m, d, h, min, s) => `${y}-${m}-${d}${h ? ` ${h}:${min}:${s ?? "00"}` : ""}`)
    .replace(/(?<=\/\d{4}):/, " ");
  const timed = text.includes(":")
    ? text.replace(HALF_DAY_FIRST, "$2 $1m")
    : text.replace(DOTTED_TIME, (_, h, m, s) => `${h}:${m}:${s ?? "00"}`);
  const time = TIME.exec(timed);
  let offsetMinutes = time?.[6] ? fixedOffset(time[6].trim()) : undefined;
  if (time?.[6] && offsetMinutes === undefined) return undefined;

  const rest = timed.replace(TIME, " ").replace(/(?<=\d)(?:st|nd|rd|th|er)\b/g, "");
  const numbers: string[] = rest.match(/\d+/g) ?? [];
  let words = wordsOf(rest);
  let period: ReadonlySet<number> | undefined;
  // Hungarian for "a.m." is "de.", which is a filler only beside the name of a month. Vietnamese is "SA", which
  // is Saturday except on a phone.
  const isForeign = (word: string): boolean =>
    word === "de" || !(FILLERS.has(word) || (!recent && isCalendarWord(word)));
  if (time && numbers.length === 3 && words.some(isForeign)) ({ period, words } = splitPeriod(words));
  let month: number | undefined;
  for (const word of words) {
    if (FILLERS.has(word)) continue;
    // On a phone, "Mo" or "UT" is some language's half of the day, and no weekday or zone.
    if (!isCalendarWord(word) || (recent && word.length < 3)) return undefined;
    offsetMinutes ??= fixedOffset(word);
    month = wordsOfDates().get(word) || month;
  }
  const dayMs = time ? msOfDay(time, period) : 0;

  const [a = "", b = "", c = ""] = numbers;
  if (dayMs === undefined || numbers.length !== (month ? 2 : 3)) return undefined;
  const dateOf = recent ? msOfRecentDate : msOfDate;
  // Korean puts even a short year first.
  if (month || a.length > 2 || /오[전후]/.test(text)) {
    const dateMs = !month ? dateOf(a, b, c) : a.length === 4 ? dateOf(a, month, b) : dateOf(b, month, a);
    return dateMs === undefined ? undefined : { wallMs: dateMs + dayMs, offsetMinutes };
  }
  const dates = { dmy: dateOf(c, b, a), mdy: dateOf(c, a, b), ymd: dateOf(a, b, c) };
  const wallMs = new Map(
    DATE_ORDERS.flatMap((order) => (dates[order] === undefined ? [] : [[order, dates[order] + dayMs]])),
  );
  const isPeriodFirst = HALF_DAY_FIRST.test(text) || (period && /\d$/.test(text));
  const hint = isPeriodFirst && dates.ymd ? "ymd" : /\d\. ?\d+\. ?\d/.test(rest) ? "dmy" : undefined;
  return wallMs.size > 0 ? { wallMs, offsetMinutes, hint } : undefined;
}

function isCalendarWord(word: string): boolean {
  return fixedOffset(word) !== undefined || wordsOfDates().has(word);
}

/** Takes out the longest phrase that names a time of day in some language, and all languages' fillers. */
function splitPeriod(words: string[]): { period?: ReadonlySet<number>; words: string[] } {
  const { periods, fillers } = wordsOfClocks();
  const isLeft = (word: string): boolean => !fillers.has(word);
  for (let length = words.length; length > 0; length--) {
    for (let at = words.length - length; at >= 0; at--) {
      const period = periods.get(words.slice(at, at + length).join(""));
      if (period) return { period, words: [...words.slice(0, at), ...words.slice(at + length)].filter(isLeft) };
    }
  }
  return { words: words.filter(isLeft) };
}

/** Minute 60 and 24:00 roll over: programs that round write them. */
function msOfDay(time: RegExpExecArray, period?: ReadonlySet<number>): number | undefined {
  const [, h, m = "0", s = "0", fraction = "", half] = time;
  const [hour, minute, second] = [Number(h), Number(m), Number(s)];
  if (hour > 24 || minute > 60 || second > 60 || (hour === 24 && minute + second > 0)) return undefined;
  if (half === "a" && hour > 12) return undefined;
  const hours = half ? (hour % 12) + (half === "p" ? 12 : 0) : period ? hourDuring(hour, period) : hour;
  if (hours === undefined) return undefined;
  return ((hours * 60 + minute) * 60 + second) * 1000 + Number(fraction.slice(0, 3).padEnd(3, "0"));
}

function msOfRecentDate(year: string, month: string | number, day: string): number | undefined {
  const other = day.length > 2 ? undefined : calendarOf(year);
  return other ? msOfCalendarDate(other.calendar, other.year, Number(month), Number(day)) : msOfDate(year, month, day);
}

function msOfDate(year: string, month: string | number, day: string): number | undefined {
  if ((year.length !== 2 && year.length !== 4) || day.length > 2 || year === "0000") return undefined;
  // The POSIX rule for two digits.
  const fullYear = year.length === 4 ? Number(year) : Number(year) + (Number(year) < 69 ? 2000 : 1900);
  const date = new Date(0);
  date.setUTCFullYear(fullYear, Number(month) - 1, Number(day));
  return date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day) ? date.getTime() : undefined;
}
