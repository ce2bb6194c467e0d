/* What notices do to the graph: versions, invalidations and reinstatements. Each returns the nodes to settle. */
import { type HeaderOf, inRange, type Premise, present, type Ref, type Target } from "@minutebook/core";
import { headerAt, seqOf } from "../ledger/read.js";
import { Series } from "../runtime/series.js";
import { type Changes, table, type View } from "../runtime/table.js";
import { standingAt } from "./standing.js";
import * as strikes from "./strikes.js";
import * as tables from "./tables.js";
import { dependants, isPremise, type Node, restsOn } from "./tables.js";

const premiseCount = table<[], number>(48);
const knownVersions = new Series<[name: string]>(49);
const rangeInvalidations = new Series<[name: string]>(42);

/** Premises need no declaration: the first mention makes the node, failed already if a live notice covers it. */
export function nodeOf(changes: Changes, seq: number, ref: Ref): Node {
  if ("id" in ref) return seqOf(changes, ref.id);
  const { name, version } = ref;
  const known = changes.get(tables.premiseNodes, [name, version]);
  if (known !== undefined) return known;
  const count = changes.get(premiseCount, []) ?? 0;
  const node = tables.FIRST_PREMISE + count;
  changes.put(premiseCount, [], count + 1);
  changes.put(tables.premises, [node], { name, version });
  changes.put(tables.premiseNodes, [name, version], node);
  knownVersions.add(changes, [name], seq, node);
  for (const { seq: range } of rangeInvalidations.forwards(changes, [name], { through: seq }))
    if (strikes.isLive(changes, range, seq) && covers(changes, range, node)) strikes.strike(changes, seq, node, range);
  if (strikes.isStruck(changes, node, seq))
    tables.standings.add(changes, [node], seq, tables.STANDINGS.indexOf("withdrawn"));
  return node;
}

export function makeCurrent(changes: Changes, seq: number, { name, version }: Premise): Node[] {
  const node = nodeOf(changes, seq, { name, version });
  const before = tables.currentVersions.last(changes, [name], seq);
  tables.currentVersions.add(changes, [name], seq, node);
  if (before && before.value !== node) tables.replacements.add(changes, [before.value], seq);
  // Once a name has a current version, all its others have failed already.
  return before ? [before.value, node] : knownVersions.values(changes, [name], seq);
}

export function addInvalidation(changes: Changes, seq: number, target: Target): Node[] {
  if ("range" in target) {
    rangeInvalidations.add(changes, [target.name], seq);
    changes.put(tables.ranges, [seq], target.range);
  }
  // A range may cover thousands of versions that have failed already.
  return targetsOf(changes, seq, seq, target).filter((node) => strikes.strike(changes, seq, node) || !isPremise(node));
}

export function addReinstatement(changes: Changes, seq: number, invalidation: number): Node[] {
  if (!strikes.isLive(changes, invalidation, seq)) return [];
  changes.put(tables.liftedAt, [invalidation], seq);
  const { target } = headerAt(changes, invalidation) as HeaderOf<"invalidation">;
  const lifted = targetsOf(changes, seq, invalidation, target);
  for (const node of lifted) strikes.unstrike(changes, node);
  return lifted;
}

function targetsOf(changes: Changes, seq: number, invalidation: number, target: Target): Node[] {
  if (!("range" in target)) return [nodeOf(changes, seq, target)];
  return knownVersions.values(changes, [target.name], seq).filter((node) => covers(changes, invalidation, node));
}

function covers(view: View, invalidation: number, node: Node): boolean {
  const { version } = present(view.get(tables.premises, [node]), "a premise");
  return inRange(version, present(view.get(tables.ranges, [invalidation]), "a range"));
}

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
      for (const next of dependants.values(view, [node], seq)) {
        if (!isPremise(next) || hasFailed(next) === failed || stopsAt(next)) continue;
        reviewed.set(next, failed);
        from.push(next);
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
