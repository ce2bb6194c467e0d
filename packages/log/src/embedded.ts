import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  bodyDigest,
  type Commit,
  decodeCommit,
  encodeCommit,
  type LogEntry,
  MinutebookError,
  messageOf,
  type Position,
} from "@minutebook/core";
import { Store, type StoreFile } from "@minutebook/store";
import { CHECKSUM_BYTES, withChecksum, withoutChecksum } from "./checksum.js";
import type { Log } from "./port.js";

/** The layout of the file: the key [0] holds the last offset, and [offset] a checksum and an encoded commit. */
const LAYOUT = 1;
const END = [0];
const READ_BYTES = 6_000_000;
const COPY_BYTES = 250_000;
const POLL_MS = 25;
/** The most turns of the event loop that a group waits while it keeps growing. */
const GATHER_TURNS = 4;

interface Waiting {
  bytes: Buffer;
  resolve(position: Position): void;
  reject(error: unknown): void;
}

/** The default log: one LMDB file that any number of processes on one machine may share. */
export class EmbeddedLog implements Log {
  readonly identity: string;
  readonly partitions = 1;
  readonly written = { commits: 0, syncs: 0 };
  readonly remote = false;
  readonly #folder: string;
  readonly #store: Store;
  #waiting: Waiting[] = [];

  constructor(folder: string) {
    this.#folder = folder;
    this.#store = new Store(folder, {
      durability: "acknowledged",
      newLabel: () => JSON.stringify({ layout: LAYOUT, identity: randomUUID() }),
    });
    const { layout, identity } = JSON.parse(this.#store.label()) as { layout: number; identity: string };
    if (layout !== LAYOUT) {
      void this.#store.close();
      throw new MinutebookError("unavailable", `${folder} was written by a newer Minutebook. Upgrade to open it.`);
    }
    this.identity = identity;
  }

  partitionOf(): number {
    return 0;
  }

  /** Group commit: all that arrives in a run of turns of the event loop, or during the sync before, shares one sync. */
  append(_space: string, commit: Commit): Promise<Position> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ bytes: encodeCommit(commit), resolve, reject }) === 1) this.#gather(0, GATHER_TURNS);
    });
  }

  async end(): Promise<number> {
    return endOf(this.#store.current());
  }

  async read(_partition: number, after: number): Promise<LogEntry[]> {
    return this.#page(this.#store.current(), after);
  }

  follow(onGrowth: (partition: number) => void): () => void {
    let seen = endOf(this.#store.current());
    const poll = (): void => {
      const before = seen;
      try {
        seen = endOf(this.#store.current());
      } catch {
        // A failure is the follower's to meet and report, on the read that this prompts.
        seen = -1;
      }
      if (seen !== before) onGrowth(0);
    };
    const timer = setInterval(poll, POLL_MS).unref();
    return () => clearInterval(timer);
  }

  async forget(digests: ReadonlySet<string>): Promise<void> {
    const copyPage = (old: StoreFile, next: StoreFile): void => {
      const entries = this.#page(old, endOf(next), COPY_BYTES);
      for (const event of entries.flatMap(({ commit }) => commit.events)) {
        if (event.body && digests.has(bodyDigest(event.body))) event.body = null;
      }
      next.write(() => putEntries(next, entries));
    };
    function* steps(old: StoreFile, next: StoreFile): Generator<void> {
      // The second round is for what came during the first. What comes later is copied under the lock.
      for (let round = 0; round < 2; round++)
        for (const end = endOf(old); endOf(next) < end; ) yield copyPage(old, next);
    }
    const finish = (old: StoreFile, next: StoreFile): void => {
      while (endOf(next) < endOf(old)) copyPage(old, next);
    };
    while (!(await this.#store.replaceInSteps(this.#store.label(), steps, finish)));
  }

  async salvage(_partition: number, offset: number): Promise<Commit | undefined> {
    const value = this.#store.current().peek([offset]);
    return value && decodeCommit(value.subarray(CHECKSUM_BYTES));
  }

  async copyTo(folder: string): Promise<void> {
    const label = this.#store.label();
    const copy = new Store(folder, { durability: "acknowledged", newLabel: () => label });
    try {
      let source = this.#store.current();
      for (let after = 0, end = endOf(source); after < end; await nextTurn()) {
        const file = this.#store.current();
        // Bodies have been forgotten meanwhile, so the copy must reach the erasure that names them.
        if (file !== source) [source, end] = [file, endOf(file)];
        const entries = this.#page(file, after);
        copy.write((next) => putEntries(next, entries));
        after = entries.at(-1)?.position.offset ?? end;
      }
    } finally {
      await copy.close();
    }
  }

  async close(): Promise<void> {
    this.#flush();
    await this.#store.close();
  }

  #page(file: StoreFile, after: number, most = READ_BYTES): LogEntry[] {
    const entries: LogEntry[] = [];
    for (let offset = after + 1, end = endOf(file), size = 0; offset <= end && size < most; offset++) {
      const value = file.peek([offset]);
      const bytes = value && withoutChecksum(offset, value);
      if (!bytes && entries.length > 0) break;
      if (!bytes) {
        const fault = `Commit ${offset} of the log in ${this.#folder} is ${value ? "damaged" : "missing"}`;
        throw new MinutebookError("corrupt", `${fault}. Restore the log from a backup.`);
      }
      size += bytes.length;
      entries.push({ position: { partition: 0, offset }, commit: decodeCommit(bytes) });
    }
    return entries;
  }

  /** A sync blocks, so writers that just miss one would otherwise form a second group for good, and halve each. */
  #gather(seen: number, turns: number): void {
    setImmediate(() => {
      const { length } = this.#waiting;
      if (length > seen && turns > 1) this.#gather(length, turns - 1);
      else this.#flush();
    });
  }

  #flush(): void {
    const group = this.#waiting;
    if (group.length === 0) return;
    this.#waiting = [];
    let written = false;
    try {
      const first = this.#store.write((file) => {
        const next = endOf(file) + 1;
        for (const [at, { bytes }] of group.entries()) file.put([next + at], withChecksum(next + at, bytes));
        file.put(END, String(next + group.length - 1));
        written = true;
        return next;
      });
      this.written.commits += group.length;
      this.written.syncs++;
      for (const [at, { resolve }] of group.entries()) resolve({ partition: 0, offset: first + at });
    } catch (cause) {
      const message = `Cannot write to the log in ${this.#folder}: ${messageOf(cause)}. Check the disk, and append again with the same ids.`;
      const error = new MinutebookError(written ? "unknown_outcome" : "unavailable", message, { cause });
      for (const { reject } of group) reject(error);
    }
  }
}

function endOf(file: StoreFile): number {
  return Number(file.text(END) ?? 0);
}

function putEntries(file: StoreFile, entries: readonly LogEntry[]): void {
  for (const { position, commit } of entries) {
    file.put([position.offset], withChecksum(position.offset, encodeCommit(commit)));
    file.put(END, String(position.offset));
  }
}
