/*
 * The commits of one partition that the stored views do not hold yet, and the ledger as it stands after them.
 *
 *   log:   … ─────────── stored ────────────── end
 *                  the views on disk │ the tail, in memory
 *
 * 1. An append is judged and acknowledged on this ledger, so it waits for no index and for no write of the views.
 * 2. It is the same fold as the stored one, less the indexes, and is never written. So both reach the same decisions.
 * 3. It lies over one state of the stored rows. When they move on, it is dropped, and made again from what is left.
 * 4. A space's commits are folded only when its ledger is asked for.
 */
import { commitBytes, GAP, spaceOfCommit } from "@minutebook/core";
import type { StoreFile } from "@minutebook/store";
import { missingCount } from "../audit/cleanup-tables.js";
import { counters, foldedTo } from "../ledger/tables.js";
import { INDEXES } from "./built-in.js";
import { Fold, type FoldInput } from "./fold.js";
import type { StoredView } from "./rows.js";
import { type SpaceRows, spaceIn, unlessHalted } from "./space.js";
import type { View } from "./table.js";

/** Past the first, a space that has more than `FEW_BYTES` there waits for the views. Past the second, all do. */
const [FULL_BYTES, MOST_BYTES] = [8_000_000, 16_000_000];
const FEW_BYTES = 250_000;
/** What a commit costs in memory beside its text. */
const COMMIT_BYTES = 500;

const INDEX_TABLES = new Set(INDEXES.flatMap(({ tables }) => tables));

/** Thrown by a ledger in memory when it is asked for a row of an index, which only the stored views have. */
export class NeedsIndexes extends Error {}

interface Held {
  entry: FoldInput;
  space: string | undefined;
  bytes: number;
}

export class Tail {
  /** The offset that the stored views had reached at the last `refresh`. */
  stored = 0;
  /** Every commit after `stored`, up to this offset, is here. */
  end = 0;
  bytes = 0;
  readonly #partition: number;
  readonly #lookUp: () => StoredView;
  #shared: StoredView;
  #held: Held[] = [];
  /** `folded` counts the entries that `#ledger` has taken. */
  readonly #bySpace = new Map<string | undefined, { entries: FoldInput[]; bytes: number; folded: number }>();
  #ledger: { fold: Fold; file: StoreFile; tick: number | undefined } | undefined;

  constructor(partition: number, lookUp: () => StoredView) {
    this.#partition = partition;
    this.#lookUp = lookUp;
    this.#shared = lookUp();
  }

  /** Lets go of what the stored views now hold, and of everything if they have gone back. */
  refresh(): this {
    this.#shared = this.#lookUp();
    return this.recheck();
  }

  /** `refresh`, by whichever state of the views this thread is reading already. That is enough to be consistent. */
  recheck(): this {
    const stored = this.#shared.get(foldedTo, [this.#partition])?.offset ?? 0;
    if (stored === this.stored) return this;
    const kept = stored < this.stored ? [] : this.#held.filter(({ entry }) => entry.position.offset > stored);
    [this.stored, this.end, this.#held, this.bytes, this.#ledger] = [stored, stored, [], 0, undefined];
    this.#bySpace.clear();
    for (const held of kept) this.#hold(held);
    return this;
  }

  /** Takes the entries that follow the offset `after` in the log, unless that would leave a gap. */
  add(after: number, entries: readonly FoldInput[]): void {
    for (const entry of after <= this.end ? entries : []) {
      if (entry.position.offset <= this.end) continue;
      const { commit, built } = entry;
      const space = built?.head.space ?? spaceOfCommit(commit);
      this.#hold({ entry, space, bytes: COMMIT_BYTES + (built?.bytes ?? commitBytes(commit)) });
    }
  }

  isFull(space?: string): boolean {
    const isLarge = space === undefined || (this.#bySpace.get(space)?.bytes ?? 0) > FEW_BYTES;
    return this.bytes > (isLarge ? FULL_BYTES : MOST_BYTES);
  }

  /** The next entries to store. Half a full tail, so that appends fill the other half meanwhile. */
  batch(): FoldInput[] {
    let bytes = 0;
    const over = this.#held.findIndex((held) => {
      bytes += held.bytes;
      return bytes > FULL_BYTES / 2;
    });
    return this.#held.slice(0, over < 0 ? undefined : over + 1).map(({ entry }) => entry);
  }

  /** How far the stored views must come before a space is read. A record that names no space may concern any. */
  neededBy(space: string): number {
    const last = (name?: string): number => this.#bySpace.get(name)?.entries.at(-1)?.position.offset ?? 0;
    return Math.max(this.stored, last(space), last());
  }

  /**
   * A space's ledger at `end`. It must follow `recheck`, and be used, with no `await` between. Undefined if the space
   * is in trouble that only the stored fold deals with.
   */
  ledger(name: string): SpaceRows | undefined {
    const space = this.#bySpace.has(name) ? this.#folded(name) : spaceIn(this.#shared, name);
    if (!space || space.view.get(missingCount, []) !== undefined) return undefined;
    return unlessHalted(space);
  }

  #folded(name: string): SpaceRows | undefined {
    const { file } = this.#shared;
    // Another partition's fold moves the stored rows too.
    const tick = this.#shared.get(counters, ["tick"]);
    if (this.#ledger?.file !== file || this.#ledger.tick !== tick) {
      this.#ledger = { fold: new Fold(file, [], "ledger alone"), file, tick };
      for (const each of this.#bySpace.values()) each.folded = 0;
    }
    const { fold } = this.#ledger;
    const own = this.#bySpace.get(name);
    try {
      while (own && own.folded < own.entries.length) fold.take(own.entries[own.folded++] as FoldInput);
      const space = fold.space(name);
      return { ...space, view: ledgerView(space.view, file) };
    } catch {
      // Its changes are half made. The stored fold meets the same fault, and sets the space aside.
      this.#ledger = undefined;
      return undefined;
    }
  }

  #hold(held: Held): void {
    const { entry, space, bytes } = held;
    this.#held.push(held);
    this.bytes += bytes;
    this.end = entry.position.offset;
    if (entry.commit === GAP) return;
    const own = this.#bySpace.get(space) ?? { entries: [], bytes: 0, folded: 0 };
    own.entries.push(entry);
    own.bytes += bytes;
    this.#bySpace.set(space, own);
  }
}

/** A reader may alter a row that it gets, as it may one from the disk. So these are copied. */
function ledgerView(rows: View, file: StoreFile): View {
  return {
    file,
    get(table, key) {
      if (INDEX_TABLES.has(table.id)) throw new NeedsIndexes();
      const row = rows.get(table, key);
      return typeof row === "object" ? table.codec.decode(Buffer.from(table.codec.encode(row))) : row;
    },
  };
}
