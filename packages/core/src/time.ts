export interface Instant {
  epochMs: number;
  /** Minutes east of UTC, as written. 0 when no zone was given. */
  offsetMinutes: number;
}

const ISO =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|GMT|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;
const FIRST_MS = Date.parse("0001-01-01T00:00:00.000Z");
const LAST_MS = Date.parse("9999-12-31T23:59:59.999Z");

/**
 * Reads ISO 8601. A time with no zone is UTC. `Date.parse` would read it in the machine's zone, and would roll
 * 30 February over into March.
 */
export function parseIso(text: string): Instant | undefined {
  const match = ISO.exec(text.trim());
  if (!match) return undefined;
  const part = (index: number): number => Number(match[index] ?? 0);
  const date = new Date(0);
  date.setUTCFullYear(part(1), part(2) - 1, part(3));
  if (date.getUTCMonth() !== part(2) - 1 || date.getUTCDate() !== part(3)) return undefined;
  if (part(4) > 23 || part(5) > 59 || part(6) > 60 || part(9) > 18 || part(10) > 59) return undefined;
  const offsetMinutes = (match[8] === "-" ? -1 : 1) * (part(9) * 60 + part(10)) || 0;
  const millis = Number((match[7] ?? "").slice(0, 3).padEnd(3, "0"));
  const epochMs = date.setUTCHours(part(4), part(5) - offsetMinutes, part(6), millis);
  return epochMs >= FIRST_MS && epochMs <= LAST_MS ? { epochMs, offsetMinutes } : undefined;
}

const NORMALISED = /^[1-9]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** A quick yes for most times that `toIso` wrote. The last days of a month need the calendar, and get a no. */
export function isNormalised(text: string): boolean {
  return NORMALISED.test(text);
}

let last = { epochMs: 0, text: new Date(0).toISOString() };

/** The appends of one millisecond, and the events of one commit, all ask for the same. */
export function toIso(epochMs: number): string {
  if (epochMs !== last.epochMs) last = { epochMs, text: new Date(epochMs).toISOString() };
  return last.text;
}
