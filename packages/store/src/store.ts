/*
 * A store is a folder of numbered generations, each one LMDB file. Freed pages keep old bytes, so the only way to be
 * rid of something is to copy all else to a new file, which other processes must then move to.
 *
 *   log/1 (sealed) ─► log/2 (current)        log/3 may exist unsealed after a crash, and is ignored
 *
 * 1. The current generation is the lowest that has a label and no seal.
 * 2. A successor is finished and renamed into place under the current one's write lock. The seal is the commit point.
 *    Most of a large one is filled before that, a step at a time, while everyone goes on writing to the current one.
 * 3. Every write, and every `current()`, looks for the seal first.
 */
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { hasCode, MinutebookError, messageOf } from "@minutebook/core";
import { DATA } from "./damage.js";
import { type Durability, StoreFile, syncFile, syncFolder } from "./file.js";
import { Gate } from "./gate.js";

// No caller's key starts with a string.
const LABEL = ["label"];
const SEAL = ["seal"];
const UNFINISHED = "unfinished-";
const RETIRED = "retired-";
/** How long a read that began before a change of generation has to finish. */
const RETIRED_MS = 60_000;
/** How long filling a successor keeps the thread. */
const WORK_MS = 5;
const OPEN_TRIES = 5;

export interface StoreOptions {
  durability: Durability;
  /** What a new store says of itself. */
  newLabel(): string;
}

export class Store {
  readonly #folder: string;
  readonly #options: StoreOptions;
  readonly #retired = new Map<StoreFile, NodeJS.Timeout>();
  #generation = 0;
  #file: StoreFile;
  #closed = false;

  /** A store of what can be made again. If it is damaged, it starts empty. */
  static disposable(folder: string, newLabel: () => string): Store {
    try {
      return new Store(folder, { durability: "intact", newLabel });
    } catch (error) {
      if (!hasCode(error, "corrupt")) throw error;
      rmSync(folder, { recursive: true, force: true });
      return new Store(folder, { durability: "intact", newLabel });
    }
  }

  constructor(folder: string, options: StoreOptions) {
    this.#folder = folder;
    this.#options = options;
    this.#file = this.#openCurrent();
  }

  /** The current generation, showing all that any process has written by now. */
  current(): StoreFile {
    if (this.#closed) throw new MinutebookError("unavailable", "The book is closed. Open it again.");
    this.#file.refresh();
    if (this.#withLocks(() => this.#file.peek(SEAL))) this.#moveOn();
    return this.#file;
  }

  label(): string {
    return labelOf(this.current());
  }

  relabel(change: (label: string) => string): void {
    this.write((file) => file.put(LABEL, change(labelOf(file))));
  }

  write<T>(work: (file: StoreFile) => T): T {
    for (;;) {
      const done = this.#withLocks(() => {
        const file = this.current();
        return file.write(() => (file.peek(SEAL) ? undefined : { result: work(file) }));
      });
      if (done) return done.result;
    }
  }

  /**
   * Starts a new generation that holds only what `fill` puts there. Other writers wait meanwhile. `wanted` is asked
   * under the lock, so that rivals with the same reason replace it once between them.
   */
  replace(label: string, fill?: (next: StoreFile) => void, wanted?: () => boolean): void {
    this.write((old) => {
      if (wanted?.() === false) return;
      const path = join(this.#folder, UNFINISHED + randomUUID());
      this.#succeed(old, new StoreFile(path, "none"), path, label, fill);
    });
    this.current();
  }

  /**
   * Starts a generation that holds what the `steps` put there, with nobody waiting for them. What is written to the old generation meanwhile is lost, unless
   * `finish`, which runs under the lock, copies it. False if another process replaced the generation first.
   */
  async replaceInSteps(
    label: string,
    steps: (old: StoreFile, next: StoreFile) => Iterable<unknown> | AsyncIterable<unknown>,
    finish?: (old: StoreFile, next: StoreFile) => void,
  ): Promise<boolean> {
    const old = this.current();
    const path = join(this.#folder, UNFINISHED + randomUUID());
    const next = new StoreFile(path, "none");
    try {
      const sync = (): Promise<void> =>
        open(join(path, DATA), "r+").then((data) => data.datasync().finally(() => data.close()));
      let since = performance.now();
      for await (const _ of steps(old, next)) {
        if (performance.now() - since < WORK_MS) continue;
        // As it goes, since the log's next sync waits for all that the disk has been given.
        await sync();
        if (this.current() !== old) return false;
        since = performance.now();
      }
      await sync();
      return this.write((file) => {
        if (file !== old || !existsSync(path)) return false;
        this.#succeed(old, next, path, label, () => finish?.(old, next));
        return true;
      });
    } catch (error) {
      if (this.current() !== old) return false;
      // What a crash left behind may be what fills the disk.
      this.#discardAll(UNFINISHED);
      throw error;
    } finally {
      void next.close();
      discard(path);
      if (!this.#closed) this.current();
    }
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    for (const timer of this.#retired.values()) clearTimeout(timer);
    await Promise.all([this.#file, ...this.#retired.keys()].map((file) => file.close()));
  }

  /** Where locks.ts cannot keep a process's locks from being dropped, opening the file again takes them back. */
  #withLocks<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const { code } = Object(error) as { code?: unknown };
      if (code !== constants.errno.EINVAL && !messageOf(error).includes("MDB_BAD_RSLOT")) throw error;
      void this.#file.close();
      this.#file = this.#openCurrent();
      return work();
    }
  }

  /** Only under the lock of `old`. */
  #succeed(old: StoreFile, next: StoreFile, path: string, label: string, fill?: (next: StoreFile) => void): void {
    try {
      fill?.(next);
      next.write(() => next.put(LABEL, label));
    } finally {
      void next.close();
    }
    syncFile(join(path, DATA));
    syncFolder(path);
    const successor = join(this.#folder, String(this.#generation + 1));
    discard(successor);
    renameSync(path, successor);
    this.#discardAll(UNFINISHED);
    syncFolder(this.#folder);
    old.put(SEAL, "sealed");
  }

  #discardAll(prefix: string): void {
    for (const name of readdirSync(this.#folder)) if (name.startsWith(prefix)) discard(join(this.#folder, name));
  }

  /**
   * Moves a passed generation out of the way, whole and while nobody is opening it. Whoever found its lock file and no
   * data would make an empty one, and set back all who share those locks to a moment before the seal.
   */
  #retire(path: string): void {
    try {
      Gate.alone(path, () => renameSync(path, join(this.#folder, RETIRED + randomUUID())));
    } catch {
      // A rival was first, or Windows keeps a file that another process maps. The next to open the store tries again.
    }
  }

  #moveOn(): void {
    const old = this.#file;
    this.#file = this.#openCurrent();
    const closeOld = (): void => {
      this.#retired.delete(old);
      void old.close();
    };
    this.#retired.set(old, setTimeout(closeOld, RETIRED_MS).unref());
  }

  #openCurrent(): StoreFile {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      for (let passed = 0; ; passed = this.#generation) {
        this.#generation = this.#firstAfter(passed) ?? passed + 1;
        const path = join(this.#folder, String(this.#generation));
        const file = this.#openUnlessGone(path);
        if (!file) continue;
        if (this.#isCurrent(file, path)) {
          this.#discardAll(RETIRED);
          return file;
        }
        void file.close();
        this.#retire(path);
      }
    } catch (cause) {
      if (cause instanceof MinutebookError) throw cause;
      const code = /MDB_(INVALID|CORRUPTED|VERSION|PAGE)/.test(messageOf(cause)) ? "corrupt" : "unavailable";
      const remedy = code === "corrupt" ? "Restore it from a backup" : "Check the path, its permissions and free space";
      throw new MinutebookError(code, `Cannot open ${this.#folder}: ${messageOf(cause)}. ${remedy}.`, { cause });
    }
  }

  /**
   * Every process that moves on removes the sealed generation, and may do so while this one is opening it. It then
   * looks missing or damaged.
   */
  #openUnlessGone(path: string): StoreFile | undefined {
    const inode = (): bigint | undefined => statSync(join(path, DATA), { bigint: true, throwIfNoEntry: false })?.ino;
    const listed = inode();
    const hasSuccessor = (): boolean => this.#firstAfter(this.#generation) !== undefined;
    const isGone = (): boolean => (listed === undefined || inode() !== listed) && hasSuccessor();
    for (let tries = 1; !isGone(); tries++) {
      try {
        const file = new StoreFile(path, this.#options.durability);
        if (!isGone()) return file;
        void file.close();
      } catch (error) {
        // Real damage is still there at the next look.
        if (!hasSuccessor() || (tries === OPEN_TRIES && !isGone())) throw error;
      }
    }
    this.#retire(path);
    return undefined;
  }

  #isCurrent(file: StoreFile, path: string): boolean {
    if (file.peek(SEAL)) return false;
    if (file.peek(LABEL)) return true;
    // Opening a generation just as its replacer removes it makes an empty one of the same number.
    if (this.#firstAfter(this.#generation) !== undefined) return false;
    file.write(() => file.peek(LABEL) ?? file.put(LABEL, this.#options.newLabel()));
    for (const folder of [path, this.#folder, dirname(this.#folder)]) syncFolder(folder);
    return true;
  }

  #firstAfter(generation: number): number | undefined {
    const numbers = readdirSync(this.#folder).filter((name) => /^\d+$/.test(name));
    return numbers
      .map(Number)
      .sort((a, b) => a - b)
      .find((number) => number > generation);
  }
}

export function labelOf(file: StoreFile): string {
  return file.text(LABEL) ?? "";
}

function discard(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    // Windows keeps a file that another process maps. A later sweep removes it.
  }
}
