import { MinutebookError, READ_BOUNDS } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { blowsOn, fallenSupportsOf } from "./causes.js";
import type { Supports } from "./standing.js";
import type { Node } from "./tables.js";

/** A node, with those of its supports that have fallen if they bring it down. */
export interface Fallen extends Supports {
  node: Node;
  /** The events that bring it down directly. */
  blows: number[];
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
      fallen = { node, blows: blowsOn(lens, node), ...fallenSupportsOf(lens, node), holds: [] };
      count(fallen.blows.length);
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

/** For work that may grow with the number of failures times the number of items. */
export function stepCounter(): (steps: number) => void {
  let left: number = READ_BOUNDS.graphSteps;
  return (steps) => {
    left -= steps;
    if (left >= 0) return;
    const fault = `Tracing these failures is over the limit of ${READ_BOUNDS.graphSteps} steps`;
    throw new MinutebookError("too_large", `${fault}. Name fewer verdicts in "ids".`, { field: "ids" });
  };
}
