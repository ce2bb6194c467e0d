import type { Node } from "./tables.js";

/** A path through the support graph, and the event that struck its last node. */
export interface CausePath {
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
export function shortestPaths(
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
