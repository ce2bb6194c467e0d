// Where the indexer's thread begins. Appends wait while it loads, so it is bundled apart, as one file.
import { type Commit, commitOfText, GAP } from "@minutebook/core";
import { type FoldInput, Views } from "@minutebook/views/folding";
import { serve } from "./serve.js";

/**
 * A commit that this process has built goes as one text, which crosses to a thread much faster than objects. `GAP` is
 * known by its identity, which a message does not keep, so it goes as nothing.
 */
export type SentEntry = [
  offset: number,
  commit?: Commit | string,
  bytes?: number,
  plannedAt?: number,
  isValidated?: boolean,
];

function inputOf(
  partition: number,
  [offset, sent = GAP, bytes = 0, plannedAt = -1, isValidated = false]: SentEntry,
): FoldInput {
  const position = { partition, offset };
  if (typeof sent !== "string") return { position, commit: sent };
  const commit = commitOfText(sent);
  return { position, commit, built: { head: JSON.parse(commit.head), bytes, plannedAt, isValidated } };
}

/** Each commit is parsed as its turn comes, so that its objects die young. */
function* inputsOf(partition: number, entries: readonly SentEntry[]): Generator<FoldInput> {
  for (const entry of entries) yield inputOf(partition, entry);
}

await serve(({ folder, log }: { folder: string; log: string }) => {
  const views = new Views(folder, log);
  return {
    fold: (partition: number, after: number, entries: SentEntry[]) =>
      views.fold(partition, after, { [Symbol.iterator]: () => inputsOf(partition, entries) }),
    close: () => views.close(),
  };
});
