/*
 * Erases what has outlived its period.
 *
 * 1. Age is counted from the time of recording, which no caller chooses and which only grows with seq.
 * 2. Each sweep copies the store. So one starts only when something is overdue by its grace, and then takes all that is
 *    due in every space: that is about one copy a day, however many spaces there are.
 * 3. The period and the holds are read again before each batch.
 */
import { setImmediate } from "node:timers/promises";
import {
  coversSpace,
  type Entry,
  isReserved,
  messageOf,
  type Reach,
  type RetentionPlan,
  type RetentionPlanOptions,
  type RetentionResult,
  reachSchema,
  retentionPlanOptionsSchema,
  toIso,
  validate,
} from "@minutebook/core";
import { copiesOf, erasureClosure, firstMissing, itemOf, Lens, verdictsFallingWith } from "@minutebook/views";
import { logErasures } from "../audit/erasure-log.js";
import { haltOf } from "../audit/purge.js";
import { type BookHandle, inSpaces, type Services } from "./handle.js";
import { ByReach, isHeld } from "./settings.js";

const DAY_MS = 86_400_000;
const EVENTS_A_TURN = 2000;
const WORDED = ["message", "alias", "record", "verdict", "summary", "receipt"];
/** These hold words only if their caller added some. The remaining types say how the space works, and stay. */
const NOTICES = ["invalidation", "reinstatement", "version", "dependency", "confirmation", "link"];

function cutoffOf(days: number, nowMs: number): number {
  return nowMs - Math.round(days * DAY_MS);
}

export function graceMsOf(days: number): number {
  return Math.min(1, days / 10) * DAY_MS;
}

export async function planRetention(
  book: BookHandle,
  input: RetentionPlanOptions,
  nowMs: number,
): Promise<RetentionPlan> {
  const { days: supposed, at, ...reach } = validate(retentionPlanOptionsSchema, input, "Options");
  const settings = await book.services.settings.fresh();
  const periods = new ByReach<Reach & { days: number }>();
  const proposal = supposed && { ...(reach.space === undefined && { prefix: "" }), ...reach, days: supposed };
  for (const period of [...settings.periods.all, ...(proposal ? [proposal] : [])]) periods.set(period, period);
  return inReach(book, reach, async ({ services }, spaces) => {
    const plan: RetentionPlan = { spaces: [], failed: [] };
    await forEachPeriod(services, spaces, periods, plan, async (space, days) => {
      const beforeMs = cutoffOf(days, at === undefined ? nowMs : Date.parse(at));
      const due = await dueIn(services, space, beforeMs);
      if (due.length === 0) return;
      const lens = new Lens(services.replica.views.space(space));
      const going = erasureClosure(lens, due);
      const events: Record<string, number> = {};
      for (const { type } of going) events[type] = (events[type] ?? 0) + 1;
      const newer = going.filter(({ recordedAtMs }) => recordedAtMs >= beforeMs).map((entry) => itemOf(lens, entry));
      const withdrawn = verdictsFallingWith(lens, going);
      const [held, before] = [isHeld(settings, space), toIso(beforeMs)];
      plan.spaces.push({ space, days, held, before, events, newer, withdrawn });
    });
    return plan;
  });
}

export async function applyRetention(book: BookHandle, input: Reach, nowMs: number): Promise<RetentionResult> {
  return inReach(book, validate(reachSchema, input, "Options"), (all, spaces) => sweep(all, spaces, nowMs));
}

export function sweep({ services, grant }: BookHandle, spaces: string[], nowMs: number): Promise<RetentionResult> {
  const { replica, settings, eraser } = services;
  const result: RetentionResult = { spaces: [], held: [], failed: [], logForgets: replica.log.forget !== undefined };
  return eraser.together(async () => {
    await forEachPeriod(services, spaces, (await settings.fresh()).periods, result, async (space, days) => {
      const due = await dueIn(services, space, cutoffOf(days, nowMs));
      if (due.length === 0) return;
      const lens = new Lens(await replica.fresh(space));
      const ids = erasureClosure(lens, due).map(({ id }) => id);
      const draft = { type: "erasure" as const, ids, note: `Retention of ${days} days.` };
      const redaction = { whole: new Set(due.map((seq) => lens.entry(seq).id)), reveals: () => false };
      const erased = await logErasures(services, { space, draft, key: grant.id, redaction }, async () => {
        const now = await settings.fresh();
        if (isHeld(now, space)) result.held.push(space);
        return !isHeld(now, space) && now.periods.over(space)[0]?.days === days;
      });
      if (erased > 0) result.spaces.push({ space, erased });
    });
    return result;
  });
}

/** The spaces of this node that have a period, if one of them has something overdue and is not held. */
export async function spacesToSweep(
  services: Services,
): Promise<Pick<RetentionResult, "failed"> & { spaces: string[] }> {
  const settings = services.settings.local();
  const names = settings.periods.all.length > 0 ? [...services.replica.views.spaceNames()] : [];
  const spaces = names.filter((name) => !isReserved(name) && !isHeld(settings, name));
  const found = { spaces: [] as string[], failed: [] };
  await forEachPeriod(services, spaces, settings.periods, found, async (space, days) => {
    const overdueMs = cutoffOf(days, Date.now()) - graceMsOf(days);
    if (found.spaces.length === 0 && (await dueIn(services, space, overdueMs, 1)).length > 0) found.spaces = spaces;
  });
  return found;
}

function inReach<T>(
  book: BookHandle,
  reach: Reach,
  work: (book: BookHandle, spaces: string[]) => Promise<T>,
): Promise<T> {
  const { space, prefix = "" } = reach;
  const isCovered = (name: string): boolean => coversSpace(reach, name);
  const selection = space === undefined ? { prefix } : { spaces: [space] };
  return inSpaces(book, selection, (all, names) => work(all, names.filter(isCovered)));
}

/** A space that fails holds up no other, and is reported. */
async function forEachPeriod(
  { replica }: Services,
  spaces: readonly string[],
  periods: ByReach<Reach & { days: number }>,
  { failed }: Pick<RetentionResult, "failed">,
  work: (space: string, days: number) => Promise<void>,
): Promise<void> {
  for (const space of spaces) {
    const days = periods.over(space)[0]?.days;
    if (days === undefined) continue;
    try {
      const rows = replica.views.evenIfHalted(space);
      if (rows.row.halted || firstMissing(rows)) await haltOf(replica, space);
      await work(space, days);
    } catch (error) {
      failed.push({ space, error: messageOf(error) });
    }
  }
}

/** By space, the seq through which nothing is left to erase. */
const progress = (): { cleanThrough: Map<string, number>; visited: number } => ({
  cleanThrough: new Map(),
  visited: 0,
});

/** The seqs of up to `limit` bodies that were recorded before a time, as far as this node has followed the log. */
async function dueIn(services: Services, space: string, beforeMs: number, limit = Infinity): Promise<number[]> {
  const known = services.perBook(progress);
  const lensAtHead = (): Lens => new Lens(services.replica.views.space(space));
  const due: number[] = [];
  let lens = lensAtHead();
  for (let seq = (known.cleanThrough.get(space) ?? 0) + 1; due.length < limit; seq++) {
    if (++known.visited % EVENTS_A_TURN === 0) lens = await setImmediate().then(lensAtHead);
    const entry = seq <= lens.position ? lens.entry(seq) : undefined;
    if (!entry || entry.recordedAtMs >= beforeMs) break;
    due.push(...bodiesOf(lens, entry));
    if (due.length === 0) known.cleanThrough.set(space, seq);
  }
  return due;
}

/** The redacted copies of a receipt are as old as the receipt. */
function bodiesOf(lens: Lens, entry: Entry): number[] {
  const { id, seq, type, erasedAt } = entry;
  const copies = type === "receipt" ? copiesOf(lens, id).map((copy) => copy.seq) : [];
  if (erasedAt !== undefined || type === "erasure") return copies;
  if (WORDED.includes(type)) return [seq, ...copies];
  const event = lens.event(entry) ?? {};
  const isAnnotated = "note" in event || (NOTICES.includes(type) && ("actor" in event || "metadata" in event));
  return isAnnotated ? [seq, ...copies] : copies;
}
