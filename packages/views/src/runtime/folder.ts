import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { LATEST, MinutebookError } from "@minutebook/core";
import { isReadable, labelOf, Store, type StoreFile } from "@minutebook/store";
import { spaces } from "../ledger/tables.js";
import { INDEXES, LEDGER_PARTS } from "./built-in.js";
import type { LedgerPart } from "./projection.js";
import { StoredView } from "./rows.js";
import { refillIndexes } from "./upgrade.js";

/** Raise it when the encoding of keys, pages or series changes. */
const LAYOUT = 5;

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

/** The folder of views, which processes may share. It sees to it that they are of one log, and of this release. */
export class ViewsFolder {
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
    this.#store = Store.disposable(folder, () => this.#newLabel());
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
    for (const [[name]] of this.shared().scan(spaces))
      while (this.write((shared) => refillIndexes(shared, name))) yield;
    this.shared();
    this.#relabel({ isUpgrading: false });
  }

  /**
   * The tables that span all spaces, with all that any process has written by now. Each release rebuilds the views as it
   * opens a folder. Of two that have it open, the newer keeps them.
   */
  shared(): StoredView {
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

  /** Runs `work` in a transaction, unless another release has taken the views over. */
  write<T>(work: (shared: StoredView) => T): T | undefined {
    return this.#store.write((file) => (this.#isOurs(file) ? work(new StoredView(file, 0)) : undefined));
  }

  /** Empties the views, for every process that has them open. Catching up fills them again. */
  clear(): void {
    this.#store.replace(this.#newLabel());
  }

  /** Fills a new file, while this one serves. False if another process replaced it first. */
  replaceInSteps(steps: (live: StoreFile, next: StoreFile) => AsyncIterable<unknown>): Promise<boolean> {
    return this.#store.replaceInSteps(this.#newLabel(), steps);
  }

  /** Differs each time that the views are emptied or replaced. */
  build(): string {
    return this.#label().build;
  }

  close(): Promise<void> {
    return this.#store.close();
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
    const [log, indexes] = [this.log, this.#indexes];
    return JSON.stringify({
      log,
      versions: VERSIONS,
      indexes,
      format: LATEST.format,
      build: randomUUID(),
    } satisfies Label);
  }
}
