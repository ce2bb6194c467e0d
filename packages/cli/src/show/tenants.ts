import { type BookErasurePlan, quote, type Reach } from "@minutebook/core";
import { count, section, some } from "./words.js";

const UNITS = ["B", "kB", "MB", "GB", "TB"];

export function showReach({ space, prefix }: Reach): string {
  return space ?? (prefix ? `prefix ${prefix}` : "every space");
}

export function showBytes(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${UNITS[power]}`;
}

/** Undefined unless it is a size such as 500MB or 1.5 GB. */
export function parseBytes(text: string): number | undefined {
  const [, number, unit = "B"] = /^(\d+(?:\.\d+)?) ?([kmgt]?b)?$/i.exec(text.trim()) ?? [];
  const power = UNITS.findIndex((each) => each.toLowerCase() === unit.toLowerCase());
  return number === undefined ? undefined : Math.round(Number(number) * 1000 ** power);
}

export function showElsewhere({ elsewhere }: { elsewhere?: number[] }): string[] {
  return elsewhere
    ? [`This node does not hold the partitions ${elsewhere.join(", ")}. Repeat this on one that does.`]
    : [];
}

/** What each space holds of a person, and then what was not looked at. */
export function showPerson<Part extends { space: string }>(
  found: Omit<BookErasurePlan, "spaces"> & { spaces: Part[] },
  show: (part: Part) => string[],
): string[] {
  const { speaker, searched, spaces, namesakes } = found;
  return [
    `Looked for ${quote(speaker)} in ${count(searched, "space")}, and found something in ${spaces.length}.`,
    ...spaces.flatMap((part) => section(`${part.space}:`, show(part))),
    ...(namesakes.length > 0 ? [`Left alone, since someone else bears that name there: ${some(namesakes)}.`] : []),
    ...showElsewhere(found),
  ];
}
