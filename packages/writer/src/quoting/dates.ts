import { casual } from "chrono-node/en";

/** When, and in which zone, something was said. */
export interface Moment {
  time: string;
  utcOffsetMinutes?: number;
}

/** Words that name one day, and that day. */
export interface Day {
  words: string;
  /** As 2026-03-05. */
  date: string;
}

const DAY_MS = 86_400_000;
/** Spares most sentences the parser, which is slow. */
const HINT =
  /day|night|morrow|\b(?:mon|tue|wed|thu|fri)[a-z]{0,2}\b|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)/i;
/** These mean one day whatever stands around them. */
const RELATIVE = /^(?:today|tonight|tomorrow|yesterday|last night|\w+ days ago)\b/i;
/** A bare weekday may be past or habitual. After these words it is the next one. */
const DEADLINE = /\b(?:by|before|until|till|due)\s+$/i;
/** "Next Friday" is either of two, and "Saturday 19th" or "the day after tomorrow" is not the day that chrono finds. */
const DOUBT_BEFORE = /\b(?:next|last|every|each|other|after|week|of|from|day before|\d+(?:st|nd|rd|th)?)\s+$/i;
const DOUBT_AFTER = /^(?:['’]?s\b|,?\s+(?:the\s+)?\d+(?:st|nd|rd|th)\b|\s+(?:next|last|week|after)\b)/i;

/**
 * The days that a sentence names beyond doubt, counted from the speaker's own day.
 * In a promise, `isAhead`, a weekday or a date with no year is the next such day.
 */
export function daysIn(sentence: string, { time, utcOffsetMinutes = 0 }: Moment, isAhead: boolean): Day[] {
  if (!HINT.test(sentence)) return [];
  // Noon of the speaker's day, as UTC: the machine's own zone then plays no part.
  const today = Math.floor((Date.parse(time) + utcOffsetMinutes * 60_000) / DAY_MS) * DAY_MS;
  const reference = { instant: new Date(today + DAY_MS / 2), timezone: 0 };
  // A time of day that has passed would push the day forward.
  const text = sentence.replace(/\b\d{1,2}(?::\d\d)? ?[ap]m\b|\b\d{1,2}:\d\d\b|\bmorning\b/gi, (clock) =>
    "~".repeat(clock.length),
  );
  return casual.parse(text, reference, { forwardDate: true }).flatMap(({ text: words, index, start, end }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + words.length)];
    if (end || DOUBT_BEFORE.test(before) || DOUBT_AFTER.test(after)) return [];
    const date = new Date(Date.UTC(start.get("year") ?? 0, (start.get("month") ?? 1) - 1, start.get("day") ?? 1));
    const days = (date.getTime() - today) / DAY_MS;
    const isWeekday = /^(?:on |this )?(?:\w+day|fri|thurs?|tues?|weds?|mon)$/i.test(words) && days > 0;
    const isDated = /\d/.test(words) && /^[^/:]*[a-z]{3}[^/:]*$/i.test(words) && start.isCertain("day") && days < 270;
    const isSure =
      RELATIVE.test(words) || (isWeekday && (isAhead || DEADLINE.test(before))) || (isAhead && isDated && days >= 0);
    if (!isSure) return [];
    const said = RELATIVE.exec(words)?.[0] ?? words.replace(/^on /i, "");
    const day = /^last night|^yesterday/i.test(words) ? new Date(today - DAY_MS) : date;
    return [{ words: said, date: day.toISOString().slice(0, 10) }];
  });
}
