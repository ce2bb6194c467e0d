import { commitBytes, type LogEntry, type Position } from "@minutebook/core";
import type { StoreFile } from "@minutebook/store";
import { foldedTo } from "../ledger/tables.js";
import { fold } from "../runtime/fold.js";
import { StoredView } from "../runtime/rows.js";

/** Each round is for what came during the one before. Readers fold the rest, as they do any new commit. */
const ROUNDS = 3;
/** Each step is synced, and an append may have to wait for that. */
const STEP_BYTES = 1_000_000;

export type LogReader = (partition: number, after: number) => Promise<LogEntry[]>;

/** Folds the log into `next`, as far as `ends` says. */
export async function* refold(
  next: StoreFile,
  read: LogReader,
  ends: () => Position[] | Promise<Position[]>,
): AsyncGenerator<void> {
  for (let round = 0; round < ROUNDS; round++) {
    for (const { partition, offset: end } of await ends()) {
      const reached = (): number => new StoredView(next, 0).get(foldedTo, [partition])?.offset ?? 0;
      while (reached() < end) {
        const entries = await read(partition, reached());
        if (entries.length === 0) break;
        for (const step of stepsOf(entries)) yield void fold(step, (work) => next.write(() => work(next)));
      }
    }
  }
}

function* stepsOf(entries: readonly LogEntry[]): Generator<LogEntry[]> {
  let [start, bytes] = [0, 0];
  for (const [at, { commit }] of entries.entries()) {
    bytes += commitBytes(commit);
    if (bytes < STEP_BYTES && at < entries.length - 1) continue;
    yield entries.slice(start, at + 1);
    [start, bytes] = [at + 1, 0];
  }
}

/** How far the views in a file have come. */
export function endsIn(file: StoreFile): Position[] {
  return Array.from(new StoredView(file, 0).scan(foldedTo), ([[partition], { offset }]) => ({ partition, offset }));
}
