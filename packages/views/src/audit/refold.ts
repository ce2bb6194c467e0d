import type { LogEntry, Position } from "@minutebook/core";
import type { StoreFile } from "@minutebook/store";
import { foldedTo } from "../ledger/tables.js";
import { fold } from "../runtime/fold.js";
import { StoredView } from "../runtime/rows.js";

/** Each round is for what came during the one before. Readers fold the rest, as they do any new commit. */
const ROUNDS = 3;

export type LogReader = (partition: number, after: number) => Promise<LogEntry[]>;

/** Folds the log into `next`, a page a step, as far as `ends` says. */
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
        fold(entries, (work) => next.write(() => work(next)));
        yield;
      }
    }
  }
}

/** How far the views in a file have come. */
export function endsIn(file: StoreFile): Position[] {
  return Array.from(new StoredView(file, 0).scan(foldedTo), ([[partition], { offset }]) => ({ partition, offset }));
}
