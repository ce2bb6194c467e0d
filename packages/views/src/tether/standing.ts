import { type Entry, present, type Ref, type Scope, type Standing } from "@minutebook/core";
import { entryAt } from "../ledger/read.js";
import type { View } from "../runtime/table.js";
import * as tables from "./tables.js";
import { isPremise, type Node } from "./tables.js";

export function standingAt(view: View, node: Node, position: number): Standing {
  return tables.STANDINGS[tables.standings.last(view, [node], position)?.value ?? 0] as Standing;
}

/** The events whose standing, scope or row changed in a stretch of the log, in log order. */
export function changedIn(view: View, after: number, through: number): number[] {
  const changes = tables.transitions.forwards(view, [], { after, through });
  return [...new Set(Array.from(changes, ({ value }) => value))].sort((a, b) => a - b);
}

export function scopeAt(view: View, { seq, type, scope }: Entry, position: number): Scope {
  const change = type === "verdict" ? tables.scopeChanges.last(view, [seq], position) : undefined;
  return change ? present(view.get(tables.narrowedScopes, [seq, change.seq]), "a scope") : scope;
}

export function refOf(view: View, node: Node): Ref {
  return isPremise(node) ? present(view.get(tables.premises, [node]), "a premise") : { id: entryAt(view, node).id };
}

export interface Supports {
  /** Each set is enough, together with the late supports. None for a message, and one empty one for a premise. */
  sets: Node[][];
  late: Node[];
  all: Node[];
}

export function supportsOf(view: View, node: Node, position: number): Supports {
  const late = tables.restsOn.values(view, [node], position);
  const sets = isPremise(node) ? [[]] : (view.get(tables.grounds, [node])?.sets ?? []);
  return { sets, late, all: [...new Set([...(sets[0] ?? []), ...late, ...sets.slice(1).flat()])] };
}

/** Whether it is a pending verdict whose first dependency has not arrived. */
export function isWaiting(view: View, node: Node, position: number): boolean {
  return view.get(tables.grounds, [node])?.pending === true && tables.restsOn.count(view, [node], position) === 0;
}

/** An entry, in the chain that it belongs to at a position. */
export function versionAt(view: View, seq: number, position: number): Entry {
  const entry = entryAt(view, seq);
  const moved = entry.type === "record" && entry.chain !== undefined && tables.chainMoves.last(view, [seq], position);
  return moved ? { ...entry, chain: moved.value === seq ? undefined : moved.value } : entry;
}

export function familyOf(view: View, seq: number): number {
  return entryAt(view, seq).chain ?? seq;
}

/** Every version of a chain, in log order. */
export function chainOf(view: View, first: number, position: number): number[] {
  const family = familyOf(view, first);
  const all = [
    family,
    ...Array.from(tables.chainMembers.forwards(view, [family], { through: position }), ({ seq }) => seq),
  ];
  if (all.length === 1 || tables.familyCuts.count(view, [family], position) === 0) return all;
  return all.filter((seq) => (versionAt(view, seq, position).chain ?? seq) === first);
}

/** The version in force in a chain. If none is intact, the last that was. */
export function chainHeadAt(view: View, first: number, position: number): number {
  return tables.chainHeads.last(view, [first], position)?.value ?? first;
}
