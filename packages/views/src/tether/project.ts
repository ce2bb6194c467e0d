import { type Entry, type Header, type HeaderOf, isLaterVersion, type Ref } from "@minutebook/core";
import { entryAt, headerAt, seqOf } from "../ledger/read.js";
import type { LedgerPart } from "../runtime/projection.js";
import type { Changes } from "../runtime/table.js";
import { hasStatus } from "./causes.js";
import { statingMessages } from "./links.js";
import { confirm, follow, tie } from "./news.js";
import { addInvalidation, addReinstatement, makeCurrent, nodeOf } from "./premises.js";
import { settle } from "./settle.js";
import { chainOf, familyOf, versionAt } from "./standing.js";
import { strike } from "./strikes.js";
import {
  chainHeads,
  chainMembers,
  chainMoves,
  familyCuts,
  isPremise,
  links,
  linksByFamily,
  type Node,
  overturnsFrom,
  repeats,
} from "./tables.js";
import { addLateSupport, addSupports } from "./tally.js";

/** Adds an event to the support graph, then settles the nodes that it touched. It reads headers alone. */
export const tetherProjection: LedgerPart = {
  name: "tether",
  version: 5,
  fold({ entry, header }, changes) {
    const touched = add(changes, entry, header);
    if (touched.length > 0) settle(changes, entry.seq, touched);
  },
};

/** It and its helpers return the nodes to settle. */
function add(changes: Changes, entry: Entry, header: Header): Node[] {
  const { seq } = entry;
  const nodesOf = (refs: readonly Ref[]): Node[] => refs.map((ref) => nodeOf(changes, seq, ref));
  switch (header.type) {
    case "message":
      return entry.chain === undefined ? [] : addVersion(changes, entry, header.supersedes);
    case "record":
      addSupports(changes, seq, [nodesOf(header.supports)]);
      return [
        ...addVersion(changes, entry, header.supersedes),
        ...tie(changes, seq, seq, statingMessages(changes, entry)),
      ];
    case "link":
      return addLink(changes, seq, header);
    case "repeat": {
      const [record, messages] = [seqOf(changes, header.target.id), nodesOf(header.supports)];
      for (const message of messages) repeats.add(changes, [record], seq, message);
      return [record, ...tie(changes, seq, record, messages)];
    }
    case "verdict": {
      const sets = [header.supports, ...(header.alternatives ?? [])].map(nodesOf);
      addSupports(changes, seq, sets, header.pending);
      follow(changes, seq, seq, sets.flat());
      return [seq];
    }
    case "confirmation":
      return confirm(changes, seq, header);
    case "certificate":
    case "summary": {
      const certificate = header.type === "summary" ? [{ id: header.certificate }] : [];
      addSupports(changes, seq, [nodesOf([...header.supports, ...certificate])]);
      return [seq];
    }
    case "dependency": {
      const from = nodeOf(changes, seq, header.from);
      const added = nodesOf(header.on).filter((support) => addLateSupport(changes, seq, from, support));
      if (!isPremise(from)) follow(changes, seq, from, added);
      return [from];
    }
    case "version":
      return makeCurrent(changes, seq, header);
    case "invalidation":
      return addInvalidation(changes, seq, header.target);
    case "reinstatement":
      return addReinstatement(changes, seq, seqOf(changes, header.invalidation));
    case "erasure": {
      // A strike that nothing lifts, at the erasure's own seq: so `requires` is judged the same on every replay.
      const struck = header.ids.map((id) => seqOf(changes, id)).filter((node) => hasStatus(entryAt(changes, node)));
      for (const node of struck) strike(changes, seq, node);
      return struck;
    }
    default:
      return [];
  }
}

function addVersion(changes: Changes, { seq, type, rules, chain: family }: Entry, supersedes?: string): number[] {
  if (family === undefined) return [seq];
  chainMembers.add(changes, [family], seq);
  if (type !== "record" || supersedes === undefined) return [seq];
  const { seq: target, chain = target } = versionAt(changes, seqOf(changes, supersedes), seq);
  if (chain !== family) chainMoves.add(changes, [seq], seq, chain);
  if (rules >= 2 && !changes.get(overturnsFrom, [family])) changes.put(overturnsFrom, [family], seq);
  // The first record of a family may have stood on an older repeat while it was alone.
  return chainMembers.count(changes, [family], seq) === 1 ? [seq, family] : [seq];
}

function addLink(changes: Changes, seq: number, { between, relation, withdraws }: HeaderOf<"link">): number[] {
  const [a, b] = between.map((id) => versionAt(changes, seqOf(changes, id), seq)) as [Entry, Entry];
  const [older, newer] = isLaterVersion(a, b) ? [b.seq, a.seq] : [a.seq, b.seq];
  changes.put(links, [seq], { older, newer, relation, withdraws: relation === "replaces" || withdraws === true });
  for (const family of new Set([familyOf(changes, older), familyOf(changes, newer)]))
    linksByFamily.add(changes, [family], seq);
  const chain = a.chain ?? a.seq;
  const isCut = relation === "unrelated" && chain === (b.chain ?? b.seq);
  return isCut ? cut(changes, seq, chain, Math.max(older, newer)) : [older, newer];
}

/** A record leaves its chain, with the versions that joined through it. */
function cut(changes: Changes, seq: number, chain: number, leaver: number): number[] {
  const members = chainOf(changes, chain, seq);
  const leaving = new Set([leaver]);
  for (const member of members) {
    const { supersedes } = headerAt(changes, member) as HeaderOf<"record">;
    if (supersedes !== undefined && leaving.has(seqOf(changes, supersedes))) leaving.add(member);
  }
  for (const member of leaving) chainMoves.add(changes, [member], seq, leaver);
  familyCuts.add(changes, [familyOf(changes, chain)], seq);
  chainHeads.add(changes, [chain], seq, chain);
  return members;
}
