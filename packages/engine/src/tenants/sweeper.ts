/*
 * Erases what has outlived its period.
 *
 * 1. Age is counted from the time of recording, which no caller chooses and which only grows with seq.
 * 2. Each sweep copies the store. So one starts only when something is overdue by its grace, and then takes all that is
 *    due in every space: that is about one copy a day, however many spaces there are.
 * 3. The period and the holds are read again before each batch.
 */
import { setImmediate } from "node:timers/promises";
import { type Entry, isReserved, messageOf, type RetentionResult } from "@minutebook/core";
import { copiesOf, erasureClosure, Lens } from "@minutebook/views";
import type { Eraser } from "../audit/eraser.js";
import { fittingIds } from "../audit/erasure-log.js";
import type { Replica } from "../replica.js";
import { isHeld, type SettingsSpace } from "./settings.js";

const DAY_MS = 86_400_000;
const EVENTS_A_TURN = 2000;
const BATCH = 5000;
/** The other types say how the space works, and go only if they have a note. */
const WORDED: ReadonlySet<string> = new Set(["message", "alias", "record", "verdict", "summary", "receipt"]);

export function cutoffOf(days: number, nowMs: number): number {
  return nowMs - Math.round(days * DAY_MS);
}

export function graceMsOf(days: number): number {
  return Math.min(1, days / 10) * DAY_MS;
}

export class Sweeper {
  readonly #replica: Replica;
  readonly #eraser: Eraser;
  readonly #settings: SettingsSpace;
  /** By space, the seq through which nothing is left to erase. */
  readonly #cleanThrough = new Map<string, number>();
  #looks = 0;

  constructor({ replica, eraser, settings }: { replica: Replica; eraser: Eraser; settings: SettingsSpace }) {
    this.#replica = replica;
    this.#eraser = eraser;
    this.#settings = settings;
  }

  /** The seqs of up to `limit` bodies that were recorded before a time, as far as this node has followed the log. */
  async dueIn(space: string, beforeMs: number, limit = Infinity): Promise<number[]> {
    const look = (): Lens => new Lens(this.#replica.views.space(space));
    const due: number[] = [];
    let lens = look();
    for (let seq = (this.#cleanThrough.get(space) ?? 0) + 1; due.length < limit; seq++) {
      if (++this.#looks % EVENTS_A_TURN === 0) lens = await setImmediate().then(look);
      const entry = seq <= lens.position ? lens.entry(seq) : undefined;
      if (!entry || entry.recordedAtMs >= beforeMs) break;
      due.push(...bodiesOf(lens, entry));
      if (due.length === 0) this.#cleanThrough.set(space, seq);
    }
    return due;
  }

  /** Whether a space of this node has something that is overdue, and not held. */
  async isOverdue(): Promise<boolean> {
    const settings = this.#settings.local();
    if (settings.periods.all.length === 0) return false;
    const { views } = this.#replica;
    for (const space of [...views.spaceNames()].filter((name) => !isReserved(name))) {
      const days = settings.periods.over(space)[0]?.days;
      if (days === undefined || views.evenIfHalted(space).row.halted || isHeld(settings, space)) continue;
      if ((await this.dueIn(space, cutoffOf(days, Date.now()) - graceMsOf(days), 1)).length > 0) return true;
    }
    return false;
  }

  /** A space that fails holds up no other. */
  sweep(spaces: readonly string[], nowMs: number, key?: string): Promise<RetentionResult> {
    const logForgets = this.#replica.log.forget !== undefined;
    const result: RetentionResult = { spaces: [], held: [], failed: [], logForgets };
    return this.#eraser.together(async () => {
      const { periods } = await this.#settings.fresh();
      for (const space of spaces) {
        const days = periods.over(space)[0]?.days;
        if (days === undefined) continue;
        try {
          const { erased, held } = await this.#sweepSpace(space, days, nowMs, key);
          if (erased > 0) result.spaces.push({ space, erased });
          if (held) result.held.push(space);
        } catch (error) {
          result.failed.push({ space, error: messageOf(error) });
        }
      }
      return result;
    });
  }

  async #sweepSpace(
    space: string,
    days: number,
    nowMs: number,
    key?: string,
  ): Promise<{ erased: number; held?: true }> {
    const beforeMs = cutoffOf(days, nowMs);
    const note = `Retention of ${days} days.`;
    let erased = 0;
    // It goes round again if another node has erased some of the same events.
    for (let due = await this.dueIn(space, beforeMs); due.length > 0; due = await this.dueIn(space, beforeMs)) {
      const lens = new Lens(await this.#replica.fresh(space));
      const ids = erasureClosure(lens, due).map(({ id }) => id);
      const sparing = { whole: new Set(due.map((seq) => lens.entry(seq).id)), betrays: () => false };
      for (let at = 0; at < ids.length; ) {
        const settings = await this.#settings.fresh();
        if (isHeld(settings, space)) return { erased, held: true };
        if (settings.periods.over(space)[0]?.days !== days) return { erased };
        const batch = fittingIds(ids.slice(at, at + BATCH));
        if (!(await this.#eraser.log(space, { type: "erasure", ids: batch, note }, key, sparing))) break;
        [at, erased] = [at + batch.length, erased + batch.length];
      }
    }
    return { erased };
  }
}

/** The redacted copies of a receipt are as old as the receipt. */
function bodiesOf(lens: Lens, entry: Entry): number[] {
  const { id, seq, type, erasedAt } = entry;
  const copies = type === "receipt" ? copiesOf(lens, id).map((copy) => copy.seq) : [];
  if (erasedAt !== undefined || type === "erasure") return copies;
  return WORDED.has(type) || "note" in (lens.event(entry) ?? {}) ? [seq, ...copies] : copies;
}
