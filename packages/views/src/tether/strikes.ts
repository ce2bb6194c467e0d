import { type Premise, present } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import { type Changes, table, type View } from "../runtime/table.js";
import { currentVersions, isPremise, liftedAt, type Node, premiseNodes, premises } from "./tables.js";

/** The invalidations that cover a node, live or not. A range that is older than the node is listed at its first mention. */
const invalidations = new Series<[node: Node]>(40);
/** How many of those are live at the head. */
const liveStrikes = table<[node: Node], number>(124);

/** Notes at `seq` that an invalidation or erasure covers a node. Returns whether it is the only live one. */
export function strike(changes: Changes, seq: number, node: Node, invalidation = seq): boolean {
  const others = changes.get(liveStrikes, [node]) ?? 0;
  invalidations.add(changes, [node], seq, invalidation);
  changes.put(liveStrikes, [node], others + 1);
  return others === 0;
}

export function unstrike(changes: Changes, node: Node): void {
  changes.put(liveStrikes, [node], present(changes.get(liveStrikes, [node]), "an invalidation") - 1);
}

/** Whether `strikesOn` would list anything. For the fold alone, since the count that it reads has no history. */
export function isStruck(view: View, node: Node, head: number): boolean {
  return (view.get(liveStrikes, [node]) ?? 0) > 0 || replacementOf(view, node, head) !== undefined;
}

/** The live invalidations that name a node or its range, oldest first and no more than `most`. */
export function invalidationsOn(view: View, node: Node, position: number, most = Infinity): number[] {
  const live: number[] = [];
  for (const { value } of invalidations.forwards(view, [node], { through: position })) {
    if (isLive(view, value, position) && live.push(value) === most) break;
  }
  return live;
}

/** The events that fail a node directly: live invalidations, and a `version` that replaced it. */
export function strikesOn(view: View, node: Node, position: number, most = Infinity): number[] {
  const strikes = invalidationsOn(view, node, position, most);
  const replacement = replacementOf(view, node, position);
  return replacement === undefined ? strikes : [...strikes, replacement].sort((a, b) => a - b).slice(0, most);
}

/** The `version` event that has replaced a premise, and that making the premise current again would undo. */
export function noticeLiftedBy(view: View, { name, version }: Premise, position: number): number | undefined {
  const node = view.get(premiseNodes, [name, version]);
  return node === undefined ? undefined : replacementOf(view, node, position);
}

function replacementOf(view: View, node: Node, position: number): number | undefined {
  if (!isPremise(node)) return undefined;
  const current = currentVersions.last(view, [present(view.get(premises, [node]), "a premise").name], position);
  return current && current.value !== node ? current.seq : undefined;
}

export function isLive(view: View, invalidation: number, position: number): boolean {
  return (view.get(liftedAt, [invalidation]) ?? Infinity) > position;
}
