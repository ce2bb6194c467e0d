// Periods, holds and quotas: the entries of one reserved space, and so the same on every node.
import { coversSpace, type Hold, MinutebookError, type Period, type Quota, quote, type Reach } from "@minutebook/core";
import type { SystemEntry, SystemSpace } from "../system-space.js";

export type Limits = Omit<Quota, "usedBytes">;

export interface Settings {
  periods: ByReach<Period>;
  quotas: ByReach<Limits>;
  holds: Hold[];
}

export type SettingsSpace = SystemSpace<Settings>;

/** At most one setting for each space and each prefix. Finding those over a space does not cost more with more tenants. */
export class ByReach<T extends Reach> {
  readonly #spaces = new Map<string, T>();
  readonly #prefixes = new Map<string, T>();

  get all(): T[] {
    return [...this.#prefixes.values(), ...this.#spaces.values()];
  }

  get(reach: Reach): T | undefined {
    return this.#mapOf(reach).get(reach.space ?? reach.prefix ?? "");
  }

  set(reach: Reach, setting: T | undefined): void {
    const name = reach.space ?? reach.prefix ?? "";
    if (setting) this.#mapOf(reach).set(name, setting);
    else this.#mapOf(reach).delete(name);
  }

  /** The narrowest first. */
  over(space: string): T[] {
    const found = [this.#spaces.get(space)];
    for (let end = space.length; end >= 0 && this.#prefixes.size > 0; end--)
      found.push(this.#prefixes.get(space.slice(0, end)));
    return found.filter((each): each is T => each !== undefined && coversSpace(each, space));
  }

  #mapOf({ space }: Reach): Map<string, T> {
    return space === undefined ? this.#prefixes : this.#spaces;
  }
}

/** A later period or quota replaces the earlier one of the same reach. */
export function settingsOf(entries: readonly SystemEntry[]): Settings {
  const settings: Settings = { periods: new ByReach(), quotas: new ByReach(), holds: [] };
  for (const { id, fields, recordedAt: setAt, isRevoked } of entries) {
    const { setting, removed, ...terms } = fields;
    if (setting === "period") settings.periods.set(terms, removed ? undefined : ({ ...terms, setAt } as Period));
    if (setting === "quota") settings.quotas.set(terms, removed ? undefined : { ...terms, setAt });
    if (setting === "hold" && !isRevoked) settings.holds.push({ id, ...terms, setAt } as Hold);
  }
  return settings;
}

export function isHeld({ holds }: Settings, space: string): boolean {
  return holds.some((hold) => coversSpace(hold, space));
}

export async function refuseIfHeld(settings: SettingsSpace, spaces: readonly string[]): Promise<void> {
  const now = await settings.fresh();
  const held = spaces.find((space) => isHeld(now, space));
  if (held === undefined) return;
  const remedy = 'See "minutebook retention list", and release the hold first';
  throw new MinutebookError("conflict", `Space ${quote(held)} is under a hold, which stops all erasure. ${remedy}.`);
}

export function showReach({ space, prefix = "" }: Reach): string {
  return space === undefined ? `the prefix ${quote(prefix)}` : `the space ${quote(space)}`;
}
