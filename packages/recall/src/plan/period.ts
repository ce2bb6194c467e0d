import type { ParsedComponents, ParsedResult } from "chrono-node";
import { casual } from "chrono-node/en";

/** A stretch of conversation time, in epoch milliseconds. `to` is exclusive, and either end may be infinite. */
export interface Stretch {
  from: number;
  to: number;
}

export interface Period extends Stretch {
  /** Where the words for it stand in the question. */
  start: number;
  end: number;
}

const DAY_MS = 86_400_000;
const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
/** The parser is slow beside a search, so it sees only questions that may hold a date. */
const HINT = new RegExp(
  `\\d|day\\b|\\b(?:${MONTH}|tonight|morning|night|week|weekend|month|year|ago|days|weeks|months|years)\\b`,
  "i",
);
const NAMES_MONTH = new RegExp(`\\b(?:${MONTH})\\b`, "i");
const YEAR = /\b(?:in|during|of|since|before|after|until|summer|winter|spring|autumn|fall)\s+((?:19|20)\d\d)\b/di;
const CALENDAR = /\b(this|last|past|previous)\s+(week|month|year)\b/i;
const SIDE = /\b(?:(\w*day|night|week|weekend|month)s? )?(before|until|as of|prior to|since|after) (?:the )?$/i;

/**
 * The time that a question asks about. "Last week" is counted from `nowMs`, which comes from the conversation and
 * never from the clock, so that the same question at the same position always means the same days.
 */
export function periodOf(text: string, nowMs: number, offsetMinutes = 0): Period | undefined {
  if (!HINT.test(text)) return undefined;
  const offsetMs = offsetMinutes * 60_000;
  const now = new Date(nowMs + offsetMs);
  const local = calendarPeriod(text, now) ?? parsedPeriod(text, now) ?? yearPeriod(text);
  if (!local || !(local.from < local.to)) return undefined;
  return widened({ ...local, from: local.from - offsetMs, to: local.to - offsetMs }, text.slice(0, local.start));
}

/** "Since May" has no end, and "the Friday before 9 May" lies within a week of it. */
function widened(period: Period, lead: string): Period {
  const [, near, side] = SIDE.exec(lead) ?? [];
  if (!side) return period;
  const reachMs = near ? (/month/i.test(near) ? 31 : 7) * DAY_MS : Infinity;
  return /since|after/i.test(side)
    ? { ...period, to: period.to + reachMs }
    : { ...period, from: period.from - reachMs };
}

/** "Last week" is the calendar's, from Monday. "The last week" and "the past week" run up to now. */
function calendarPeriod(text: string, now: Date): Period | undefined {
  const match = CALENDAR.exec(text);
  if (!match || /^ (?:of|before)\b/i.test(text.slice(match.index + match[0].length))) return undefined;
  const [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  const unit = match[2]?.toLowerCase();
  const opening = (back: number): number => {
    if (unit === "week") return Date.UTC(year, month, day - ((now.getUTCDay() + 6) % 7) - 7 * back);
    return unit === "month" ? Date.UTC(year, month - back) : Date.UTC(year - back, 0);
  };
  const which = match[1]?.toLowerCase();
  const rolling = which === "past" || (which === "last" && /\bthe $/i.test(text.slice(0, match.index)));
  const place = { start: match.index, end: match.index + match[0].length };
  if (rolling) return { from: now.getTime() - (opening(0) - opening(1)), to: now.getTime() + 1, ...place };
  const back = which === "this" ? 0 : 1;
  return { from: opening(back), to: opening(back - 1), ...place };
}

function parsedPeriod(text: string, now: Date): Period | undefined {
  const results = casual.parse(text, { instant: now, timezone: 0 }).filter((each) => namesDays(each, text));
  // In "the last week of August", the month is the date.
  const result = results.find((each) => NAMES_MONTH.test(each.text)) ?? results[0];
  if (!result) return undefined;
  const place = { start: result.index, end: result.index + result.text.length };
  const first = spanOf(result.start, result.text, now);
  if (/\b(?:last|past)\s+\S+\s+(?:day|week|month|year)s\b/i.test(result.text)) {
    return { from: first.from, to: now.getTime() + 1, ...place };
  }
  return { from: first.from, to: result.end ? spanOf(result.end, result.text, now).to : first.to, ...place };
}

/** Not a time of day, a length of time, or a word such as "may" or "sun" that only looks like a date. */
function namesDays({ start, text, index }: ParsedResult, question: string): boolean {
  if (/^(?:now|for\b|in\s+\S+\s+(?:day|week|month|year)|within\b|after\b|sat$|sun$|wed$)/i.test(text)) return false;
  if (/^[a-z]+$/i.test(text) && start.isCertain("month") && !start.isCertain("day")) {
    return /\b(?:in|during|of|since|before|after|until|last|this|early|late|mid)[ -]$/i.test(question.slice(0, index));
  }
  return start.isCertain("day") || start.isCertain("weekday") || start.isCertain("month") || /\bago\b|last/i.test(text);
}

function spanOf(parts: ParsedComponents, words: string, now: Date): Stretch {
  let year = parts.get("year") ?? 0;
  const month = (parts.get("month") ?? 1) - 1;
  let day = parts.get("day") ?? 1;
  // The parser takes the nearest date, but a memory is asked about the past.
  if (parts.isCertain("month") && !parts.isCertain("year")) {
    year = now.getUTCFullYear();
    if (Date.UTC(year, month, day) > now.getTime()) year--;
  } else if (parts.isCertain("weekday") && !parts.isCertain("day") && Date.UTC(year, month, day) > now.getTime()) {
    day -= 7;
  }
  const from = Date.UTC(year, month, day);
  // The parser reads "the week before 16 May" as the day a week before it.
  if (/\bweek before\b/i.test(words)) return { from, to: from + 8 * DAY_MS };
  if (/\bweek after\b/i.test(words)) return { from: from - 7 * DAY_MS, to: from + DAY_MS };
  if (/\bweeks?\b/i.test(words)) return { from: from - 3 * DAY_MS, to: from + 4 * DAY_MS };
  if (parts.isCertain("day") || parts.isCertain("weekday") || /night|morning|evening/i.test(words)) {
    return { from, to: from + DAY_MS };
  }
  if (parts.isCertain("month")) return { from: Date.UTC(year, month), to: Date.UTC(year, month + 1) };
  return { from: Date.UTC(year, 0), to: Date.UTC(year + 1, 0) };
}

function yearPeriod(text: string): Period | undefined {
  const match = YEAR.exec(text);
  const [start, end] = match?.indices?.[1] ?? [];
  if (start === undefined || end === undefined) return undefined;
  const year = Number(match?.[1]);
  return { from: Date.UTC(year, 0), to: Date.UTC(year + 1, 0), start, end };
}
