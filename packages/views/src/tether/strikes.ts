import { inRange, type Premise, present } from "@minutebook/core";
import type { Changes, View } from "../runtime/table.js";
import {
  currentVersions,
  invalidations,
  isPremise,
  liftedAt,
  liveStrikes,
  type Node,
  premiseNodes,
  premises,
  rangeInvalidations,
  ranges,
  versionsOf,
} from "./tables.js";

/** Notes at `seq` that an invalidation or erasure covers a node. */
export function strike(changes: Changes, seq: number, node: Node, invalidation = seq): void {
  invalidations.add(changes, [node], seq, invalidation);
  changes.put(liveStrikes, [node], (changes.get(liveStrikes, [node]) ?? 0) + 1);
}

export function unstrike(changes: Changes, node: Node): void {
  changes.put(liveStrikes, [node], present(changes.get(liveStrikes, [node]), "an invalidation") - 1);
}

/** A range covers versions that are first seen after it. */
export function strikeNewPremise(changes: Changes, seq: number, node: Node, name: string): void {
  for (const { seq: invalidation } of rangeInvalidations.forwards(changes, [name], { through: seq })) {
    if (isLive(changes, invalidation, seq) && covers(changes, invalidation, node))
      strike(changes, seq, node, invalidation);
  }
}

/** The known premises that a range invalidation covers. */
export function coveredBy(view: View, invalidation: number, name: string, position: number): Node[] {
  return knownVersions(view, name, position).filter((node) => covers(view, invalidation, node));
}

export function knownVersions(view: View, name: string, position: number): Node[] {
  return Array.from(versionsOf.forwards(view, [name], { through: position }), ({ value }) => value);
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

function covers(view: View, invalidation: number, node: Node): boolean {
  const { version } = present(view.get(premises, [node]), "a premise");
  return inRange(version, present(view.get(ranges, [invalidation]), "a range"));
}

function isLive(view: View, invalidation: number, position: number): boolean {
  return (view.get(liftedAt, [invalidation]) ?? Infinity) > position;
}
