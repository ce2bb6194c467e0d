import { type Cause, type CheckResult, type Entry, READ_BOUNDS, type Standing, statusOf } from "@minutebook/core";
import { entryAt, headerAt } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";
import { shortestPaths, type Trail } from "./paths.js";
import { chainHeadAt, isWaiting, refOf, type Supports, standingAt, supportsOf } from "./standing.js";
import { strikesOn } from "./strikes.js";
import { isPremise, type Node } from "./tables.js";

export function hasStatus({ type }: Entry): boolean {
  return ["message", "record", "verdict", "alias", "summary", "certificate"].includes(type);
}

/** The status of a message, record, verdict or alias. A lookup when it is valid. `until` plays no part. */
export function check(lens: Lens, entry: Entry): CheckResult {
  return resultOf(lens, entry, trailsOf(lens, entry.seq));
}

/** Causes, in nodes and seqs. */
export interface Trails {
  trails: Trail[];
  /** How many more there are. */
  omitted: number;
}

export function resultOf(lens: Lens, { id, seq }: Entry, { trails, omitted }: Trails): CheckResult {
  const status = statusOf(standingAt(lens.view, seq, lens.position));
  const causes = trails.map((trail) => causeOf(lens, trail));
  return { id, asOf: lens.position, status, causes, ...(omitted > 0 && { omittedCauses: omitted }) };
}

/** The events that bring a fallen node down directly: those that strike it, or else the version that replaced it. */
export function blowsOn(lens: Lens, node: Node, most = Infinity): number[] {
  const { view, position } = lens;
  if (standingAt(view, node, position) === "superseded")
    return [chainHeadAt(view, entryAt(view, node).chain ?? node, position)];
  const strikes = strikesOn(view, node, position, most + 1);
  const erasedAt = strikes.length > 0 && !isPremise(node) ? entryAt(view, node).erasedAt : undefined;
  // What was erased along with its supports fell through them, and its path should lead there.
  const fellThrough = erasedAt !== undefined && fallenSupportsOf(lens, node).sets.length > 0;
  return (fellThrough ? strikes.filter((seq) => seq !== erasedAt) : strikes).slice(0, most);
}

/** The fallen among a node's supports; none at all if some set stands. */
export function fallenSupportsOf({ view, position }: Lens, node: Node): Supports {
  const hasFallen = (member: Node): boolean => statusOf(standingAt(view, member, position)) === "withdrawn";
  const supports = supportsOf(view, node, position);
  const [sets, late] = [supports.sets.map((set) => set.filter(hasFallen)), supports.late.filter(hasFallen)];
  const isBroken = late.length > 0 || sets.every((set) => set.length > 0);
  return isBroken ? { sets, late, all: supports.all.filter(hasFallen) } : { sets: [], late: [], all: [] };
}

/** Every event that strikes the node itself, then one shortest path for each broken set of supports. */
export function trailsOf(lens: Lens, node: Node): Trails {
  const standing = standingAt(lens.view, node, lens.position);
  if (standing === "valid") return { trails: [], omitted: 0 };
  if (standing === "pending") return { trails: pendingTrails(lens, node), omitted: 0 };
  const trails = blowsOn(lens, node).map((event): Trail => ({ event, path: [node] }));
  const { sets, late, all } = fallenSupportsOf(lens, node);
  const paths = shortestPaths(all, sets.length === 1, {
    eventAt: (each) => blowsOn(lens, each, 1)[0],
    next: (each) => fallenSupportsOf(lens, each).all,
  });
  const nearestLate = paths.nearest(late);
  let steps = 0;
  for (const [set, members] of sets.entries()) {
    // Many alternatives may all lead down one long path.
    if (steps > READ_BOUNDS.causeSteps) return { trails, omitted: sets.length - set };
    const trail = paths.from(node, [...members, ...nearestLate]);
    if (trail) trails.push({ ...trail, set });
    steps += trail?.path.length ?? 0;
  }
  return { trails, omitted: 0 };
}

function pendingTrails({ view, position }: Lens, node: Node): Trail[] {
  if (isWaiting(view, node, position)) return [{ event: node, path: [node] }];
  const standing = (each: Node): Standing => statusOf(standingAt(view, each, position));
  const next = (each: Node): Node[] => {
    const { sets, late } = supportsOf(view, each, position);
    const [first = [], ...others] = sets.filter((set) => set.every((member) => standing(member) !== "withdrawn"));
    return [...first, ...late, ...others.flat()].filter((member) => standing(member) === "pending");
  };
  const awaited = next(node);
  const eventAt = (each: Node): number | undefined => (isWaiting(view, each, position) ? each : undefined);
  const trail = shortestPaths(awaited, true, { eventAt, next }).from(node, awaited);
  return trail ? [trail] : [];
}

function causeOf(lens: Lens, { event, path, set }: Trail): Cause {
  const header = headerAt(lens.view, event);
  const waits = path.at(-1) === event;
  const unstated = header.type === "erasure" ? "erased" : waits ? "pending" : "superseded";
  const reason = header.type === "invalidation" ? header.reason : unstated;
  const cause: Cause = { event: header.id, path: path.map((node) => refOf(lens.view, node)), reason };
  const note = lens.eventOf("invalidation", lens.entry(event))?.note;
  if (note !== undefined) cause.note = note;
  if (set !== undefined) cause.set = set;
  return cause;
}
