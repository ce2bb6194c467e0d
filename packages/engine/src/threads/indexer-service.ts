import { type Commit, commitOfText, GAP, type Position } from "@minutebook/core";
import { type FoldInput, Views } from "@minutebook/views/folding";
import type { Service } from "./protocol.js";

/**
 * A commit that this process has built goes as one text, which crosses to a thread much faster than objects. `GAP` is
 * known by its identity, which a message does not keep, so it goes as nothing.
 */
export type SentEntry = [position: Position, commit?: Commit | string, bytes?: number, plannedAt?: number];

function inputOf([position, sent = GAP, bytes = 0, plannedAt = -1]: SentEntry): FoldInput {
  if (typeof sent !== "string") return { position, commit: sent };
  const commit = commitOfText(sent);
  return { position, commit, built: { head: JSON.parse(commit.head), bytes, plannedAt } };
}

export function start({ folder, log }: { folder: string; log: string }): Service {
  const views = new Views(folder, log);
  // Each commit is parsed as its turn comes, so that its objects die young.
  function* inputsOf(entries: readonly SentEntry[]): Generator<FoldInput> {
    for (const entry of entries) yield inputOf(entry);
  }
  return {
    fold: (partition: number, after: number, entries: SentEntry[]) =>
      views.fold(partition, after, { [Symbol.iterator]: () => inputsOf(entries) }),
    close: () => views.close(),
  };
}
