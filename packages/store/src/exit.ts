/*
 * Node stops its worker threads wherever they are when the process exits. One that is stopped inside a transaction of
 * lmdb 3.5 then waits for its own lock as it cleans up, and the process never ends. So an exit first lets the
 * transactions under way finish, and no more begin.
 */
import { MinutebookError } from "@minutebook/core";

const [IS_EXITING, WRITES] = [0, 1];
const LONGEST_WAIT_MS = 30_000;

let ofWorkers: Int32Array | undefined;
let ofParent: Int32Array | undefined;

/** For a thread that starts workers. Each of them passes the result to `heedExit`. */
export function exitGuard(): Int32Array {
  if (ofWorkers) return ofWorkers;
  const guard = new Int32Array(new SharedArrayBuffer(8));
  process.on("exit", () => {
    Atomics.store(guard, IS_EXITING, 1);
    const deadline = performance.now() + LONGEST_WAIT_MS;
    while (Atomics.load(guard, WRITES) > 0 && performance.now() < deadline) Atomics.wait(guard, IS_EXITING, 1, 1);
  });
  ofWorkers = guard;
  return guard;
}

export function heedExit(guard: Int32Array): void {
  ofParent = guard;
}

/** Runs a transaction, unless the process is exiting. */
export function unlessExiting(transact: () => void): void {
  const guard = ofParent;
  if (guard) Atomics.add(guard, WRITES, 1);
  try {
    if (guard && Atomics.load(guard, IS_EXITING)) throw new MinutebookError("unavailable", "The process is exiting.");
    transact();
  } finally {
    if (guard) Atomics.sub(guard, WRITES, 1);
  }
}
