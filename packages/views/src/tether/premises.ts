import type { View } from "../runtime/table.js";
import { standingAt } from "./standing.js";
import * as strikes from "./strikes.js";
import { dependants, isPremise, type Node, restsOn } from "./tables.js";

/**
 * Which premises have failed, among those that the event at `seq` may have changed.
 *
 * Premises form cycles, in which members would hold each other down for ever if each only looked at its neighbours.
 * So this is delete and re-derive: presume recovered all that a lifted failure may have caused, then spread failure
 * again from what is still struck.
 */
export function reviewPremises(view: View, seq: number, touched: readonly Node[]): Map<Node, boolean> {
  const reviewed = new Map<Node, boolean>();
  const hasFailed = (node: Node): boolean => reviewed.get(node) ?? standingAt(view, node, seq) === "withdrawn";
  const isStruck = (node: Node): boolean => strikes.isStruck(view, node, seq);
  const restsOnFailed = (node: Node, after: number): boolean => {
    for (const { value } of restsOn.forwards(view, [node], { after, through: seq })) if (hasFailed(value)) return true;
    return false;
  };
  const spread = (from: Node[], failed: boolean, stopsAt: (node: Node) => boolean): Node[] => {
    for (const node of from) reviewed.set(node, failed);
    for (const node of from) {
      for (const { value } of dependants.forwards(view, [node], { through: seq })) {
        if (!isPremise(value) || hasFailed(value) === failed || stopsAt(value)) continue;
        reviewed.set(value, failed);
        from.push(value);
      }
    }
    return from;
  };

  // A new edge never lifts a failure, so a failed premise that gains one needs no review.
  const gainedEdge = (node: Node): boolean => restsOn.last(view, [node], seq)?.seq === seq;
  const lifted = touched.filter((node) => hasFailed(node) && !gainedEdge(node) && !isStruck(node));
  const presumed = spread(lifted, false, isStruck);
  const failing = [
    ...presumed.filter((node) => restsOnFailed(node, 0)),
    ...touched.filter((node) => !hasFailed(node) && (isStruck(node) || restsOnFailed(node, seq - 1))),
  ];
  spread(failing, true, () => false);
  return reviewed;
}
