import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { hasCode, LATEST, type LogEntry, MinutebookError, messageOf, type Position } from "@minutebook/core";
import { isReadable, Store, type StoreFile } from "@minutebook/store";
import { carryErased, clearDebt, type Debt, debtIn, type Payment, paymentOf } from "../audit/debts.js";
import { FrozenViews } from "../audit/frozen.js";
import { type LogReader, refold } from "../audit/refold.js";
import { erasedBodies, type Payer, payer } from "../audit/tables.js";
import { borrowersOf, lentCertificates, type Original } from "../certificates/loans.js";
import { type CommitSpan, commitSpans } from "../feed/commits.js";
import { overdueSpaces } from "../ledger/expiries.js";
import { NEW_SPACE } from "../ledger/read.js";
import {
  type Checkpoint,
  checkpoints,
  halts,
  recentSpaces,
  rejections,
  type SpaceRow,
  spaces,
  wholePartitions,
} from "../ledger/tables.js";
import { fold, NO_SPACE } from "./fold.js";
import { PROJECTORS } from "./projectors.js";
import { Overlay, StoredView } from "./rows.js";
import type { View } from "./table.js";

/** Raise it when the encoding of keys or series changes. */
const LAYOUT = 3;

const VERSIONS = [
  `layout ${LAYOUT}`,
  `format ${LATEST.format}`,
  `rules ${LATEST.rules}`,
  "commit spans 1",
  ...PROJECTORS.map(({ name, version }) => `${name} ${version}`),
].join(", ");

interface Label {
  log: string;
  versions: string;
  /** The latest that the release reads. Absent for release 1. */
  format?: number;
  /** Differs after each rebuild. */
  build: string;
}

/** One space's rows, and its head when they were looked up. Only an erasure changes rows up to that head. */
export interface SpaceRows {
  name: string;
  row: SpaceRow;
  view: View;
}

export interface SpaceView extends SpaceRows {
  view: StoredView;
}

/** Where a follower of `Views.grownSince` has got to. */
export interface Bookmark {
  build: string;
  tick: number;
}

/** The folder of views: a fold of one log that can be deleted at any time, and that processes may share. */
export class Views {
  readonly #folder: string;
  readonly #log: string;
  readonly #store: Store;
  /** The generation whose label was last found to be this release's. */
  #ours: StoreFile | undefined;

  /** `discard` drops whatever is there, even views of another log. */
  constructor(folder: string, logIdentity: string, discard = false) {
    this.#folder = folder;
    this.#log = logIdentity;
    if (discard && !isReadable(folder)) rmSync(folder, { recursive: true, force: true });
    this.#store = this.#open();
    const { log, versions } = this.#label();
    if (log !== logIdentity && !discard) {
      void this.#store.close();
      const remedy = 'Use another data folder, restore the log that they came from, or run "minutebook rebuild"';
      throw new MinutebookError("conflict", `The views in ${folder} were built from a different log. ${remedy}.`);
    }
    if (discard || versions !== VERSIONS) this.clear();
  }

  checkpoint(partition: number): Checkpoint | undefined {
    return this.#shared().get(checkpoints, [partition]);
  }

  /**
   * Folds the entries that follow `after`, and returns what to say of the spaces that halted. Does nothing if the views
   * were cleared since `after` was read.
   */
  fold(partition: number, after: number, entries: readonly LogEntry[]): string[] {
    try {
      this.#shared();
      return fold(entries, (work) =>
        this.#store.write((file) => {
          const reached = new StoredView(file, 0).get(checkpoints, [partition])?.offset ?? 0;
          if (file === this.#ours && reached >= after) work(file);
        }),
      );
    } catch (cause) {
      if (cause instanceof MinutebookError) throw cause;
      const fault = `The views in ${this.#folder} cannot advance past commit ${after} of partition ${partition}`;
      throw new MinutebookError("unavailable", `${fault}: ${messageOf(cause)}. Check the disk, or rebuild them.`, {
        cause,
      });
    }
  }

  /** Whether a partition has been folded to its end since the views were last emptied. */
  isWhole(partition: number): boolean {
    return this.#shared().get(wholePartitions, [partition]) ?? false;
  }

  /** Notes that `end` was the end of its partition. Does nothing if the views have been emptied since reaching it. */
  markWhole({ partition, offset }: Position): void {
    this.#store.write((file) => {
      const shared = new StoredView(file, 0);
      if ((shared.get(checkpoints, [partition])?.offset ?? 0) < offset) return;
      const changes = new Overlay(shared);
      changes.put(wholePartitions, [partition], true);
      changes.writeTo(shared);
    });
  }

  /** Empties the views, for every process that has them open. Catching up fills them again. */
  clear(): void {
    this.#store.replace(this.#newLabel());
  }

  /** Differs each time that the views are emptied. */
  build(): string {
    return this.#label().build;
  }

  freeze(): FrozenViews {
    return new FrozenViews(this.#store.current().snapshot());
  }

  /** Whether an erasure names the event with this body. */
  isErased(digest: string): boolean {
    return this.#shared().get(erasedBodies, [digest]) ?? false;
  }

  /** What erasures have left to do. */
  debt(): Debt | undefined {
    return debtIn(this.#shared(), () => this.build());
  }

  /** Undefined if the debt has been paid or has grown since it was read. */
  paymentOf(debt: Debt): Payment | undefined {
    const shared = this.#shared();
    return this.#isStill(debt) ? paymentOf(shared, debt) : undefined;
  }

  /** Once the log has forgotten. The views go on serving while their successors are folded. */
  async clearDebt(payment: Payment, read: LogReader): Promise<void> {
    if (!payment.refold) this.#store.write((file) => this.#isStill(payment) && clearDebt(file, payment));
    else if (this.build() === payment.build) {
      await this.#store.replaceInSteps(this.#newLabel(), (live, next) => {
        carryErased(payment.erased, next);
        return refold(live, next, read);
      });
    }
  }

  payer(): Payer | undefined {
    return this.#shared().get(payer, []);
  }

  /** Sets the payer to what `next` makes of the present one, under the lock, and returns it. */
  updatePayer(next: (present: Payer | undefined) => Payer | undefined): Payer | undefined {
    return this.#store.write((file) => {
      const shared = new StoredView(file, 0);
      const changes = new Overlay(shared);
      const chosen = next(shared.get(payer, []));
      if (chosen) changes.put(payer, [], chosen);
      else changes.remove(payer, []);
      changes.writeTo(shared);
      return chosen;
    });
  }

  /** A space with no events is empty, not an error. A halted one throws. */
  space(name: string): SpaceView {
    const space = this.evenIfHalted(name);
    if (space.row.halted) throw new MinutebookError(space.row.halted.code, space.row.halted.message);
    return space;
  }

  /** Undefined if the views do not hold that commit, as when another process has just emptied them. */
  spaceAt(name: string, { partition, offset }: Position): SpaceView | undefined {
    const space = this.space(name);
    const reached = new StoredView(space.view.file, 0).get(checkpoints, [partition])?.offset ?? 0;
    return reached >= offset ? space : undefined;
  }

  evenIfHalted(name: string): SpaceView {
    const shared = this.#shared();
    const row = shared.get(spaces, [name]) ?? NEW_SPACE;
    return { name, row, view: new StoredView(shared.file, row.number || NO_SPACE) };
  }

  /** Names in the order of their UTF-8 bytes. */
  *spaceNames(prefix = "", after?: string): Generator<string> {
    const from = after !== undefined && Buffer.compare(Buffer.from(after), Buffer.from(prefix)) > 0 ? after : prefix;
    for (const [[name]] of this.#shared().scan(spaces, [from])) {
      if (!name.startsWith(prefix)) return;
      if (name !== after) yield name;
    }
  }

  /** The spaces that have grown since a bookmark; all of them without one, or after a rebuild. */
  grownSince(bookmark?: Bookmark): { names: string[]; bookmark: Bookmark } {
    const { build } = this.#label();
    let tick = bookmark?.build === build ? bookmark.tick : 0;
    const names: string[] = [];
    for (const [[at], name] of this.#shared().scan(recentSpaces, [tick + 1])) {
      names.push(name);
      tick = at;
    }
    return { names, bookmark: { build, tick } };
  }

  /** The first accepted commit after an offset. */
  commitAfter(partition: number, after: number): (CommitSpan & { offset: number }) | undefined {
    const [first] = this.#shared().scan(commitSpans, [partition, after + 1]);
    return first?.[0][0] === partition ? { ...first[1], offset: first[0][1] } : undefined;
  }

  overdueSpaces(nowMs: number): Set<string> {
    return overdueSpaces(this.#shared(), nowMs);
  }

  /** The certificates that other spaces have borrowed. */
  lent(): Iterable<Original> {
    return lentCertificates(this.#shared());
  }

  borrowersOf(original: Original): string[] {
    return [...borrowersOf(this.#shared(), original)];
  }

  /** The halted spaces, in the order of the log. */
  *halted(): Generator<Position & { space: string }> {
    for (const [[partition, offset], space] of this.#shared().scan(halts)) yield { partition, offset, space };
  }

  /** Commits that the ledger did not take: losers of races, and records that are not ours. */
  *rejected(after?: Position): Generator<{ partition: number; offset: number; space?: string; reason: string }> {
    for (const [[partition, offset], rejection] of this.#shared().scan(
      rejections,
      after && [after.partition, after.offset + 1],
    ))
      yield { partition, offset, ...rejection };
  }

  close(): Promise<void> {
    return this.#store.close();
  }

  #isStill({ build, count }: Debt): boolean {
    const now = this.debt();
    return now?.build === build && now.count === count;
  }

  /** Each release rebuilds the views as it opens a folder. Of two that have it open, the newer keeps them. */
  #shared(): StoredView {
    for (let file = this.#store.current(); ; file = this.#store.current()) {
      if (file === this.#ours) return new StoredView(file, 0);
      const { versions, build, format = 1 } = this.#label();
      if (versions === VERSIONS) this.#ours = this.#store.current() === file ? file : undefined;
      else if (format < LATEST.format) this.#store.replace(this.#newLabel(), undefined, () => this.build() === build);
      else {
        const message = `Another release of Minutebook has rebuilt ${this.#folder}. Run one release at a time.`;
        throw new MinutebookError("unavailable", message);
      }
    }
  }

  #label(): Label {
    return JSON.parse(this.#store.label()) as Label;
  }

  #newLabel(): string {
    return JSON.stringify({
      log: this.#log,
      versions: VERSIONS,
      format: LATEST.format,
      build: randomUUID(),
    } satisfies Label);
  }

  #open(): Store {
    const options = { durability: "intact", newLabel: () => this.#newLabel() } as const;
    try {
      return new Store(this.#folder, options);
    } catch (error) {
      if (!hasCode(error, "corrupt")) throw error;
      rmSync(this.#folder, { recursive: true, force: true });
      return new Store(this.#folder, options);
    }
  }
}
