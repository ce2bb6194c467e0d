import { type Entry, MinutebookError, READ_BOUNDS, type Recheck, statusOf } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { directCausesOf, fallenSupportsOf } from "./causes.js";
import { refOf, type Supports } from "./standing.js";
import type { Node } from "./tables.js";
import { standingFor } from "./weighing.js";

/** A node, with those of its supports that have fallen if they bring it down. */
export interface Fallen extends Supports {
  node: Node;
  /** The events that bring it down directly. */
  causes: number[];
  /** The fallen nodes that it holds down. */
  holds: Node[];
}

/** The part of the graph that holds some withdrawn items down, upstream first. */
export function fallenBehind(lens: Lens, starts: readonly Node[]): Map<Node, Fallen> {
  const seen = new Map<Node, Fallen>();
  const finished = new Map<Node, Fallen>();
  const stack: { fallen: Fallen; ahead: Node[] }[] = [];
  const count = stepCounter();
  const visit = (node: Node): Fallen => {
    let fallen = seen.get(node);
    if (!fallen) {
      fallen = { node, causes: directCausesOf(lens, node), ...fallenSupportsOf(lens, node), holds: [] };
      count(fallen.causes.length);
      seen.set(node, fallen);
      stack.push({ fallen, ahead: fallen.all.toReversed() });
    }
    return fallen;
  };
  for (const start of starts) {
    visit(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.ahead.pop();
      if (next !== undefined) visit(next).holds.push(top.fallen.node);
      else finished.set(top.fallen.node, (stack.pop() as typeof top).fallen);
    }
  }
  return finished;
}

/** The few things that failed of themselves behind a list of candidates, upstream first. */
export function recheck(lens: Lens, candidates: readonly Entry[]): Recheck[] {
  const withdrawn = candidates.filter(({ seq }) => statusOf(standingFor(lens, seq)) === "withdrawn");
  const ids = new Map(withdrawn.map(({ seq, id }) => [seq, id]));
  const graph = fallenBehind(lens, [...ids.keys()]);
  const roots = [...graph.values()].filter(({ causes }) => causes.length > 0);
  const count = stepCounter();
  const reachedFrom = (start: Node, along: "holds" | "all"): Set<Node> => {
    const reached = new Set([start]);
    for (const node of reached) {
      const next = graph.get(node)?.[along] ?? [];
      count(next.length);
      for (const each of next) reached.add(each);
    }
    return reached;
  };

  // Each search may cover the whole graph, so they start from whichever are fewer.
  const held = new Map(roots.map(({ node }): [Node, Node[]] => [node, []]));
  if (roots.length <= ids.size) for (const { node } of roots) held.set(node, [...reachedFrom(node, "holds")]);
  else for (const seq of ids.keys()) for (const node of reachedFrom(seq, "all")) held.get(node)?.push(seq);
  return roots.map(({ node, causes }) => ({
    ref: refOf(lens.view, node),
    events: causes.map((seq) => lens.entry(seq).id),
    verdicts: (held.get(node) ?? []).sort((a, b) => a - b).flatMap((each) => ids.get(each) ?? []),
  }));
}

/** For work that may grow with the number of failures times the number of items. */
function stepCounter(): (steps: number) => void {
  let left: number = READ_BOUNDS.graphSteps;
  return (steps) => {
    left -= steps;
    if (left >= 0) return;
    const fault = `Tracing these failures is over the limit of ${READ_BOUNDS.graphSteps} steps`;
    throw new MinutebookError("too_large", `${fault}. Name fewer verdicts in "ids".`, { field: "ids" });
  };
}
