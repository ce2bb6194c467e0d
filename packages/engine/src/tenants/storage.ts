import { bodyBytesOf, type Commit, type Draft, isReserved, MinutebookError } from "@minutebook/core";
import type { Bookmark, Views } from "@minutebook/views";
import type { Submission } from "../append/plan.js";
import { type ByReach, type Limits, type SettingsSpace, showReach } from "./settings.js";

/** Room comes only from an erasure or a new quota. This is longer than the clients wait, so they fail at once. */
const RETRY_AFTER_SECONDS = 300;

/** The bytes under each quota. It follows the spaces that grow, so an append costs the same however many there are. */
export class Storage {
  readonly #views: Views;
  readonly #settings: SettingsSpace;
  #count:
    | { quotas: ByReach<Limits>; bookmark?: Bookmark; ofSpace: Map<string, number>; used: Map<Limits, number> }
    | undefined;

  constructor(views: Views, settings: SettingsSpace) {
    this.#views = views;
    this.#settings = settings;
  }

  usedOf(quota: Limits): number {
    const { quotas } = this.#settings.local();
    if (this.#count?.quotas !== quotas) this.#count = { quotas, ofSpace: new Map(), used: new Map() };
    const { ofSpace, used } = this.#count;
    const { names, bookmark } = this.#views.grownSince(this.#count.bookmark);
    this.#count.bookmark = bookmark;
    for (const name of names.filter((each) => !isReserved(each))) {
      const { bodyBytes } = this.#views.evenIfHalted(name).row;
      const added = bodyBytes - (ofSpace.get(name) ?? 0);
      ofSpace.set(name, bodyBytes);
      for (const each of quotas.over(name)) used.set(each, (used.get(each) ?? 0) + added);
    }
    return used.get(quotas.get(quota) ?? quota) ?? 0;
  }

  /** Throws if a commit would take a space past a quota. Returns whether it has one of bytes, which are counted in the stored views. */
  admit(space: string, { proposals, key }: Submission, commit: Commit): boolean {
    const quotas = isReserved(space) ? [] : this.#settings.local().quotas.over(space);
    if (quotas.every(({ bytes }) => bytes === undefined)) return false;
    const allowance = allowanceFor(
      proposals.map(({ draft }) => draft),
      key,
    );
    if (allowance < Infinity) this.admitBytes(space, bodyBytesOf(commit), allowance);
    return true;
  }

  admitBytes(space: string, added: number, allowance = 1): void {
    for (const quota of this.#settings.local().quotas.over(space)) {
      if (quota.bytes === undefined) continue;
      const used = this.usedOf(quota);
      if (used + added <= quota.bytes * allowance) continue;
      const fault = `The quota of ${showReach(quota)} is ${quota.bytes} bytes, with ${used} in use and no room for ${added} more`;
      const message = `${fault}. Erase something, or have the quota raised.`;
      throw new MinutebookError("unavailable", message, { retryAfter: RETRY_AFTER_SECONDS });
    }
  }
}

/**
 * How many times its quota a commit may fill. A full space must still let a verdict fall and a person be erased, but a
 * key must not be able to fill the disk with invalidations.
 */
function allowanceFor(drafts: readonly Draft[], key: string | undefined): number {
  if (drafts.some(({ type }) => ["message", "alias", "verdict", "dependency"].includes(type))) return 1;
  const isErasing = drafts.some((draft) => draft.type === "erasure" || (draft.type === "receipt" && draft.redacts));
  return isErasing || key === undefined ? Infinity : 2;
}
