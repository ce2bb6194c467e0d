import { type Entry, type Recheck, statusOf } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { fallenBehind, stepCounter } from "./fallen.js";
import { refOf } from "./standing.js";
import type { Node } from "./tables.js";
import { standingFor } from "./weighing.js";

/** The few things that failed of themselves behind a list of candidates, upstream first. */
export function recheck(lens: Lens, candidates: readonly Entry[]): Recheck[] {
  const withdrawn = candidates.filter(({ seq }) => statusOf(standingFor(lens, seq)) === "withdrawn");
  const ids = new Map(withdrawn.map(({ seq, id }) => [seq, id]));
  const graph = fallenBehind(lens, [...ids.keys()]);
  const roots = [...graph.values()].filter(({ blows }) => blows.length > 0);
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
  return roots.map(({ node, blows }) => ({
    ref: refOf(lens.view, node),
    events: blows.map((seq) => lens.entry(seq).id),
    verdicts: (held.get(node) ?? []).sort((a, b) => a - b).flatMap((each) => ids.get(each) ?? []),
  }));
}
