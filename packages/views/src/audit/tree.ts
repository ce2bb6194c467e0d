import { nodeHash, present, type Subtrees, subtreeHash } from "@minutebook/core";
import { envelopes } from "../ledger/tables.js";
import type { Changes, View } from "../runtime/table.js";
import { treeNodes } from "./tables.js";

/** Smaller subtrees are hashed again from the headers when a proof needs them: one row for 8 events, not 16. */
const STORED_WIDTH = 16;

/** The Merkle tree of a space. Full subtrees never change, so it is the tree of every earlier position too. */
export function subtreesOf(view: View): Subtrees {
  return (start, width) =>
    width >= STORED_WIDTH
      ? present(view.get(treeNodes, [start + width, width]), "a node of the tree")
      : fromHeaders(view, start, width);
}

/** Stores the subtrees that the event at `seq` completes. */
export function growTree(changes: Changes, seq: number): void {
  for (let width = STORED_WIDTH; seq % width === 0; width *= 2) {
    const [start, half, stored] = [seq - width, width / 2, subtreesOf(changes)];
    const hash =
      width === STORED_WIDTH
        ? fromHeaders(changes, start, width)
        : nodeHash(stored(start, half), stored(start + half, half));
    changes.put(treeNodes, [seq, width], hash);
  }
}

function fromHeaders(view: View, start: number, width: number): Buffer {
  const headers: string[] = [];
  for (let seq = start + 1; seq <= start + width; seq++)
    headers.push(present(view.get(envelopes, [seq]), "an event").header);
  return subtreeHash(headers);
}
