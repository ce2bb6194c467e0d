/*
 * The commits of one partition that the stored views do not hold yet, and the ledger as it stands after them.
 *
 *   log:   … ─────────── stored ────────────── end
 *                  the views on disk │ the tail, in memory
 *
 * 1. An append is judged and acknowledged on this ledger, so it waits for no index and for no write of the views.
 * 2. It is the same fold as the stored one, less the indexes, and is never written. So both reach the same decisions.
 * 3. Each space has its own fold, which takes the space's commits only when its ledger is asked for.
 * 4. The stored rows move on beneath a fold. That changes only rows that the fold holds itself, so long as it has taken
 *    every commit of its space that they have. Otherwise it is dropped, and made again from what is left.
 * 5. While a space gets nothing but new messages, `NewMessages` stands in for its fold, until more is asked of it.
 */
import { commitBytes, GAP, spaceOfCommit } from "@minutebook/core";
import type { StoreFile } from "@minutebook/store";
import { missingCount } from "../audit/removal.js";
import { offsetIn } from "../ledger/tables.js";
import { INDEXES } from "./built-in.js";
import { Fold } from "./fold.js";
import type { FoldInput } from "./input.js";
import { EVENT_TABLES, NewMessages } from "./new-messages.js";
import type { StoredView } from "./rows.js";
import { type SpaceRows, spaceIn, unlessHalted } from "./space.js";
import type { View } from "./table.js";

/** Past the first, a space that has more than `FEW_BYTES` there waits for the views. Past the second, all do. */
const [FULL_BYTES, MOST_BYTES] = [8_000_000, 16_000_000];
const FEW_BYTES = 250_000;
/** Half a full tail, so that appends fill the other half meanwhile. */
const BATCH_BYTES = FULL_BYTES / 2;
/** What a commit costs in memory beside its text. */
const COMMIT_BYTES = 500;

const INDEX_TABLES = new Set(INDEXES.flatMap(({ tables }) => tables));

/** Thrown for a row of an index, and for a space that is in trouble that only the stored fold deals with. */
export class NeedsStoredViews extends Error {}

interface Held {
  entry: FoldInput;
  space: string | undefined;
  bytes: number;
}

interface SpaceTail {
  entries: FoldInput[];
  bytes: number;
  /** It has taken the commits up to the offset `through`, of which the stored views now hold `storedBytes`. */
  ledger?: { fold: Fold | NewMessages; file: StoreFile; through: number; storedBytes: number };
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
  #bySpace = new Map<string | undefined, SpaceTail>();

  constructor(partition: number, lookUp: () => StoredView) {
    this.#partition = partition;
    this.#lookUp = lookUp;
    this.#shared = lookUp();
  }

  /** Lets go of what the stored views now hold, and of everything if they have gone back. */
  refresh(): this {
    this.#shared = this.#lookUp();
    const stored = offsetIn(this.#shared, this.#partition);
    if (stored === this.stored) return this;
    const [held, before] = [stored < this.stored ? [] : this.#held, this.#bySpace];
    [this.stored, this.end, this.#held, this.bytes, this.#bySpace] = [stored, stored, [], 0, new Map()];
    for (const each of held) if (each.entry.position.offset > stored) this.#hold(each);
    for (const [name, own] of this.#bySpace) {
      const { ledger, entries, bytes } = before.get(name) as SpaceTail;
      const lastStored = entries[entries.length - own.entries.length - 1]?.position.offset ?? 0;
      if (!ledger || name === undefined || ledger.through < lastStored) continue;
      ledger.storedBytes += bytes - own.bytes;
      // Only the stored fold can fail in writing, and a fold that is kept holds on to all its rows.
      if (ledger.storedBytes < FULL_BYTES && !spaceIn(this.#shared, name).row.halted) own.ledger = ledger;
    }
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

  /** Whether there is enough for a transaction that is worth its fixed cost. */
  get isBusy(): boolean {
    return this.bytes > FEW_BYTES;
  }

  get isOneBatch(): boolean {
    return this.bytes <= BATCH_BYTES;
  }

  isFull(space?: string): boolean {
    const isLarge = space === undefined || (this.#bySpace.get(space)?.bytes ?? 0) > FEW_BYTES;
    return this.bytes > (isLarge ? FULL_BYTES : MOST_BYTES);
  }

  /** The next entries to store. */
  batch(): FoldInput[] {
    let bytes = 0;
    const over = this.#held.findIndex((held) => {
      bytes += held.bytes;
      return bytes > BATCH_BYTES;
    });
    return this.#held.slice(0, over < 0 ? undefined : over + 1).map(({ entry }) => entry);
  }

  /** How far the stored views must come before a space is read. A record that names no space may concern any. */
  neededBy(space: string): number {
    const last = (name?: string): number => this.#bySpace.get(name)?.entries.at(-1)?.position.offset ?? 0;
    return Math.max(this.stored, last(space), last());
  }

  /** A space's ledger at `end`. It must follow `refresh`, and be used, with no `await` between. */
  ledger(name: string): SpaceRows {
    const own = this.#bySpace.get(name);
    const space = own ? this.#folded(name, own) : spaceIn(this.#shared, name);
    if (space.view.get(missingCount, []) !== undefined) throw new NeedsStoredViews();
    if (!own) return unlessHalted(space);
    let full: SpaceRows | undefined;
    const get: View["get"] = (table, key) => {
      if (INDEX_TABLES.has(table.id)) throw new NeedsStoredViews();
      if (!EVENT_TABLES.has(table.id)) full ??= this.#folded(name, own, "in full");
      return (full ?? space).view.get(table, key);
    };
    return unlessHalted({ ...space, view: { file: this.#shared.file, get } });
  }

  /** Its rows are the fold's own, and must not be altered. */
  #folded(name: string, own: SpaceTail, inFull?: "in full"): SpaceRows {
    const { file } = this.#shared;
    if (own.ledger?.file !== file || (inFull && own.ledger.fold instanceof NewMessages)) {
      const fold = inFull ? new Fold(file, [], "ledger alone") : new NewMessages(spaceIn(this.#shared, name));
      own.ledger = { fold, file, through: 0, storedBytes: 0 };
    }
    const { ledger, entries } = own;
    try {
      const next = entries.findLastIndex(({ position }) => position.offset <= ledger.through) + 1;
      for (const entry of entries.slice(next)) {
        if (ledger.fold.take(entry) === false) return this.#folded(name, own, "in full");
        ledger.through = entry.position.offset;
        // What is kept until the indexer is done must be copied by the garbage collector.
        entry.built &&= { ...entry.built, parsed: undefined };
      }
      return ledger.fold.space(name);
    } catch {
      // Its changes are half made. The stored fold meets the same fault, and sets the space aside.
      own.ledger = undefined;
      throw new NeedsStoredViews();
    }
  }

  #hold(held: Held): void {
    const { entry, space, bytes } = held;
    this.#held.push(held);
    this.bytes += bytes;
    this.end = entry.position.offset;
    if (entry.commit === GAP) return;
    const own = this.#bySpace.get(space) ?? { entries: [], bytes: 0 };
    own.entries.push(entry);
    own.bytes += bytes;
    this.#bySpace.set(space, own);
  }
}
