import { commitBytes, type LogEntry } from "@minutebook/core";
import type { StoreFile } from "@minutebook/store";
import { foldedTo } from "../ledger/tables.js";
import { fold } from "../runtime/fold.js";
import { StoredView } from "../runtime/rows.js";

/** So much of the log is folded at a stretch. An append waits for no more. */
const STEP_BYTES = 64_000;
/** Each round is for what came during the one before. Readers fold the rest, as they do any new commit. */
const ROUNDS = 3;

export type LogReader = (partition: number, after: number) => Promise<LogEntry[]>;

/** Folds the log into `next`, in steps, as far as the live views have come. */
export async function* refold(live: StoreFile, next: StoreFile, read: LogReader): AsyncGenerator<void> {
  for (let round = 0; round < ROUNDS; round++) {
    for (const [[partition], { offset: end }] of [...new StoredView(live, 0).scan(foldedTo)]) {
      const reached = (): number => new StoredView(next, 0).get(foldedTo, [partition])?.offset ?? 0;
      while (reached() < end) {
        const entries = await read(partition, reached());
        if (entries.length === 0) break;
        for (const step of stepsOf(entries)) {
          fold(step, (work) => next.write(() => work(next)));
          yield;
        }
      }
    }
  }
}

function* stepsOf(entries: readonly LogEntry[]): Generator<LogEntry[]> {
  let [start, bytes] = [0, 0];
  for (const [at, { commit }] of entries.entries()) {
    bytes += commitBytes(commit);
    if (bytes < STEP_BYTES && at + 1 < entries.length) continue;
    yield entries.slice(start, at + 1);
    [start, bytes] = [at + 1, 0];
  }
}
