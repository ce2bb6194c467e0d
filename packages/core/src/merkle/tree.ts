// The Merkle tree of RFC 9162, section 2.1. Sizes may pass 2^31, so there are no bitwise operators here.
import crypto, { createHash } from "node:crypto";

const [LEAF, NODE] = [Buffer.of(0), Buffer.of(1)];
const PAIR = Buffer.concat([NODE, Buffer.alloc(64)]);

/** The hash of the full subtree over the `width` leaves from `start`. `width` is a power of two that divides `start`. */
export type Subtrees = (start: number, width: number) => Buffer;

export function leafHash(bytes: string | Buffer): Buffer {
  return sha256(typeof bytes === "string" ? `\0${bytes}` : Buffer.concat([LEAF, bytes]));
}

export function nodeHash(left: Buffer, right: Buffer): Buffer {
  return sha256(Buffer.concat([NODE, left, right]));
}

/** The hash of a full subtree, from its leaves. The hashes on the way stay in one buffer, which halves the cost. */
export function subtreeHash(leaves: readonly string[]): Buffer {
  let level = leaves.map((leaf) => sha256Text(`\0${leaf}`));
  while (level.length > 1) {
    const below = level;
    level = [];
    for (let at = 0; at < below.length; at += 2) {
      PAIR.write(`${below[at]}${below[at + 1]}`, NODE.length, "binary");
      level.push(sha256Text(PAIR));
    }
  }
  return Buffer.from(level[0] as string, "binary");
}

function sha256(bytes: string | Buffer): Buffer {
  return Buffer.from(sha256Text(bytes), "binary");
}

/** As a string, since a hash object and a buffer of its own for each event cost more than the hashing. */
function sha256Text(bytes: string | Buffer): string {
  return crypto.hash?.("sha256", bytes, "binary") ?? createHash("sha256").update(bytes).digest("binary");
}

/** The hash of the leaves in [`start`, `end`), which must be a node of some tree. */
export function rangeHash(subtrees: Subtrees, start: number, end: number): Buffer {
  if (end === start) return createHash("sha256").digest();
  const left = leftWidth(end - start);
  if (end - start === 1 || left * 2 === end - start) return subtrees(start, end - start);
  return nodeHash(subtrees(start, left), rangeHash(subtrees, start + left, end));
}

/** The siblings on the way from a leaf, counted from 0, to the root. */
export function inclusionPath(subtrees: Subtrees, index: number, size: number): Buffer[] {
  return descend(subtrees, size, index, (start, end) => end - start === 1).siblings;
}

/** What shows that the tree of `size` leaves begins with the tree of `from` leaves. */
export function consistencyPath(subtrees: Subtrees, from: number, size: number): Buffer[] {
  if (from === 0) return [];
  const { start, siblings } = descend(subtrees, size, from - 1, (_, end) => end === from);
  return start === 0 ? siblings : [rangeHash(subtrees, start, from), ...siblings];
}

/** The root that an inclusion path leads to. Undefined if it has the wrong length. */
export function rootFromInclusion(leaf: Buffer, index: number, size: number, path: Buffer[]): Buffer | undefined {
  if (index < 0 || index >= size) return undefined;
  const { turns } = route(size, index, (start, end) => end - start === 1);
  if (turns.length !== path.length) return undefined;
  return path.reduce(
    (hash, sibling, at) => (turns[at]?.isLeft ? nodeHash(sibling, hash) : nodeHash(hash, sibling)),
    leaf,
  );
}

export function isConsistent(from: number, fromRoot: Buffer, size: number, root: Buffer, path: Buffer[]): boolean {
  if (from > size) return false;
  if (from === 0) {
    const empty = createHash("sha256").digest();
    return path.length === 0 && fromRoot.equals(empty) && (size > 0 || root.equals(empty));
  }
  const { start, turns } = route(size, from - 1, (_, end) => end === from);
  const [first, ...siblings] = start === 0 ? [fromRoot, ...path] : path;
  if (!first || siblings.length !== turns.length) return false;
  let [older, newer] = [first, first];
  for (const [at, sibling] of siblings.entries()) {
    if (turns[at]?.isLeft) [older, newer] = [nodeHash(sibling, older), nodeHash(sibling, newer)];
    else newer = nodeHash(newer, sibling);
  }
  return older.equals(fromRoot) && newer.equals(root);
}

type Arrived = (start: number, end: number) => boolean;

/** A sibling that is passed on the way down. */
interface Turn {
  start: number;
  end: number;
  isLeft: boolean;
}

/** The way from the root towards a leaf, until `arrived`: where it ends, and the siblings from the bottom up. */
function route(size: number, index: number, arrived: Arrived): { start: number; turns: Turn[] } {
  const turns: Turn[] = [];
  let [start, end] = [0, size];
  while (!arrived(start, end)) {
    const split = start + leftWidth(end - start);
    turns.unshift(index < split ? { start: split, end, isLeft: false } : { start, end: split, isLeft: true });
    [start, end] = index < split ? [start, split] : [split, end];
  }
  return { start, turns };
}

function descend(
  subtrees: Subtrees,
  size: number,
  index: number,
  arrived: Arrived,
): { start: number; siblings: Buffer[] } {
  const { start, turns } = route(size, index, arrived);
  return { start, siblings: turns.map((turn) => rangeHash(subtrees, turn.start, turn.end)) };
}

/** The largest power of two that is less than `leaves`. */
function leftWidth(leaves: number): number {
  let width = 1;
  while (width * 2 < leaves) width *= 2;
  return width;
}
