import { type Entry, type Explanation, READ_BOUNDS, statusOf } from "@minutebook/core";
import { seqOf } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";
import { check } from "./causes.js";
import { refOf, supportsOf } from "./standing.js";
import { isPremise, type Node, premiseNodes } from "./tables.js";
import { standingFor } from "./weighing.js";

const EXCERPT_CHARS = 200;
/** Below the direct supports, a graph is followed no further than this. */
const MOST_NODES = 1000;

/** `check`, with the nodes around the item. They come as a flat list, since a path may be too deep to nest. */
export function explain(lens: Lens, entry: Entry, depth = 1): Explanation {
  const { view, position } = lens;
  const result = check(lens, entry);
  const onPaths = Array.from(new Set(result.causes.flatMap(({ path }) => path)), (ref) =>
    "id" in ref ? seqOf(view, ref.id) : (view.get(premiseNodes, [ref.name, ref.version]) as Node),
  );
  const shown = new Set([entry.seq, ...onPaths, ...supportsWithin(lens, entry.seq, depth, MOST_NODES)]);
  const indexes = new Map([...shown].map((node, index) => [node, index]));
  let room: number = READ_BOUNDS.causeSteps;
  const setsOf = (node: Node): number[][] => {
    const { sets, late } = supportsOf(view, node, position);
    // Late supports belong to every set. Where that would take too much room, the first alone shows them.
    room -= (sets.length - 1) * late.length;
    return sets.map((set, at) =>
      [...new Set(at === 0 || room >= 0 ? [...set, ...late] : set)].flatMap((member) => indexes.get(member) ?? []),
    );
  };
  const nodes = [...shown].map((node) => ({
    ref: refOf(view, node),
    ...describe(lens, node),
    status: statusOf(standingFor(lens, node)),
    sets: setsOf(node).filter((set) => set.length > 0 || node === entry.seq),
  }));
  return { ...result, nodes };
}

/** A node and what it rests on, nearest first. Below the direct supports it stops at `most` nodes. */
export function supportsWithin(
  { view, position }: Lens,
  root: Node,
  depth = Infinity,
  most = Infinity,
): Iterable<Node> {
  const levels = new Map([[root, 0]]);
  for (const [node, level] of levels) {
    if (level === depth) break;
    for (const support of supportsOf(view, node, position).all) {
      if (level > 0 && levels.size >= most) return levels.keys();
      if (!levels.has(support)) levels.set(support, level + 1);
    }
  }
  return levels.keys();
}

function describe(lens: Lens, node: Node): { type: string; text?: string } {
  if (isPremise(node)) return { type: "premise" };
  const entry = lens.entry(node);
  const event = lens.event(entry);
  const text = event && ("claim" in event ? event.claim : "text" in event ? event.text : undefined);
  if (text === undefined) return { type: entry.type };
  return { type: entry.type, text: text.length > EXCERPT_CHARS ? `${text.slice(0, EXCERPT_CHARS)}…` : text };
}
