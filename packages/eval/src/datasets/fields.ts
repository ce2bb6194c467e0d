import { parseIso, quote, toIso } from "@minutebook/core";
import { strict } from "chrono-node";
import { z } from "zod";

/** An id or a label, which the sets write as a string or as a number. */
export const label = z.union([z.string(), z.number()], { error: "must be a string or a number" }).transform(String);

export const answer = z
  .unknown()
  .optional()
  .transform((value) => (value == null ? undefined : typeof value === "string" ? value : JSON.stringify(value)));

/** A time as the sets write them: ISO, "1:56 pm on 8 May, 2023", "2023/05/20 (Sat) 02:21" or "March-15-2024". */
export function readTime(text: string): string | undefined {
  const overflow = /(?<=[T ]\d\d):([6-9]\d)/.exec(text);
  const instant = parseIso(overflow ? text.replace(overflow[0], ":00") : text);
  if (instant) return toIso(instant.epochMs + Number(overflow?.[1] ?? 0) * 60_000);
  const plain = text.replace(/\(\w+\)\s*/, "").replace(/^([a-z]+)-(\d+)-(\d{4})/i, "$1 $2, $3");
  const [result] = strict.parse(plain, { instant: new Date(0), timezone: 0 });
  return result?.start.isCertain("year") ? result.date().toISOString() : undefined;
}

export const time = z.string().transform((text, context) => {
  const iso = readTime(text);
  if (iso) return iso;
  context.addIssue(`must be a date, not ${quote(text)}`);
  return z.NEVER;
});

/** The first item whose key an earlier one has. */
export function repeatIn<T>(items: readonly T[], keyOf: (item: T) => unknown = (item) => item): T | undefined {
  const seen = new Set<unknown>();
  return items.find((item) => seen.size === seen.add(keyOf(item)).size);
}

/** Given to messages that have no time, so that a run does not depend on the day on which it is made. */
export const UNDATED = "2000-01-01T00:00:00.000Z";
