/* What records, links, repeats and confirmations add to the support graph. Each returns the nodes to settle. */
import { type Entry, type HeaderOf, isLaterVersion } from "@minutebook/core";
import { entryAt, headerAt, seqOf } from "../ledger/read.js";
import type { Changes } from "../runtime/table.js";
import { momentAt, statingMessages, successorsOf } from "./links.js";
import { chainOf, familyOf, versionAt } from "./standing.js";
import {
  chainHeads,
  chainMembers,
  chainMoves,
  confirmations,
  contested,
  dependants,
  familyCuts,
  familyVerdicts,
  isPremise,
  links,
  linksByFamily,
  type Node,
  overturnsFrom,
  recordsByMessage,
  repeats,
  restsOnTalk,
  verdictsByFamily,
  verdictsByMessage,
} from "./tables.js";
import { hasPrivateNews } from "./weighing.js";

export function addRecord(changes: Changes, record: Entry, { supersedes }: HeaderOf<"record">): Node[] {
  const { seq, chain: family } = record;
  if (family !== undefined && supersedes !== undefined) {
    const target = versionAt(changes, seqOf(changes, supersedes), seq);
    if ((target.chain ?? target.seq) !== family) chainMoves.add(changes, [seq], seq, target.chain ?? target.seq);
    if (record.rules >= 2 && !changes.get(overturnsFrom, [family])) changes.put(overturnsFrom, [family], seq);
  }
  // The first record of a family may have stood on an older repeat while it was alone.
  const first = family !== undefined && chainMembers.count(changes, [family], seq) === 1 ? [family] : [];
  return [seq, ...first, ...tie(changes, seq, seq, statingMessages(changes, record))];
}

export function addRepeat(changes: Changes, seq: number, { target, supports }: HeaderOf<"repeat">): Node[] {
  const record = seqOf(changes, target.id);
  const messages = supports.map(({ id }) => seqOf(changes, id));
  for (const message of messages) repeats.add(changes, [record], seq, message);
  return [record, ...tie(changes, seq, record, messages)];
}

/** Ties messages to the record that they state, and with them the verdicts that already rest on them. */
function tie(changes: Changes, seq: number, record: number, messages: readonly number[]): Node[] {
  const verdicts: number[] = [];
  for (const message of new Set(messages)) {
    recordsByMessage.add(changes, [message], seq, record);
    for (const { value } of verdictsByMessage.forwards(changes, [message], { through: seq })) {
      watch(changes, seq, value, record);
      verdicts.push(contest(changes, value));
    }
  }
  return verdicts;
}

export function addLink(changes: Changes, seq: number, { between, relation, withdraws }: HeaderOf<"link">): Node[] {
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
function cut(changes: Changes, seq: number, chain: number, leaver: number): Node[] {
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

export function addConfirmation(changes: Changes, seq: number, { target, seen }: HeaderOf<"confirmation">): Node[] {
  const verdict = seqOf(changes, target.id);
  for (const statement of new Set(seen.map((id) => seqOf(changes, id)))) {
    confirmations.add(changes, [verdict], seq, statement);
    if (entryAt(changes, statement).type === "message") verdictsByMessage.add(changes, [statement], seq, verdict);
  }
  return [contest(changes, verdict)];
}

/** Has a verdict told of whatever succeeds these supports, now or later. */
export function followSupports(changes: Changes, seq: number, verdict: number, supports: Iterable<Node>): void {
  const now = momentAt(changes, seq);
  for (const node of new Set(supports)) {
    const entry = isPremise(node) ? undefined : versionAt(changes, node, seq);
    if (entry?.type === "verdict" && hasPrivateNews(changes, node, seq)) contest(changes, verdict);
    if (entry?.type === "verdict" && changes.get(restsOnTalk, [node])) noteTalk(changes, seq, verdict);
    if (entry?.type !== "message" && entry?.type !== "record") continue;
    noteTalk(changes, seq, verdict);
    if (entry.type === "record") watch(changes, seq, verdict, node);
    else verdictsByMessage.add(changes, [node], seq, verdict);
    for (const { value } of recordsByMessage.forwards(changes, [node], { through: seq }))
      watch(changes, seq, verdict, value);
    if (successorsOf(now, entry).length > 0) contest(changes, verdict);
  }
}

function noteTalk(changes: Changes, seq: number, verdict: number): void {
  const reached = new Set([verdict]);
  for (const each of reached) {
    if (changes.get(restsOnTalk, [each])) continue;
    changes.put(restsOnTalk, [each], true);
    for (const { value } of dependants.forwards(changes, [each], { through: seq })) reached.add(value);
  }
}

function watch(changes: Changes, seq: number, verdict: number, record: number): void {
  const family = familyOf(changes, record);
  if (changes.get(familyVerdicts, [family, verdict])) return;
  changes.put(familyVerdicts, [family, verdict], true);
  verdictsByFamily.add(changes, [family], seq, verdict);
}

/** Has a verdict's supports weighed one by one when it is next settled. */
export function contest(changes: Changes, verdict: number): number {
  changes.put(contested, [verdict], true);
  return verdict;
}
