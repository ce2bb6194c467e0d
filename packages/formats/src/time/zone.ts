import { MinutebookError, quote } from "@minutebook/core";
import { DateTime, FixedOffsetZone, IANAZone, type Zone } from "luxon";

// Only the abbreviations with one usual meaning. RFC 2822 fixes the American ones; IST and BST have several.
const HOURS_EAST: ReadonlyMap<string, number> = new Map(
  Object.entries({
    ...{ z: 0, ut: 0, utc: 0, gmt: 0, wet: 0, west: 1, cet: 1, cest: 2, eet: 2, eest: 3, msk: 3 },
    ...{ edt: -4, est: -5, cdt: -5, cst: -6, mdt: -6, mst: -7, pdt: -7, pst: -8 },
    ...{ sgt: 8, hkt: 8, jst: 9, kst: 9, aest: 10, aedt: 11, nzst: 12, nzdt: 13 },
  }),
);
const DAY_MS = 86_400_000;
const OFFSET = /^(?:utc|gmt)?\s?([+-])(\d\d?)(?::?(\d\d))?(?::\d\d)?$/;

/** Reads "+05:30", "GMT-4" or "CET" as minutes east of UTC. */
export function fixedOffset(text: string): number | undefined {
  const lower = text.toLowerCase().replace("\u2212", "-");
  const match = OFFSET.exec(lower);
  if (!match) return HOURS_EAST.has(lower) ? (HOURS_EAST.get(lower) ?? 0) * 60 : undefined;
  const [hours, minutes] = [Number(match[2]), Number(match[3] ?? 0)];
  return hours <= 18 && minutes < 60 ? (match[1] === "-" ? -1 : 1) * (hours * 60 + minutes) || 0 : undefined;
}

/** Asking `Intl` is slow, so a day on which the clocks do not change is asked about once. */
class CachedZone extends IANAZone {
  readonly #days = new Map<number, number>();

  override offset(epochMs: number): number {
    const [start, end] = [0, 1].map((ahead) => {
      const day = Math.floor(epochMs / DAY_MS) + ahead;
      if (!this.#days.has(day)) this.#days.set(day, super.offset(day * DAY_MS));
      return this.#days.get(day) as number;
    });
    return start === end ? (start as number) : super.offset(epochMs);
  }
}

export function zoneNamed(name: string): Zone {
  const fixed = fixedOffset(name);
  const zone = fixed === undefined ? new CachedZone(name) : FixedOffsetZone.instance(fixed);
  if (zone.isValid) return zone;
  const message = `--timezone ${quote(name)} is not known. Give a name such as Europe/Lisbon, or an offset such as +05:30.`;
  throw new MinutebookError("invalid", message);
}

/** ISO 8601 with the offset kept, so that "yesterday" is later read in the speaker's own day. */
export function isoOfInstant(epochMs: number, zone: Zone | number): string | undefined {
  if (zone === 0) return new Date(epochMs).toISOString();
  return DateTime.fromMillis(epochMs, { zone: zone as Zone }).toISO() ?? undefined;
}

/** The same of the instant at which a zone's clocks show `wallMs`. Of an hour that happens twice, the first. */
export function isoOfWall(wallMs: number, zone: Zone | number): string | undefined {
  if (typeof zone === "number") return isoOfInstant(wallMs - zone * 60_000, zone);
  const time = DateTime.fromMillis(wallMs, { zone: "utc" }).setZone(zone, { keepLocalTime: true });
  return DateTime.min(time, ...time.getPossibleOffsets()).toISO() ?? undefined;
}
