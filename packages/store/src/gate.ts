/*
 * As it opens a file, lmdb 3.5 sets the number of the last transaction, which all processes share, to what it read a
 * moment before. A commit in that moment is undone: readers go back in time, and the next writer overwrites it. So no
 * process may write to a file while another opens it.
 *
 * Writers share the second byte of a file of ours, and an opener has it alone. An opener first closes the first byte to
 * new writers, or a busy store would never let it in.
 *
 * LMDB's own locks and pages are in shared memory, which two machines on a network file system do not share: they would
 * overwrite each other's commits. Locks on a file do reach across. So each machine holds a further byte of its own, and
 * an opener that finds any other held is refused.
 */
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MinutebookError } from "@minutebook/core";
import { locking } from "./locks.js";

const [ENTRY, INSIDE, MACHINES] = [0, 1, 2];
const TO_THE_END = 0;
const BOOT_ID = "/proc/sys/kernel/random/boot_id";
/** Containers on one kernel have the same. */
const OWN_BYTE = existsSync(BOOT_ID) && MACHINES + 1 + Number.parseInt(readFileSync(BOOT_ID, "ascii").slice(0, 7), 16);
const WAIT_MS = 0.5;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));

export class Gate {
  readonly #folder: string;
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
    this.#folder = folder;
    this.#descriptor = locking && openSync(join(folder, "gate"), "a+");
  }

  opening<T>(work: () => T): T {
    this.#lock(ENTRY, 1, false);
    this.#lock(INSIDE, 1, false);
    return this.#holding(() => {
      this.#claimForThisMachine();
      return work();
    });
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

  #claimForThisMachine(): void {
    const descriptor = this.#descriptor;
    if (descriptor === undefined || !OWN_BYTE) return;
    const isFree = (offset: number, length: number) => locking?.tryLock(descriptor, offset, length, { shared: false });
    const isAlone = isFree(MACHINES, OWN_BYTE - MACHINES) && isFree(OWN_BYTE + 1, TO_THE_END);
    this.#unlock(MACHINES, TO_THE_END);
    if (!isAlone) {
      const remedy = 'Close it there, or share it through "minutebook serve" or a remote log';
      throw new MinutebookError("unavailable", `${this.#folder} is open on another machine. ${remedy}.`);
    }
    this.#lock(OWN_BYTE, 1, true);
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
