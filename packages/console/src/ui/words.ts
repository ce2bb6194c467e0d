import type { Target } from "@minutebook/core";

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "full" });
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
const NUMBER = new Intl.NumberFormat("en");

export const moment = (iso: string): string => MOMENT.format(new Date(iso));
export const day = (iso: string): string => DAY.format(new Date(iso));
export const date = (iso: string): string => DATE.format(new Date(iso));
export const clock = (iso: string): string => CLOCK.format(new Date(iso));
export const figure = (number: number): string => NUMBER.format(number);
export const percent = (share: number): string => `${Number((100 * share).toFixed(1))}%`;

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${figure(number)} ${number === 1 ? noun : plural}`;
}

export function labelOf(target: Target): string {
  return "id" in target ? target.id : `${target.name}@${"version" in target ? target.version : target.range}`;
}

/** Tells an event from a premise that is spelt the same. */
export function keyOf(target: Target): string {
  return JSON.stringify(
    "id" in target ? target.id : [target.name, "version" in target ? target.version : target.range],
  );
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…` : text;
}

/** The length of a list that was read up to a limit. */
export function atMost(length: number, limit: number): string {
  return length < limit ? figure(length) : `the newest ${figure(limit)}`;
}

/** The day of a time in the browser's zone, such as 2026-03-01. */
export function dayOf(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const dateOfDay = (day: string): string => date(`${day}T12:00`);
