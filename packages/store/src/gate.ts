/*
 * As it opens a file, lmdb 3.5 sets the number of the last transaction, which all processes share, to what it read a
 * moment before. A commit in that moment is undone: readers go back in time, and the next writer overwrites it. So no
 * process may write to a file while another opens it.
 *
 * Writers share the second byte of a file of ours, and an opener has it alone. An opener first closes the first byte to
 * new writers, or a busy store would never let it in.
 */
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { locking } from "./locks.js";

const [ENTRY, INSIDE] = [0, 1];
const WAIT_MS = 0.5;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

export class Gate {
  #descriptor: number | undefined;

  /** Runs `work` while nobody opens or writes to the file in a folder. */
  static alone<T>(folder: string, work: () => T): T {
    const gate = new Gate(folder);
    try {
      return gate.opening(work);
    } finally {
      gate.close();
    }
  }

  constructor(folder: string) {
    this.#descriptor = locking && openSync(join(folder, "gate"), "a+");
  }

  opening<T>(work: () => T): T {
    this.#lock(ENTRY, 1, false);
    this.#lock(INSIDE, 1, false);
    return this.#holding(work);
  }

  writing<T>(work: () => T): T {
    this.#lock(ENTRY, 2, true);
    this.#unlock(ENTRY, 1);
    return this.#holding(work);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #holding<T>(work: () => T): T {
    try {
      return work();
    } finally {
      this.#unlock(ENTRY, 2);
    }
  }

  #lock(offset: number, length: number, shared: boolean): void {
    if (this.#descriptor === undefined) return;
    while (!locking?.tryLock(this.#descriptor, offset, length, { shared })) Atomics.wait(NEVER_SET, 0, 0, WAIT_MS);
  }

  #unlock(offset: number, length: number): void {
    if (this.#descriptor !== undefined) locking?.unlock(this.#descriptor, offset, length);
  }
}
