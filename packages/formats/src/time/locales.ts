// How the world writes a date and a time. All of it is asked of `Intl`, once, when a file first needs it.
import { LRUCache } from "lru-cache";
import { Info } from "luxon";

const DAY_MS = 86_400_000;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
/** Those whose words differ from their language's, or whose language has no two-letter code. */
const MORE_LOCALES =
  "brx ceb ckb doi fil kok mai mni sat yue zh-TW zh-HK pt-PT fr-CA es-MX es-CO sr-Latn uz-Cyrl".split(" ");
/** Those in which months and weekdays are known by name. */
const DATE_LANGUAGES = ["en", "de", "fr", "es", "pt", "it", "nl"];
/** For the names of eras, such as "BE". */
const CALENDAR_LOCALES = ["buddhist", "persian", "islamic-umalqura", "roc"].map((name) => `en-u-ca-${name}`);
/** Older Chinese and Tamil phones write these, which `Intl` no longer has. */
const FORMER_PERIODS = { 傍晚: [17, 18], 半夜: [23, 0, 1], முற்பகல்: [2, 11], பிற்பகல்: [12, 18, 19, 20, 21, 22, 23] };
const CLOCK = { hour: "numeric", minute: "numeric", hourCycle: "h12", timeZone: "UTC" } as const;

export interface ClockWords {
  /** The hours of the day in which each word or phrase is said, by its letters alone. */
  periods: Map<string, Set<number>>;
  /** What stands between the parts, such as Finnish "klo". */
  fillers: Set<string>;
}

let clockWords: ClockWords | undefined;
let dateWords: Map<string, number> | undefined;
let digits: Map<string, string> | undefined;
const dates = new LRUCache<string, { ms?: number }>({ max: 4096 });

export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase();
  return plain.replace(/\p{Cf}/gu, "").match(/[\p{L}\p{M}]+/gu) ?? [];
}

export function asciiDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    digits ??= new Map(
      Intl.supportedValuesOf("numberingSystem").flatMap((numberingSystem) => {
        const { format } = new Intl.NumberFormat("en", { numberingSystem });
        return Array.from({ length: 10 }, (_, n): [string, string] => [format(n), String(n)]);
      }),
    );
    return digits.get(digit) ?? digit;
  });
}

/** The name of a month gives its number, and that of a weekday 0. */
export function wordsOfDates(): ReadonlyMap<string, number> {
  if (dateWords) return dateWords;
  dateWords = new Map(Object.entries({ sept: 9, tues: 0, thur: 0, thurs: 0 }));
  const plain = (name: string): string => name.toLowerCase().replace(".", "");
  for (const locale of DATE_LANGUAGES) {
    for (const width of ["long", "short"] as const) {
      for (const [at, name] of Info.months(width, { locale }).entries()) dateWords.set(plain(name), at + 1);
      for (const name of Info.weekdays(width, { locale }).map(plain)) dateWords.set(name, dateWords.get(name) ?? 0);
    }
  }
  return dateWords;
}

export function wordsOfClocks(): ClockWords {
  if (clockWords) return clockWords;
  const { periods, fillers }: ClockWords = { periods: new Map(), fillers: new Set() };
  for (const [word, hours] of Object.entries(FORMER_PERIODS)) periods.set(word, new Set(hours));
  const languages = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  for (const locale of Intl.DateTimeFormat.supportedLocalesOf([...languages, ...MORE_LOCALES, ...CALENDAR_LOCALES])) {
    for (const dayPeriod of [undefined, "short", "long"] as const) {
      const format = new Intl.DateTimeFormat(locale, { ...CLOCK, dayPeriod });
      // Noon itself may have a word of its own.
      for (const hour of [12, ...Array.from({ length: 24 }, (_, each) => each + 0.5)]) {
        const part = format.formatToParts(hour * 3_600_000).find(({ type }) => type === "dayPeriod");
        const phrase = wordsOf(part?.value ?? "").join("");
        periods.set(phrase, (periods.get(phrase) ?? new Set<number>()).add(Math.floor(hour)));
      }
    }
    const whole = new Intl.DateTimeFormat(locale, { dateStyle: "short", timeStyle: "full" });
    for (const { type, value } of whole.formatToParts(0)) {
      if (type === "literal" || type === "era") for (const word of wordsOf(value)) fillers.add(word);
    }
  }
  clockWords = { periods, fillers };
  return clockWords;
}

/** The hour of the day that a 12-hour clock shows during a period. Undefined if languages disagree about the word. */
export function hourDuring(hour: number, period: ReadonlySet<number>): number | undefined {
  if (hour > 12) return hour;
  const [early, late] = [hour % 12, (hour % 12) + 12];
  if (period.has(early) || period.has(late)) return period.has(early) ? (period.has(late) ? undefined : early) : late;
  // Older phones use a word for part of the morning, or of the afternoon, for all that half of the day.
  const hours = [...period];
  if (hours.every((each) => each > 1 && each < 12)) return early;
  if (hours.length > 2 && hours.every((each) => each >= 12)) return late;
  const distance = (to: number): number => Math.min(...hours.map((each) => 12 - Math.abs(12 - Math.abs(each - to))));
  return distance(early) < distance(late) ? early : late;
}

/** The calendars that phones are set to, each with its years from about 2009 to 2050. No two overlap. */
const CALENDARS = [
  { calendar: "roc", first: 100, last: 139 },
  { calendar: "persian", first: 1387, last: 1429 },
  { calendar: "islamic-umalqura", first: 1430, last: 1473 },
  { calendar: "buddhist", first: 2552, last: 2593 },
];

/** The calendar in which a year is a recent one, unless that is the Gregorian. Thai phones write 2568 as 68. */
export function calendarOf(year: string): { calendar: string; year: number } | undefined {
  const full = Number(year) + (year.length === 2 ? 2500 : 0);
  const found = CALENDARS.find(({ first, last }) => full >= first && full <= last);
  return found && { calendar: found.calendar, year: full };
}

/** Midnight UTC of a day in another calendar. `Intl` converts only the other way, so this searches. */
export function msOfCalendarDate(calendar: string, year: number, month: number, day: number): number | undefined {
  const key = `${calendar} ${year} ${month} ${day}`;
  if (dates.has(key)) return dates.get(key)?.ms;
  const format = new Intl.DateTimeFormat("en", { calendar, timeZone: "UTC" });
  const wanted = (year * 100 + month) * 100 + day;
  const dateAt = (days: number): number => {
    const parts = new Map(format.formatToParts(days * DAY_MS).map(({ type, value }) => [type, Number(value)]));
    return ((parts.get("year") ?? 0) * 100 + (parts.get("month") ?? 0)) * 100 + (parts.get("day") ?? 0);
  };
  let [low, high] = [0, 32_767];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (dateAt(middle) < wanted) low = middle + 1;
    else high = middle;
  }
  const ms = dateAt(low) === wanted ? low * DAY_MS : undefined;
  dates.set(key, { ms });
  return ms;
}
