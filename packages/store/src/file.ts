import { close, closeSync, fsyncSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { MinutebookError, messageOf } from "@minutebook/core";
import { open, type RootDatabase, type RootDatabaseOptionsWithPath, type Transaction } from "lmdb";
import { checkBeforeOpening, checkLength, DATA } from "./damage.js";
import { unlessExiting } from "./exit.js";
import { Gate } from "./gate.js";
import { type Key, type KeyPart, keyEncoder } from "./keys.js";
import { holdLocks } from "./locks.js";

/**
 * `acknowledged`: a write is on disk when it returns. `intact`: a power cut may lose the last write, but no more.
 * `none`: for a file that does not outlive its process.
 */
export type Durability = "acknowledged" | "intact" | "none";

/**
 * lmdb 3.5 keeps its list of free pages in memory between transactions, and now and then fails a sound commit while
 * saving it. The commit is rolled back and the list is read anew, so the same work can then succeed.
 */
const FREE_LIST_FAULT = /^MDB_BAD_TXN\b.*freelist/;
const COMMIT_TRIES = 3;

type Database = RootDatabase<Buffer | string, KeyPart[]>;

export interface Row {
  key: Key;
  value: Buffer;
}

/** A file as it was at one moment. The file grows while one is held, so release it. */
export interface Snapshot extends Pick<StoreFile, "peek" | "scan"> {
  release(): void;
}

/**
 * One LMDB file, shared between processes.
 *
 * Every write is synchronous. An asynchronous LMDB transaction holds the lock across turns of the event loop, so a
 * process that then blocks, on a child that uses the same store for instance, would hold up all the others.
 */
export class StoreFile {
  readonly #db: Database;
  readonly #gate: Gate;
  readonly #snapshots = new Set<Transaction>();
  /** The last close of a removed file frees all its pages, which takes long. This one comes last, off the thread. */
  #lastToClose: number | undefined;
  #releaseLocks: (() => void) | undefined;

  constructor(folder: string, durability: Durability) {
    mkdirSync(folder, { recursive: true });
    this.#gate = new Gate(folder);
    try {
      this.#db = this.#gate.opening(() => this.#open(folder, durability));
    } catch (error) {
      this.#gate.close();
      throw error;
    }
  }

  /** The bytes are good only until the next read. */
  peek(key: Key): Buffer | undefined {
    const bytes = this.#db.getBinaryFast(key as KeyPart[]);
    return bytes?.subarray(0, bytes.length);
  }

  text(key: Key): string | undefined {
    const bytes = this.#db.getBinaryFast(key as KeyPart[]);
    return bytes?.toString("utf8", 0, bytes.length);
  }

  /** Rows from `start` up to but not including `end`. No cursor stays open between pages, so callers may pause. */
  scan(start: Key, end: Key): Generator<Row> {
    return this.#scan(start, end);
  }

  snapshot(): Snapshot {
    const transaction = this.#db.useReadTransaction();
    this.#snapshots.add(transaction);
    const held = (): Transaction => {
      if (this.#snapshots.has(transaction)) return transaction;
      throw new MinutebookError("unavailable", "The store was closed or replaced during a long read. Try again.");
    };
    return {
      peek: (key) => this.#db.get(key as KeyPart[], { transaction: held() }) as Buffer | undefined,
      scan: (start, end) => this.#scan(start, end, held),
      release: () => void (this.#snapshots.delete(transaction) && transaction.done()),
    };
  }

  /** Only inside `write`. */
  put(key: Key, value: Buffer | string): void {
    this.#db.putSync(key as KeyPart[], value);
  }

  /** Only inside `write`. */
  remove(key: Key): void {
    this.#db.removeSync(key as KeyPart[]);
  }

  /** Runs `work` under the lock that all processes share. If it throws, nothing is written. It may be run again. */
  write<T>(work: () => T): T {
    for (let tries = 1; ; tries++) {
      try {
        let result: T | undefined;
        const transact = (): void => {
          result = work();
        };
        unlessExiting(() => this.#gate.writing(() => this.#db.transactionSync(transact)));
        return result as T;
      } catch (error) {
        if (tries === COMMIT_TRIES || !FREE_LIST_FAULT.test(messageOf(error))) throw error;
      }
    }
  }

  /** Makes later reads see all that any process has written by now. */
  refresh(): void {
    this.#db.resetReadTxn();
  }

  close(): Promise<void> {
    for (const transaction of this.#snapshots) transaction.done();
    this.#snapshots.clear();
    const closing = this.#db.close();
    this.#releaseLocks?.();
    this.#releaseLocks = undefined;
    this.#gate.close();
    const last = this.#lastToClose;
    this.#lastToClose = undefined;
    return closing.then(() => (last === undefined ? undefined : promisify(close)(last)));
  }

  #open(folder: string, durability: Durability): Database {
    checkBeforeOpening(folder);
    const db: Database = open({
      path: folder,
      noSubdir: false,
      encoding: "binary",
      keyEncoder,
      // With overlapping syncs, a reader could see a commit before it is on disk.
      overlappingSync: false,
      noMetaSync: durability === "intact",
      noSync: durability === "none",
      maxReaders: 1024,
    } as RootDatabaseOptionsWithPath);
    try {
      const { lastPageNumber, pageSize } = db.getStats() as { lastPageNumber: number; pageSize: number };
      checkLength(folder, (lastPageNumber + 1) * pageSize);
      this.#releaseLocks = holdLocks(folder);
      // Windows could not rename the folder meanwhile.
      if (process.platform !== "win32") this.#lastToClose = openSync(join(folder, DATA), "r");
      return db;
    } catch (error) {
      void db.close();
      throw error;
    }
  }

  *#scan(start: Key, end: Key, held?: () => Transaction): Generator<Row> {
    let from = start;
    for (let limit = 4, exclusiveStart = false; ; limit = Math.min(limit * 2, 64), exclusiveStart = true) {
      const range = { start: from as KeyPart[], end: end as KeyPart[], limit, exclusiveStart, transaction: held?.() };
      const page = [...this.#db.getRange(range)] as Row[];
      yield* page;
      const last = page[limit - 1];
      if (!last) return;
      from = last.key;
    }
  }
}

/** A new or renamed file survives a power cut only once its folder is synced. */
export function syncFolder(path: string): void {
  if (process.platform !== "win32") syncFile(path, "r");
}

export function syncFile(path: string, flags = "r+"): void {
  const file = openSync(path, flags);
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
