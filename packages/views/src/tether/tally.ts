/*
 * Counts of the fallen and the pending among an item's supports, kept up as they change. So the fall of one support
 * costs the same however many others there are.
 *
 *   needed: the late supports, and `supports` if there are no alternatives ─────────┐
 *   each set of an item with alternatives ─► how many of the sets are in each state ─┴─► the status of its supports
 */
import { type Standing, type Status, statusOf, statusOfSet } from "@minutebook/core";
import { type Changes, type Table, table, type View } from "../runtime/table.js";
import { standingAt } from "./standing.js";
import { dependants, grounds, isPremise, type Node, restsOn } from "./tables.js";

type Tally = Record<"withdrawn" | "pending", number>;

// The counts are those at the head, and a row of zeros is left out.
const NONE: Tally = { withdrawn: 0, pending: 0 };
const neededTallies = table<[item: number], Tally>(120);
const memberTallies = table<[item: number, set: number], Tally>(121);
const setTallies = table<[item: number], Tally>(122);
/** The sets that hold a support, for an item with alternatives. */
const setsWith = table<[item: number, support: Node], number[]>(123);
const lateEdges = table<[item: Node, support: Node], true>(39);
/** How many refs the graph has been given. */
export const edgeCount = table<[], number>(127);

/** Rests a new item on its sets of supports, each of which is enough by itself. */
export function addSupports(changes: Changes, item: number, sets: Node[][], pending = false): void {
  changes.put(edgeCount, [], (changes.get(edgeCount, []) ?? 0) + sets.flat().length);
  changes.put(grounds, [item], pending ? { sets, pending } : { sets });
  const places = new Map<Node, number[]>();
  for (const [index, set] of sets.entries()) {
    for (const support of new Set(set)) {
      if (!places.get(support)?.push(index)) places.set(support, [index]);
    }
  }
  for (const [support, indexes] of places) {
    dependants.add(changes, [support], item, item);
    if (sets.length > 1) changes.put(setsWith, [item, support], indexes);
    recount(changes, { item, support, isLate: false }, "valid", standingAt(changes, support, item));
  }
}

/** Adds a support that a premise or an earlier item needs from `seq` on. Returns whether it is new. */
export function addLateSupport(changes: Changes, seq: number, item: Node, support: Node): boolean {
  changes.put(edgeCount, [], (changes.get(edgeCount, []) ?? 0) + 1);
  if (changes.get(lateEdges, [item, support])) return false;
  changes.put(lateEdges, [item, support], true);
  restsOn.add(changes, [item], seq, support);
  dependants.add(changes, [support], seq, item);
  if (!isPremise(item)) recount(changes, { item, support, isLate: true }, "valid", standingAt(changes, support, seq));
  return true;
}

/** Notes that one support of an item has changed its standing. */
export function recount(
  changes: Changes,
  { item, support, isLate }: { item: number; support: Node; isLate: boolean },
  before: Standing,
  after: Standing,
): void {
  const change = [statusOf(before), statusOf(after)] as const;
  if (change[0] === change[1]) return;
  const sets = isLate ? undefined : changes.get(setsWith, [item, support]);
  if (!sets) shift(changes, neededTallies, [item], change);
  for (const set of sets ?? []) shift(changes, setTallies, [item], shift(changes, memberTallies, [item, set], change));
}

/** The status of an item's supports at the head: that of its best set, with the late supports joined to it. */
export function statusOfSupports(view: View, item: number): Status {
  const needed = worstOf(view.get(neededTallies, [item]));
  const sets = view.get(setTallies, [item]);
  const count = sets && view.get(grounds, [item])?.sets.length;
  if (!sets || sets.withdrawn + sets.pending !== count) return needed;
  return statusOfSet([needed, sets.pending > 0 ? "pending" : "withdrawn"]);
}

type Change = readonly [before: Status, after: Status];

/** Moves one member from a count to another, and returns what that does to the worst of them. */
function shift<K extends number[]>(changes: Changes, table: Table<K, Tally>, key: K, [before, after]: Change): Change {
  const old = changes.get(table, key) ?? NONE;
  const tally = { ...old };
  if (before !== "valid") tally[before]--;
  if (after !== "valid") tally[after]++;
  if (worstOf(tally) === "valid") changes.remove(table, key);
  else changes.put(table, key, tally);
  return [worstOf(old), worstOf(tally)];
}

function worstOf({ withdrawn, pending }: Tally = NONE): Status {
  if (withdrawn > 0) return "withdrawn";
  return pending > 0 ? "pending" : "valid";
}
