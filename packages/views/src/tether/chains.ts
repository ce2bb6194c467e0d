/* What edits, updates and links do to chains. Each returns the nodes to settle. */
import { type Entry, type HeaderOf, isLaterVersion } from "@minutebook/core";
import { headerAt, seqOf } from "../ledger/read.js";
import type { Changes } from "../runtime/table.js";
import { chainOf, familyOf, versionAt } from "./standing.js";
import { chainHeads, chainMembers, chainMoves, familyCuts, links, linksByFamily, overturnsFrom } from "./tables.js";

export function addVersion(
  changes: Changes,
  { seq, type, rules, chain: family }: Entry,
  supersedes?: string,
): number[] {
  if (family === undefined) return [seq];
  chainMembers.add(changes, [family], seq);
  if (type !== "record" || supersedes === undefined) return [seq];
  const { seq: target, chain = target } = versionAt(changes, seqOf(changes, supersedes), seq);
  if (chain !== family) chainMoves.add(changes, [seq], seq, chain);
  if (rules >= 2 && !changes.get(overturnsFrom, [family])) changes.put(overturnsFrom, [family], seq);
  // The first record of a family may have stood on an older repeat while it was alone.
  return chainMembers.count(changes, [family], seq) === 1 ? [seq, family] : [seq];
}

export function addLink(changes: Changes, seq: number, { between, relation, withdraws }: HeaderOf<"link">): number[] {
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
