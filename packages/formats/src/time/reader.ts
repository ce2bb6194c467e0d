import { isNormalised, quote } from "@minutebook/core";
import type { Zone } from "luxon";
import { faultAt, type Where } from "../where.js";
import { DateSurvey } from "./order.js";
import { type DateOrder, readSpelling, type Spelling } from "./spelling.js";
import { isoOfInstant, isoOfWall, zoneNamed } from "./zone.js";

export interface TimeOptions {
  /** The zone of times that name none. UTC if absent. */
  timezone?: string;
  dateOrder?: DateOrder;
}

const NUMBER = /^\d+(?:[.,]\d+)?$/;
const COMPACT_DATE = /^(?:19|20)\d{6}(?:\d{6})?$/;
const PAST_HOUR = /(?<=(?<![\d:+\u2212-])(?:[01]?\d|2[0-3]):)([0-5]\d)(?::([0-5]\d)(\.\d+)?)?(?![\d:]|[.,]\d)/;
const DAY_MS = 86_400_000;
/** 1970 on a spreadsheet's calendar, which counts days from 1899. */
const SPREADSHEET_EPOCH_DAYS = 25_569;

/** Turns the times of one file into ISO 8601. With no date order given, `survey` gathers what the file shows of it. */
export class TimeReader {
  readonly survey = new DateSurvey();
  /** Some time named no zone. */
  zoneless = false;
  readonly #zone: Zone | number;
  readonly #recent: boolean;
  readonly #order: DateOrder | undefined;
  /** Reading a spelling is slow, and messages come in bursts, so the last full hour is remembered. */
  #hour: { text: string; spelling?: Spelling } = { text: "" };

  /** `recent` says that no date is from before smartphones, so that a year such as 1403 shows another calendar. */
  constructor({ timezone, dateOrder }: TimeOptions, recent = false) {
    this.#recent = recent;
    this.#zone = timezone === undefined ? 0 : zoneNamed(timezone);
    this.#order = dateOrder;
  }

  read(value: unknown, where: Where, field: string): string {
    const text = typeof value === "string" ? value.trim() : JSON.stringify(value);
    if (isNormalised(text)) return text;
    const iso = NUMBER.test(text) && !COMPACT_DATE.test(text) ? this.#number(text) : this.#spelled(text, where, field);
    if (iso !== undefined) return iso;
    const order = this.#order ? ` in the order ${this.#order}` : "";
    const message = `${quote(field)} is ${quote(text)}, which is not a date and time${order}. Write it like 2026-03-01T14:30:00Z.`;
    throw faultAt(where, message, { field });
  }

  /** Of a field that may be empty. */
  optional(value: unknown, where: Where, field: string): string | undefined {
    return value ? this.read(value, where, field) : undefined;
  }

  #number(text: string): string | undefined {
    const number = Number(text.replace(",", "."));
    const days = number - SPREADSHEET_EPOCH_DAYS;
    // Spreadsheet days from 2000 to 2050. Other small numbers are more likely offsets into a recording.
    if (days >= 10_957 && days < 29_220) return this.#wall(Math.round(days * 86_400) * 1000);
    // The one unit, of seconds to nanoseconds, that gives a date between 1973 and 2286.
    const epochMs = [number * 1e3, number, number / 1e3, number / 1e6].find((ms) => ms >= 1e11 && ms < 1e13);
    if (epochMs === undefined) return undefined;
    return isoOfInstant(Math.floor(epochMs + 0.0005), this.#zone);
  }

  #spelled(text: string, where: Where, field: string): string | undefined {
    let pastMs = 0;
    const hour = text.replace(PAST_HOUR, (_, minutes: string, seconds = "0", fraction = "") => {
      pastMs = Number(minutes) * 60_000 + Number(seconds) * 1000 + Number(fraction.slice(1, 4).padEnd(3, "0"));
      return "00";
    });
    if (hour !== this.#hour.text) this.#hour = { text: hour, spelling: readSpelling(hour, this.#recent) };
    const { spelling } = this.#hour;
    if (!spelling) return undefined;
    const { wallMs: readings, offsetMinutes, hint } = spelling;
    let wallMs: number | undefined;
    if (typeof readings === "number") wallMs = readings;
    else if (this.#order) wallMs = readings.get(this.#order);
    else wallMs = this.survey.note({ readings, hint, text, where, field });
    if (wallMs === undefined || Math.abs(wallMs) > 2_900_000 * DAY_MS) return undefined;
    return offsetMinutes === undefined ? this.#wall(wallMs + pastMs) : isoOfWall(wallMs + pastMs, offsetMinutes);
  }

  #wall(wallMs: number): string | undefined {
    this.zoneless = true;
    return isoOfWall(wallMs, this.#zone);
  }
}
