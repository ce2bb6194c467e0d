import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { type Commit, commitOfText, GAP, textOfCommit } from "@minutebook/core";
import type { FoldInput } from "@minutebook/views/folding";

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

export function toSend({ position: { offset }, commit, built }: FoldInput): SentEntry {
  if (built) return [offset, textOfCommit(commit), built.bytes, built.plannedAt, built.isValidated];
  return [offset, commit === GAP ? undefined : commit];
}

/**
 * Each commit is parsed as its turn comes, so that its objects die young. One on `offers` that follows the last joins
 * `entries`. Any other offer is dropped, since the next batch has it.
 */
export function* received(partition: number, entries: SentEntry[], offers: MessagePort): Generator<FoldInput> {
  for (const entry of entries) {
    yield inputOf(partition, entry);
    while (entry === entries.at(-1)) {
      const offer: SentEntry | undefined = receiveMessageOnPort(offers)?.message;
      if (!offer) return;
      if (offer[0] === entry[0] + 1) entries.push(offer);
    }
  }
}

function inputOf(
  partition: number,
  [offset, sent = GAP, bytes = 0, plannedAt = -1, isValidated = false]: SentEntry,
): FoldInput {
  const position = { partition, offset };
  if (typeof sent !== "string") return { position, commit: sent };
  const commit = commitOfText(sent);
  return { position, commit, built: { head: JSON.parse(commit.head), bytes, plannedAt, isValidated } };
}
