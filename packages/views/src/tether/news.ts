/*
 * How a later statement reaches the verdicts that it may bear on.
 *
 * 1. A verdict *watches* the messages that it rests on or heeds, and the families of their records and of its own.
 * 2. News of what it watches makes it *contested*. Its supports are then weighed one by one whenever it is settled, until
 *    none of them has a successor. For any other verdict the tallies are enough.
 */
import { type Entry, type HeaderOf, isWithin, type Scope, type Status } from "@minutebook/core";
import { seqOf } from "../ledger/read.js";
import { Series } from "../runtime/series.js";
import { type Changes, table, type View } from "../runtime/table.js";
import { linksOf, momentAt, successorsOf } from "./links.js";
import { chainHeadAt, familyOf, scopeAt, standingAt, supportsOf, versionAt } from "./standing.js";
import { confirmations, dependants, grounds, isPremise, type Node, overturnsFrom, recordsByMessage } from "./tables.js";
import { hasPrivateNews, Weighing } from "./weighing.js";

const watchers = new Series<[messageOrFamily: number]>(302);
const watched = table<[messageOrFamily: number, verdict: number], true>(304);
const contested = table<[verdict: number], true>(307);
const firstMessages = table<[verdict: number], number>(310);

/** The seq of the first message that a record or verdict rests on at the head. Infinity if no talk can overtake it. */
export function firstMessageUnder(view: View, { type, seq }: Entry): number {
  if (type !== "record") return (type === "verdict" && view.get(firstMessages, [seq])) || Infinity;
  return (view.get(grounds, [seq])?.sets[0] ?? []).reduce((a, b) => Math.min(a, b), Infinity);
}

/** Has a verdict told of whatever succeeds these new supports, now or later. */
export function follow(changes: Changes, seq: number, verdict: number, supports: readonly Node[]): void {
  let first = Infinity;
  for (const node of new Set(supports.filter((each) => !isPremise(each)))) {
    const entry = versionAt(changes, node, seq);
    first = Math.min(first, entry.type === "message" ? node : firstMessageUnder(changes, entry));
    if (entry.type === "verdict" && hasPrivateNews(changes, node, seq)) contest(changes, verdict);
    if (entry.type !== "message" && entry.type !== "record") continue;
    watchStatement(changes, seq, verdict, entry);
    if (successorsOf(momentAt(changes, seq), entry).length > 0) contest(changes, verdict);
  }
  const reached = new Set(first < Infinity ? [verdict] : []);
  for (const each of reached) {
    if ((changes.get(firstMessages, [each]) ?? Infinity) <= first) continue;
    changes.put(firstMessages, [each], first);
    for (const dependant of dependants.values(changes, [each], seq)) reached.add(dependant);
  }
}

export function confirm(changes: Changes, seq: number, { target, seen }: HeaderOf<"confirmation">): Node[] {
  const verdict = seqOf(changes, target.id);
  for (const statement of new Set(seen.map((id) => seqOf(changes, id)))) {
    confirmations.add(changes, [verdict], seq, statement);
    watchStatement(changes, seq, verdict, versionAt(changes, statement, seq));
  }
  return [contest(changes, verdict)];
}

/** Ties messages to a record that they state or repeat. Returns the verdicts that watch them, contested. */
export function tie(changes: Changes, seq: number, record: number, messages: readonly number[]): Node[] {
  return [...new Set(messages)].flatMap((message) => {
    recordsByMessage.add(changes, [message], seq, record);
    const verdicts = watchers.values(changes, [message], seq);
    for (const verdict of verdicts) watch(changes, seq, verdict, familyOf(changes, record));
    return verdicts.map((verdict) => contest(changes, verdict));
  });
}

/**
 * What a chain's new head or link may bear on: verdicts, now contested, and the heads of the chains that it may succeed.
 * A newly appended head restores only verdicts that cite its messages, which `tie` has contested already.
 */
export function spread(
  changes: Changes,
  seq: number,
  chain: number,
  isNewHead: boolean,
): Record<"verdicts" | "heads", number[]> {
  const family = familyOf(changes, chain);
  const succeeded = linksOf(changes, family, seq).map(({ older }) => versionAt(changes, older, seq).chain ?? older);
  const mayOverturn = succeeded.length > 0 || changes.get(overturnsFrom, [family]);
  const families = new Set(mayOverturn ? [family, ...succeeded.map((first) => familyOf(changes, first))] : []);
  const staysDown = (verdict: number): boolean =>
    isNewHead && standingAt(changes, verdict, seq) === "withdrawn" && changes.get(contested, [verdict]) === true;
  const verdicts = [...families].flatMap((each) => watchers.values(changes, [each], seq));
  return {
    verdicts: verdicts.flatMap((verdict) => (staysDown(verdict) ? [] : contest(changes, verdict))),
    heads: succeeded.map((first) => chainHeadAt(changes, first, seq)),
  };
}

export function contest(changes: Changes, verdict: number): number {
  changes.put(contested, [verdict], true);
  return verdict;
}

/** If it is contested: the status of its supports for its whole audience, and whether some readers may know more. */
export function weigh(changes: Changes, seq: number, verdict: Entry): { status: Status; hasNews: boolean } | undefined {
  if (!changes.get(contested, [verdict.seq])) return undefined;
  const audience = scopeAt(changes, verdict, seq);
  const knows = (scope: Scope): boolean => isWithin(scope, audience);
  const weighing = new Weighing(momentAt(changes, seq), knows);
  const { all } = supportsOf(changes, verdict.seq, seq);
  const hasNews = all.some(
    (node) =>
      hasPrivateNews(changes, node, seq) || weighing.unheeded(verdict.seq, node).some(({ scope }) => !knows(scope)),
  );
  if (!hasNews && all.every((node) => weighing.successorsOf(node).length === 0))
    changes.remove(contested, [verdict.seq]);
  return { status: weighing.status(verdict.seq, (node) => standingAt(changes, node, seq)), hasNews };
}

function watchStatement(changes: Changes, seq: number, verdict: number, { type, seq: statement }: Entry): void {
  if (type === "message") watch(changes, seq, verdict, statement);
  for (const record of type === "message" ? recordsByMessage.values(changes, [statement], seq) : [statement])
    watch(changes, seq, verdict, familyOf(changes, record));
}

function watch(changes: Changes, seq: number, verdict: number, messageOrFamily: number): void {
  if (changes.get(watched, [messageOrFamily, verdict])) return;
  changes.put(watched, [messageOrFamily, verdict], true);
  watchers.add(changes, [messageOrFamily], seq, verdict);
}
