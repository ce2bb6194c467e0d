import {
  type Cause,
  type CheckResult,
  type Entry,
  isWithin,
  oneLine,
  promptString,
  READ_BOUNDS,
  type Ref,
  type Status,
  statusOf,
} from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";
import { replaces, type Successor, tellingMessage } from "./links.js";
import { chainHeadAt, isWaiting, refOf, type Supports, scopeAt, standingAt, supportsOf } from "./standing.js";
import { strikesOn } from "./strikes.js";
import { isPremise, type Node } from "./tables.js";
import { newsFor, standingFor, weighingOf } from "./weighing.js";

const QUOTED_CHARS = 200;

export function hasStatus({ type }: Entry): boolean {
  return ["message", "record", "verdict", "alias", "summary", "certificate"].includes(type);
}

/** The status of a message, record, verdict or alias. A lookup when it is valid. `until` plays no part. */
export function check(lens: Lens, { id, seq }: Entry): CheckResult {
  const status = statusOf(standingFor(lens, seq));
  const { trails, omitted = 0 } = status === "withdrawn" ? pathsOf(lens, seq) : { trails: waitsOf(lens, seq, status) };
  const onPaths = new Set(trails.flatMap(({ path }) => path));
  const refs = new Map(Array.from(onPaths, (node) => [node, refOf(lens.view, node)]));
  const causes = trails.map((trail) => causeOf(lens, trail, refs));
  return { id, asOf: lens.position, status, causes, ...(omitted > 0 && { omittedCauses: omitted }) };
}

/**
 * The events that bring a node down directly: those that strike it, or else the version that replaced it. For a
 * statement that stands, they are the later messages for which verdicts on it may have fallen.
 */
export function directCausesOf(lens: Lens, node: Node, most = Infinity): number[] {
  const { view, position } = lens;
  const standing = standingAt(view, node, position);
  if (standing === "superseded") {
    const head = chainHeadAt(view, lens.entry(node).chain ?? node, position);
    return [head === node ? (knownSuccessors(lens, node).find(replaces) as Successor).newer.seq : head];
  }
  if (standing !== "withdrawn") {
    const messages = knownSuccessors(lens, node).map(({ newer }) => tellingMessage(lens, newer).seq);
    return [...new Set(messages)].slice(0, most);
  }
  const strikes = strikesOn(view, node, position, most + 1);
  const erasedAt = strikes.length > 0 && !isPremise(node) ? lens.entry(node).erasedAt : undefined;
  // What was erased along with its supports fell through them, and its path should lead there.
  const fellThrough = erasedAt !== undefined && fallenSupportsOf(lens, node).sets.length > 0;
  return (fellThrough ? strikes.filter((seq) => seq !== erasedAt) : strikes).slice(0, most);
}

function knownSuccessors(lens: Lens, node: Node): Successor[] {
  const successors = weighingOf(lens).successorsOf(node);
  return successors.filter(({ withdraws, scope }) => withdraws && lens.admits(scope));
}

/** The fallen among a node's supports; none at all if some set stands. */
export function fallenSupportsOf(lens: Lens, node: Node): Supports {
  const { view, position } = lens;
  const isVerdict = !isPremise(node) && lens.entry(node).type === "verdict";
  const hasFallen = (member: Node): boolean =>
    (isVerdict ? weighingOf(lens).worth(node, member) : statusOf(standingAt(view, member, position))) === "withdrawn";
  const supports = supportsOf(view, node, position);
  const [sets, late] = [supports.sets.map((set) => set.filter(hasFallen)), supports.late.filter(hasFallen)];
  const isBroken = late.length > 0 || sets.every((set) => set.length > 0);
  return isBroken ? { sets, late, all: supports.all.filter(hasFallen) } : { sets: [], late: [], all: [] };
}

/** Every event that strikes the node itself, then one shortest path for each broken set of supports. */
function pathsOf(lens: Lens, node: Node): { trails: CausePath[]; omitted?: number } {
  const trails = directCausesOf(lens, node).map((event): CausePath => ({ event, path: [node] }));
  const { sets, late, all } = fallenSupportsOf(lens, node);
  const paths = shortestPaths(all, sets.length === 1, {
    eventAt: (each) => directCausesOf(lens, each, 1)[0],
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
  return { trails };
}

/** The path to the nearest verdict that waits for its first support. */
function waitsOf({ view, position }: Lens, node: Node, status: Status): CausePath[] {
  if (status !== "pending") return [];
  if (isWaiting(view, node, position)) return [{ event: node, path: [node] }];
  const standing = (each: Node): Status => statusOf(standingAt(view, each, position));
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

function causeOf(lens: Lens, { event, path, set }: CausePath, refs: ReadonlyMap<Node, Ref>): Cause {
  const header = headerAt(lens.view, event);
  const waits = path.at(-1) === event;
  const unstated = header.type === "erasure" ? "erased" : waits ? "pending" : "superseded";
  const reason = header.type === "invalidation" ? header.reason : unstated;
  const cause: Cause = { event: header.id, path: path.map((node) => refs.get(node) as Ref), reason };
  const note = lens.eventOf("invalidation", lens.entry(event))?.note;
  if (note !== undefined) cause.note = note;
  if (set !== undefined) cause.set = set;
  const successor = reason === "superseded" && header.type !== "invalidation" && successorAtEnd(lens, path);
  return successor ? { ...cause, ...overtaking(lens, path, successor) } : cause;
}

/** The later statement that a path ends in, if any. One that the first item's audience may know of comes first. */
function successorAtEnd(lens: Lens, path: readonly Node[]): Successor | undefined {
  const [first, verdict, last] = [path[0] as Node, path.at(-2), path.at(-1) as Node];
  if (isPremise(last)) return undefined;
  const { type } = lens.entry(last);
  if (type === "message" && standingAt(lens.view, last, lens.position) !== "valid") return undefined;
  const successors =
    verdict === undefined ? knownSuccessors(lens, last).filter(replaces) : newsFor(lens, verdict, [last]);
  return successors.find((each) => mayBeTold(lens, first, each)) ?? successors[0];
}

function mayBeTold(lens: Lens, item: Node, { scope }: Successor): boolean {
  return isWithin(scope, scopeAt(lens.view, lens.entry(item), lens.position));
}

/** Whoever gets a cause may repeat it to the item's audience, so private news is never named in one. */
function overtaking(lens: Lens, path: readonly Node[], successor: Successor): Omit<Cause, "path"> {
  const { older, newer, isSure } = successor;
  if (!mayBeTold(lens, path[0] as Node, successor)) {
    const note = "A later private message overtakes it";
    return { event: lens.entry(path[0] as Node).id, reason: "private", note };
  }
  const message = tellingMessage(lens, newer);
  const { speaker = "", speakerName = speaker, text = "" } = lens.eventOf("message", message) ?? {};
  const isReplaced = standingAt(lens.view, path.at(-1) as Node, lens.position) === "superseded";
  // The record has the part of a long message that matters, and none of its secrets.
  const recorded = lens.eventOf("record", newer)?.text;
  const said = recorded?.includes(text)
    ? `said: ${promptString(text, QUOTED_CHARS)}`
    : `said otherwise: ${promptString(recorded ?? "", QUOTED_CHARS)}`;
  return {
    event: isReplaced ? newer.id : message.id,
    reason: isSure ? "superseded" : "doubted",
    ...(recorded !== undefined && { note: `${oneLine(speakerName)} later ${said}` }),
    by: { message: message.id, speaker, link: [older.id, newer.id] },
  };
}

/** A path through the support graph, and the event that struck its last node. */
interface CausePath {
  event: number;
  path: Node[];
  set?: number;
}

interface Paths {
  /** The first of these from which an event is nearest; none if no event is reached. */
  nearest(nodes: readonly Node[]): Node[];
  /** The shortest path from `start` by way of one of `members`. */
  from(start: Node, members: readonly Node[]): CausePath | undefined;
}

/** One search for the paths from all of `starts` to nodes that have an event. With `onlyNearest` it stops at the first. */
function shortestPaths(
  starts: readonly Node[],
  onlyNearest: boolean,
  graph: { eventAt(node: Node): number | undefined; next(node: Node): readonly Node[] },
): Paths {
  // A Map is visited in the order of insertion, also while it grows: it is the queue of each breadth-first search.
  const cameFrom = new Map<Node, Node[]>(starts.map((node) => [node, []]));
  const ahead = new Map<Node, readonly Node[]>();
  const events = new Map<Node, number>();
  for (const node of cameFrom.keys()) {
    const event = graph.eventAt(node);
    if (event !== undefined) {
      events.set(node, event);
      if (onlyNearest) break;
      continue;
    }
    const next = graph.next(node);
    ahead.set(node, next);
    for (const further of next) if (!cameFrom.get(further)?.push(node)) cameFrom.set(further, [node]);
  }

  const distances = new Map(Array.from(events.keys(), (node) => [node, 0]));
  for (const [node, distance] of distances) {
    for (const earlier of cameFrom.get(node) ?? []) if (!distances.has(earlier)) distances.set(earlier, distance + 1);
  }

  const nearest = (nodes: readonly Node[]): Node[] => {
    const least = nodes.reduce((best, node) => Math.min(best, distances.get(node) ?? Infinity), Infinity);
    return nodes.filter((node) => distances.get(node) === least).slice(0, 1);
  };
  const steps = new Map(Array.from(ahead, ([node, next]) => [node, nearest(next)[0]]));
  return {
    nearest,
    from(start, members) {
      const path = [start];
      for (let [node] = nearest(members); node !== undefined; node = steps.get(node)) path.push(node);
      const event = events.get(path.at(-1) as Node);
      return event === undefined ? undefined : { event, path };
    },
  };
}
