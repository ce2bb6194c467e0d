import { figure, type Target } from "@minutebook/core";

function timeFormat(options: Intl.DateTimeFormatOptions, locale = "en-GB"): (time: string | number) => string {
  const format = new Intl.DateTimeFormat(locale, options);
  return (time) => format.format(new Date(time));
}

export const moment = timeFormat({ dateStyle: "medium", timeStyle: "short" });
export const longDate = timeFormat({ dateStyle: "full" });
export const date = timeFormat({ dateStyle: "medium" });
export const clock = timeFormat({ timeStyle: "short" });
/** The day in the browser's zone, written as Sweden and date fields do: 2026-03-01. */
export const isoDate = timeFormat({ dateStyle: "short" }, "sv-SE");
export const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 }).format;

/** The length of a list that was read up to a limit. */
export function atMost(rows: readonly unknown[] | undefined, limit: number): string | undefined {
  return rows && (rows.length < limit ? figure(rows.length) : `the newest ${figure(limit)}`);
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…` : text;
}

export function labelOf(target: Target): string {
  return "id" in target ? target.id : `${target.name}@${"version" in target ? target.version : target.range}`;
}

/** Tells an event from a premise that is spelt the same. */
export function keyOf(target: Target): string {
  return JSON.stringify(["name" in target && target.name, labelOf(target)]);
}
