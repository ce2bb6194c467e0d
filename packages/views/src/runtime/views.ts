import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { hasCode, LATEST, MinutebookError, messageOf, type Position } from "@minutebook/core";
import { isReadable, labelOf, Store, type StoreFile } from "@minutebook/store";
import {
  type Cleanup,
  type CleanupPlan,
  carryErased,
  cleanupIn,
  finishCleanup,
  planCleanup,
} from "../audit/cleanup.js";
import { type LeaseHolder, leaseHolder } from "../audit/cleanup-tables.js";
import { FrozenViews } from "../audit/frozen.js";
import { endsIn, type LogReader, refold } from "../audit/refold.js";
import { borrowersOf, lentCertificates, type Original } from "../certificates/loans.js";
import { type CommitSpan, commitSpans } from "../feed/commits.js";
import { overdueSpaces } from "../ledger/expiries.js";
import {
  counters,
  type FoldedTo,
  foldedTo,
  halts,
  recentSpaces,
  rejections,
  spaces,
  wholePartitions,
} from "../ledger/tables.js";
import { INDEXES, LEDGER_PARTS } from "./built-in.js";
import { type FoldInput, fold } from "./fold.js";
import type { LedgerPart } from "./projection.js";
import { Overlay, StoredView } from "./rows.js";
import { type SpaceView, spaceIn, unlessHalted } from "./space.js";
import { Tail } from "./tail.js";
import { refillIndexes } from "./upgrade.js";

/** Raise it when the encoding of keys or series changes. */
const LAYOUT = 4;

const versionsOf = (all: readonly LedgerPart[]): string => all.map(({ name, version }) => `${name} ${version}`).join();

/** Views of other versions than these are discarded. */
const VERSIONS = `layout ${LAYOUT}, format ${LATEST.format}, rules ${LATEST.rules}, ${versionsOf(LEDGER_PARTS)}`;

interface Label {
  log: string;
  versions: string;
  /** The versions of the indexes, which are mended one by one. */
  indexes?: string;
  /** Set until every space has those. */
  isUpgrading?: boolean;
  /** The latest that the release reads. Absent for release 1. */
  format?: number;
  /** Differs after each rebuild. */
  build: string;
}

/** Where a follower of `Views.grownSince` has got to. */
export interface Bookmark {
  build: string;
  tick: number;
}

/** The folder of views: a fold of one log that can be deleted at any time, and that processes may share. */
export class Views {
  readonly folder: string;
  /** The identity of the log. */
  readonly log: string;
  readonly #store: Store;
  readonly #indexes = versionsOf(INDEXES);
  /** The label that was last found to be this release's. */
  #ours: string | undefined;

  /** `discard` drops whatever is there, even views of another log. */
  constructor(folder: string, logIdentity: string, discard = false) {
    this.folder = folder;
    this.log = logIdentity;
    if (discard && !isReadable(folder)) rmSync(folder, { recursive: true, force: true });
    this.#store = this.#open();
    const { log, versions, indexes } = this.#label();
    if (log !== logIdentity && !discard) {
      void this.#store.close();
      const remedy = 'Use another data folder, restore the log that they came from, or run "minutebook rebuild"';
      throw new MinutebookError("conflict", `The views in ${folder} were built from a different log. ${remedy}.`);
    }
    if (discard || versions !== VERSIONS) this.clear();
    else if (indexes !== this.#indexes) this.#relabel({ indexes: this.#indexes, isUpgrading: true });
  }

  /** Folds again, a step at a time, the indexes that another release made. It must end before anything is read. */
  *upgrade(): Generator<void> {
    if (!this.#label().isUpgrading) return;
    for (const name of this.spaceNames()) {
      while (this.#store.write((file) => this.#isOurs(file) && refillIndexes(new StoredView(file, 0), name))) yield;
    }
    this.#shared();
    this.#relabel({ isUpgrading: false });
  }

  foldedTo(partition: number): FoldedTo | undefined {
    return this.#shared().get(foldedTo, [partition]);
  }

  /**
   * Folds the entries that follow `after`, and returns what to say of the spaces that halted. Does nothing if the views
   * were cleared since `after` was read.
   */
  fold(partition: number, after: number, entries: Iterable<FoldInput>): string[] {
    try {
      this.#shared();
      return fold(entries, (work) =>
        this.#store.write((file) => {
          const reached = new StoredView(file, 0).get(foldedTo, [partition])?.offset ?? 0;
          if (this.#isOurs(file) && reached >= after) work(file);
        }),
      );
    } catch (cause) {
      if (cause instanceof MinutebookError) throw cause;
      const fault = `The views in ${this.folder} cannot advance past commit ${after} of partition ${partition}`;
      throw new MinutebookError("unavailable", `${fault}: ${messageOf(cause)}. Check the disk, or rebuild them.`, {
        cause,
      });
    }
  }

  newTail(partition: number): Tail {
    return new Tail(partition, () => this.#shared());
  }

  /** How much of the log they have folded. */
  bytes(): number {
    return this.#shared().get(counters, ["bytes"]) ?? 0;
  }

  /** Folds the log into a new file, trusting nothing in this one, which serves until the new one takes its place. */
  async rebuild(read: LogReader, ends: () => Promise<Position[]>): Promise<void> {
    while (!(await this.#store.replaceInSteps(this.#newLabel(), (_, next) => refold(next, read, ends))));
  }

  /** Whether a partition has been folded to its end since the views were last emptied. */
  isWhole(partition: number): boolean {
    return this.#shared().get(wholePartitions, [partition]) ?? false;
  }

  /** Notes that `end` was the end of its partition. Does nothing if the views have been emptied since reaching it. */
  markWhole({ partition, offset }: Position): void {
    this.#store.write((file) => {
      const shared = new StoredView(file, 0);
      if ((shared.get(foldedTo, [partition])?.offset ?? 0) < offset) return;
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

  /** What erasures have left to do. */
  pendingCleanup(): Cleanup | undefined {
    return cleanupIn(this.#shared(), () => this.build());
  }

  /** Undefined if the cleanup is finished or has grown since it was read. */
  planCleanup(cleanup: Cleanup): CleanupPlan | undefined {
    const shared = this.#shared();
    return this.#isStill(cleanup) ? planCleanup(shared, cleanup) : undefined;
  }

  /** Once the log has forgotten. The views go on serving while their successors are folded. */
  async finishCleanup(plan: CleanupPlan, read: LogReader): Promise<void> {
    if (!plan.refold) this.#store.write((file) => this.#isStill(plan) && finishCleanup(file, plan));
    else if (this.build() === plan.build) {
      await this.#store.replaceInSteps(this.#newLabel(), (live, next) => {
        carryErased(plan.erased, next);
        return refold(next, read, () => endsIn(live));
      });
    }
  }

  leaseHolder(): LeaseHolder | undefined {
    return this.#shared().get(leaseHolder, []);
  }

  /** Sets the holder of the lease to what `next` makes of the present one, under the lock, and returns it. */
  updateLeaseHolder(next: (present: LeaseHolder | undefined) => LeaseHolder | undefined): LeaseHolder | undefined {
    return this.#store.write((file) => {
      const shared = new StoredView(file, 0);
      const changes = new Overlay(shared);
      const chosen = next(shared.get(leaseHolder, []));
      if (chosen) changes.put(leaseHolder, [], chosen);
      else changes.remove(leaseHolder, []);
      changes.writeTo(shared);
      return chosen;
    });
  }

  /** A space with no events is empty, not an error. A halted one throws. */
  space(name: string): SpaceView {
    return unlessHalted(this.evenIfHalted(name));
  }

  /** Undefined if the views do not hold that commit, as when another process has just emptied them. */
  spaceAt(name: string, { partition, offset }: Position): SpaceView | undefined {
    const space = this.space(name);
    const reached = new StoredView(space.view.file, 0).get(foldedTo, [partition])?.offset ?? 0;
    return reached >= offset ? space : undefined;
  }

  evenIfHalted(name: string): SpaceView {
    return spaceIn(this.#shared(), name);
  }

  /** Names in the order of their UTF-8 bytes. */
  *spaceNames(prefix = "", after?: string): Generator<string> {
    for (const [name] of this.#shared().scanByPrefix(spaces, prefix, after)) yield name;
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

  /** The spaces that grew within the last `steps` times that any did. */
  latestSpaces(steps: number): string[] {
    const shared = this.#shared();
    const from = Math.max(0, (shared.get(counters, ["tick"]) ?? 0) - steps);
    return Array.from(shared.scan(recentSpaces, [from]), ([, name]) => name);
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

  #isStill({ build, count }: Cleanup): boolean {
    const now = this.pendingCleanup();
    return now?.build === build && now.count === count;
  }

  /** Each release rebuilds the views as it opens a folder. Of two that have it open, the newer keeps them. */
  #shared(): StoredView {
    for (;;) {
      const file = this.#store.current();
      if (this.#isOurs(file)) return new StoredView(file, 0);
      const { build, format = 1 } = JSON.parse(labelOf(file)) as Label;
      if (format < LATEST.format) this.#store.replace(this.#newLabel(), undefined, () => this.build() === build);
      else {
        const message = `Another release of Minutebook has rebuilt ${this.folder}. Run one release at a time.`;
        throw new MinutebookError("unavailable", message);
      }
    }
  }

  #isOurs(file: StoreFile): boolean {
    const label = labelOf(file);
    if (label === this.#ours) return true;
    const { versions, indexes } = JSON.parse(label) as Label;
    if (versions === VERSIONS && indexes === this.#indexes) this.#ours = label;
    return label === this.#ours;
  }

  #relabel(changes: Partial<Label>): void {
    this.#store.relabel((label) => JSON.stringify({ ...(JSON.parse(label) as Label), ...changes }));
  }

  #label(): Label {
    return JSON.parse(this.#store.label()) as Label;
  }

  #newLabel(): string {
    return JSON.stringify({
      log: this.log,
      versions: VERSIONS,
      indexes: this.#indexes,
      format: LATEST.format,
      build: randomUUID(),
    } satisfies Label);
  }

  #open(): Store {
    const options = { durability: "intact", newLabel: () => this.#newLabel() } as const;
    try {
      return new Store(this.folder, options);
    } catch (error) {
      if (!hasCode(error, "corrupt")) throw error;
      rmSync(this.folder, { recursive: true, force: true });
      return new Store(this.folder, options);
    }
  }
}
