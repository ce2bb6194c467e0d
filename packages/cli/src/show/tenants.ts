import {
  type BookErasurePlan,
  count,
  figure,
  type Quota,
  quote,
  type Reach,
  type RetentionPlan,
  type RetentionResult,
  type RetentionRules,
  type SpaceUsage,
  some,
} from "@minutebook/core";
import { showLeft } from "./audit.js";
import { type Lines, minute, orElse, section } from "./words.js";

const UNITS = ["B", "kB", "MB", "GB", "TB"];

function showReach({ space, prefix }: Reach): string {
  return space ?? (prefix ? `prefix ${prefix}` : "every space");
}

function showBytes(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${UNITS[power]}`;
}

/** Undefined unless it is a size such as 500MB or 1.5 GB. */
export function parseBytes(text: string): number | undefined {
  const [, number, unit = "B"] = /^(\d+(?:\.\d+)?) ?([kmgt]?b)?$/i.exec(text.trim()) ?? [];
  const power = UNITS.findIndex((each) => each.toLowerCase() === unit.toLowerCase());
  return number === undefined ? undefined : Math.round(Number(number) * 1000 ** power);
}

/** What each space holds of a person, and then what was not looked at. */
export function showPerson<Part extends { space: string }>(
  found: Omit<BookErasurePlan, "spaces"> & { spaces: Part[] },
  show: (part: Part) => Lines,
): Lines {
  const { speaker, searched, spaces, namesakes } = found;
  return [
    `Looked for ${quote(speaker)} in ${count(searched, "space")}, and found something in ${spaces.length}.`,
    ...spaces.flatMap((part) => section(`${part.space}:`, show(part))),
    namesakes.length > 0 && `Left alone, since someone else bears that name there: ${some(namesakes)}.`,
  ];
}

export function showUsage({ space, events, bytes, writerLag, embedderLag, failedWindows, errors }: SpaceUsage): Lines {
  const notes = [
    writerLag > 0 && `Writer ${figure(writerLag)} behind`,
    embedderLag > 0 && `embedder ${figure(embedderLag)} behind`,
    failedWindows > 0 && count(failedWindows, "failed window"),
  ];
  const line = [`${space}: ${count(events, "event")}`, showBytes(bytes), ...notes.filter(Boolean)].join(", ");
  return [line, errors.map((error) => `  ${error}`)];
}

export function showQuotas(quotas: readonly Quota[]): Lines {
  const lines = quotas.map(({ requestsPerSecond, bytes, usedBytes, partial, ...reach }) => {
    const room = bytes === undefined ? "" : ` of ${showBytes(bytes)}`;
    const rate = requestsPerSecond === undefined ? "" : `, ${requestsPerSecond} requests a second`;
    return `${showReach(reach)}: ${showBytes(usedBytes)}${room} in use${partial ? " on this node" : ""}${rate}`;
  });
  return orElse(lines, "No quota is set.");
}

export function showRules({ periods, holds }: RetentionRules): Lines {
  const lines = [
    periods.map((period) => `${showReach(period)}: kept for ${period.days} days`),
    holds.map((hold) => `${showReach(hold)}: held since ${minute(hold.setAt)}: ${hold.reason}  [${hold.id}]`),
  ];
  return orElse(lines, "No period is set, so nothing expires.");
}

export function showDue(plan: RetentionPlan): Lines {
  const lines = plan.spaces.map(({ space, before, held, events, newer, withdrawn }) => {
    const kinds = Object.entries(events).map(([type, number]) => `${type} ${figure(number)}`);
    return section(`${space}, recorded before ${minute(before)}${held ? " (kept for now by a hold)" : ""}:`, [
      `To erase: ${kinds.join(", ")}.`,
      newer.length > 0 && `Newer, but made from those: ${some(newer.map(({ type, id }) => `${type} ${id}`))}.`,
      withdrawn.length > 0 && `${count(withdrawn.length, "verdict")} will be withdrawn: ${some(withdrawn)}.`,
    ]);
  });
  return orElse([lines, plan.failed.map(showFailure)], "Nothing is due.");
}

export function showApplied(result: RetentionResult): Lines {
  const lines = [
    result.spaces.map(({ space, erased }) => `${space}: erased ${count(erased, "event")}.`),
    result.held.map((space) => `${space}: kept by a hold.`),
    result.failed.map(showFailure),
  ];
  return [orElse(lines, "Nothing is due."), showLeft([], result.logForgets)];
}

function showFailure({ space, error }: RetentionResult["failed"][number]): string {
  return `${space}: FAILED. ${error}`;
}
