import type { Entry, Header, HeaderOf, Premise, Ref, Target } from "@minutebook/core";
import { entryAt, headerAt, seqOf } from "../ledger/read.js";
import type { LedgerPart } from "../runtime/projection.js";
import type { Changes } from "../runtime/table.js";
import { hasStatus } from "./causes.js";
import { addConfirmation, addLink, addRecord, addRepeat, followSupports } from "./linking.js";
import { settle } from "./settle.js";
import { lateSupportsOf, supportsOf } from "./standing.js";
import { coveredBy, isStruck, knownVersions, strike, strikeNewPremise, unstrike } from "./strikes.js";
import {
  chainMembers,
  currentVersions,
  edgeCount,
  FIRST_PREMISE,
  isPremise,
  liftedAt,
  liveStrikes,
  type Node,
  premiseCount,
  premiseNodes,
  premises,
  rangeInvalidations,
  ranges,
  replacements,
  STANDINGS,
  standings,
  versionsOf,
} from "./tables.js";
import { addLateSupport, addSupports } from "./tally.js";

/** Adds an event to the support graph, then settles the nodes that it touched. It reads headers alone. */
export const tetherProjection: LedgerPart = {
  name: "tether",
  version: 4,
  fold({ entry, header }, changes) {
    const touched = link(entry, header, changes);
    if (touched.length > 0) settle(changes, entry.seq, touched);
  },
};

function link(entry: Entry, header: Header, changes: Changes): Node[] {
  const { seq, chain } = entry;
  if (chain !== undefined) chainMembers.add(changes, [chain], seq);
  switch (header.type) {
    case "message":
      return chain === undefined ? [] : [seq];
    case "record":
      linkSupports(changes, seq, [header.supports], false);
      return addRecord(changes, entry, header);
    case "link":
      return addLink(changes, seq, header);
    case "repeat":
      return addRepeat(changes, seq, header);
    case "verdict":
      linkSupports(changes, seq, [header.supports, ...(header.alternatives ?? [])], header.pending ?? false);
      followSupports(changes, seq, seq, supportsOf(changes, seq, seq).all);
      return [seq];
    case "confirmation":
      return addConfirmation(changes, seq, header);
    case "certificate":
      return linkSupports(changes, seq, [header.supports], false);
    case "summary":
      return linkSupports(changes, seq, [[...header.supports, { id: header.certificate }]], false);
    case "dependency":
      return linkDependency(changes, seq, header);
    case "version":
      return linkVersion(changes, seq, header);
    case "invalidation":
      return linkInvalidation(changes, seq, header.target);
    case "reinstatement":
      return linkReinstatement(changes, seq, seqOf(changes, header.invalidation));
    case "erasure":
      return linkErasure(changes, seq, header.ids);
    default:
      return [];
  }
}

function linkSupports(changes: Changes, seq: number, refs: readonly (readonly Ref[])[], pending: boolean): Node[] {
  const sets = refs.map((set) => set.map((ref) => nodeOf(changes, seq, ref)));
  addSupports(changes, seq, sets, pending);
  countEdges(changes, sets.flat().length);
  return [seq];
}

function linkDependency(changes: Changes, seq: number, header: HeaderOf<"dependency">): Node[] {
  const from = nodeOf(changes, seq, header.from);
  for (const ref of header.on) addLateSupport(changes, seq, from, nodeOf(changes, seq, ref));
  if (!isPremise(from)) followSupports(changes, seq, from, lateSupportsOf(changes, from, seq, seq - 1));
  countEdges(changes, header.on.length);
  return [from];
}

function countEdges(changes: Changes, added: number): void {
  changes.put(edgeCount, [], (changes.get(edgeCount, []) ?? 0) + added);
}

function linkVersion(changes: Changes, seq: number, { name, version }: Premise): Node[] {
  const node = nodeOf(changes, seq, { name, version });
  const before = currentVersions.last(changes, [name], seq);
  currentVersions.add(changes, [name], seq, node);
  if (before && before.value !== node) replacements.add(changes, [before.value], seq);
  // Once a name has a current version, all its others have failed already.
  return before ? [before.value, node] : knownVersions(changes, name, seq);
}

function linkInvalidation(changes: Changes, seq: number, target: Target): Node[] {
  if ("range" in target) {
    rangeInvalidations.add(changes, [target.name], seq);
    changes.put(ranges, [seq], target.range);
  }
  const struck = targetsOf(changes, seq, seq, target);
  for (const node of struck) strike(changes, seq, node);
  // A range may cover thousands of versions that have failed already.
  return struck.filter((node) => !isPremise(node) || changes.get(liveStrikes, [node]) === 1);
}

function linkReinstatement(changes: Changes, seq: number, invalidation: number): Node[] {
  if (changes.get(liftedAt, [invalidation]) !== undefined) return [];
  changes.put(liftedAt, [invalidation], seq);
  const { target } = headerAt(changes, invalidation) as HeaderOf<"invalidation">;
  const lifted = targetsOf(changes, seq, invalidation, target);
  for (const node of lifted) unstrike(changes, node);
  return lifted;
}

/** A strike that nothing lifts, at the erasure's own seq: so `requires` is judged the same on every replay. */
function linkErasure(changes: Changes, seq: number, ids: readonly string[]): Node[] {
  const struck = ids.map((id) => seqOf(changes, id)).filter((node) => hasStatus(entryAt(changes, node)));
  for (const node of struck) strike(changes, seq, node);
  return struck;
}

function targetsOf(changes: Changes, seq: number, invalidation: number, target: Target): Node[] {
  return "range" in target ? coveredBy(changes, invalidation, target.name, seq) : [nodeOf(changes, seq, target)];
}

/** Premises need no declaration: the first mention makes the node, failed already if a live notice covers it. */
function nodeOf(changes: Changes, seq: number, ref: Ref): Node {
  if ("id" in ref) return seqOf(changes, ref.id);
  const known = changes.get(premiseNodes, [ref.name, ref.version]);
  if (known !== undefined) return known;
  const count = changes.get(premiseCount, []) ?? 0;
  const node = FIRST_PREMISE + count;
  changes.put(premiseCount, [], count + 1);
  changes.put(premises, [node], { name: ref.name, version: ref.version });
  changes.put(premiseNodes, [ref.name, ref.version], node);
  versionsOf.add(changes, [ref.name], seq, node);
  strikeNewPremise(changes, seq, node, ref.name);
  if (isStruck(changes, node, seq)) standings.add(changes, [node], seq, STANDINGS.indexOf("withdrawn"));
  return node;
}
