/*
 * Brings standings up to date after one event, visiting only what the event may affect.
 *
 *   premises ───────────────────┐
 *   messages ─► records ────────┴─► verdicts, certificates and summaries, oldest first
 *
 * 1. Each stage reads only the stages before it, and a verdict rests only on earlier events. So a node is settled
 *    once, after all that it rests on, and never passes through a standing that it does not end with.
 * 2. Nothing recurses: chains may be of any depth.
 * 3. Settling an item looks only at the supports that are new or have changed, unless it is a contested verdict.
 */
import { type Entry, isLaterVersion, joinScopes, type Scope, type Standing, statusOfVerdict } from "@minutebook/core";
import TinyQueue from "tinyqueue";
import { entryAt } from "../ledger/read.js";
import type { Changes } from "../runtime/table.js";
import { type Moment, momentAt, replaces, standingRepeatOf, successorsOf } from "./links.js";
import { contest, spread, weigh } from "./news.js";
import { reviewPremises } from "./premises.js";
import { chainHeadAt, chainOf, familyOf, isWaiting, scopeAt, standingAt, supportsOf, versionAt } from "./standing.js";
import { isStruck } from "./strikes.js";
import * as tables from "./tables.js";
import { dependants, isPremise, type Node, transitions } from "./tables.js";
import { recount, statusOfSupports } from "./tally.js";
import { hasPrivateNews } from "./weighing.js";

/** `now` is the seq of the event. */
export function settle(changes: Changes, now: number, touched: readonly Node[]): void {
  const marked = new Set<number>();
  const messages: Entry[] = [];
  const records: Entry[] = [];
  const queued = new TinyQueue<Entry>([], (a, b) => a.seq - b.seq);
  /** Which of the marked messages and records are intact. */
  const intact = new Map<number, boolean>();
  /** The new scopes of each item's supports. */
  const narrowing = new Map<number, Scope[]>();

  for (const node of touched) mark(node);
  for (const [premise, failed] of reviewPremises(changes, now, touched.filter(isPremise)))
    setStanding(premise, failed ? "withdrawn" : "valid");
  settleChains(messages);
  settleChains(records);
  for (let next = queued.pop(); next; next = queued.pop()) settleVerdict(next);

  function mark(node: Node): void {
    if (isPremise(node) || marked.has(node)) return;
    marked.add(node);
    const entry = versionAt(changes, node, now);
    if (entry.type === "verdict" || entry.type === "certificate" || entry.type === "summary") queued.push(entry);
    else (entry.type === "record" ? records : messages).push(entry);
  }

  /** Every chain has its head before any standing is set, since a link lets one chain's head replace another's. */
  function settleChains(versions: readonly Entry[]): void {
    const chains = new Map<number, number[]>();
    for (const entry of versions) {
      const { seq, chain = seq } = entry;
      const supported = statusOfSupports(changes, seq) === "valid" || standingRepeatOf(changes, entry, now);
      intact.set(seq, !!supported && !isStruck(changes, seq, now));
      if (!chains.get(chain)?.push(seq)) chains.set(chain, [seq]);
    }
    const affected = new Set<number>();
    for (const [chain, reviewed] of chains) {
      const before = chainHeadAt(changes, chain, now);
      const head = elect(chain, before, reviewed);
      for (const seq of [before, ...reviewed, head]) affected.add(seq);
      const hasMoved = head !== before || isIntact(head) === (standingNow(head) === "withdrawn");
      const isLinkedNow = (): boolean =>
        tables.linksByFamily.last(changes, [familyOf(changes, chain)], now)?.seq === now;
      if (versions !== records || !(hasMoved || isLinkedNow())) continue;
      const { verdicts, heads } = spread(changes, now, chain, head === now && isIntact(before));
      for (const verdict of verdicts) mark(verdict);
      for (const seq of heads) affected.add(seq);
    }
    const at = momentAt(changes, now, isIntact);
    for (const seq of affected) settleVersion(at, seq);
  }

  /** Puts the latest intact version of a chain in force, and returns it. */
  function elect(chain: number, before: number, reviewed: readonly number[]): number {
    // Unless the version in force has just fallen, only a marked one can displace it.
    const hasFallen = standingNow(before) !== "withdrawn" && !isIntact(before);
    let latest: Entry | undefined;
    for (const seq of [...(hasFallen ? standIns(chain, before) : [before]), ...reviewed]) {
      const entry = isIntact(seq) ? entryAt(changes, seq) : undefined;
      if (entry && (!latest || isLaterVersion(entry, latest))) latest = entry;
    }
    if (latest && latest.seq !== before) tables.chainHeads.add(changes, [chain], now, latest.seq);
    return latest?.seq ?? before;
  }

  function settleVersion(at: Moment, seq: number): void {
    const entry = versionAt(changes, seq, now);
    const isRecord = entry.type === "record";
    const isHead = chainHeadAt(changes, entry.chain ?? seq, now) === seq;
    const isCurrent = isHead && !(isRecord && successorsOf(at, entry).some(replaces));
    if (setStanding(seq, !isIntact(seq) ? "withdrawn" : isCurrent ? "valid" : "superseded")) return;
    // Its row may have gained or lost a doubt, or now rest on a repeat.
    if (isRecord && isCurrent && seq !== now) transitions.add(changes, [], now, seq);
  }

  /** The versions that may take the place of a fallen one. Edits go by arrival, so the nearest intact one will do. */
  function standIns(chain: number, fallen: number): number[] {
    if (entryAt(changes, chain).type === "record") return chainOf(changes, chain, now);
    for (const { seq } of tables.chainMembers.backwards(changes, [chain], { through: fallen })) {
      if (isIntact(seq)) return [seq];
    }
    return [chain];
  }

  function settleVerdict(entry: Entry): void {
    const { seq } = entry;
    const narrowed = entry.type === "verdict" && narrow(entry);
    const weighed = weigh(changes, now, entry);
    const status = statusOfVerdict({
      invalidated: isStruck(changes, seq, now),
      waiting: isWaiting(changes, seq, now),
      supports: weighed?.status ?? statusOfSupports(changes, seq),
    });
    const hadNews = hasPrivateNews(changes, seq, now);
    const hasNews = weighed?.hasNews === true && status !== "withdrawn";
    if (hasNews !== hadNews) tables.privateNews.add(changes, [seq], now, Number(hasNews));
    // It may have changed for some readers alone, and so may all that rests on it.
    if (hasNews || hadNews) for (const item of dependants.values(changes, [seq], now)) mark(contest(changes, item));
    if (!setStanding(seq, status) && (narrowed || hasNews || hadNews)) transitions.add(changes, [], now, seq);
  }

  /** Whether fewer may now see a verdict, for its new supports or for old ones that fewer may now see. */
  function narrow(entry: Entry): boolean {
    const late = Array.from(tables.restsOn.forwards(changes, [entry.seq], { after: now - 1, through: now }));
    const added = entry.seq === now ? supportsOf(changes, now, now).all : late.map(({ value }) => value);
    const scopes = added.flatMap((node) => (isPremise(node) ? [] : [scopeAt(changes, entryAt(changes, node), now)]));
    const before = scopeAt(changes, entry, now);
    const scope = joinScopes([before, ...scopes, ...(narrowing.get(entry.seq) ?? [])]);
    if (scope.length === before.length) return false;
    tables.scopeChanges.add(changes, [entry.seq], now);
    changes.put(tables.narrowedScopes, [entry.seq, now], scope);
    for (const item of dependants.values(changes, [entry.seq], now)) {
      if (!narrowing.get(item)?.push(scope)) narrowing.set(item, [scope]);
      mark(item);
    }
    return true;
  }

  /** Whether it changed. */
  function setStanding(support: Node, standing: Standing): boolean {
    const before = standingNow(support);
    if (before === standing) return false;
    tables.standings.add(changes, [support], now, tables.STANDINGS.indexOf(standing));
    if (!isPremise(support)) transitions.add(changes, [], now, support);
    for (const { seq, value: item } of dependants.forwards(changes, [support], { through: now })) {
      if (isPremise(item)) continue;
      recount(changes, { item, support, isLate: seq !== item }, before, standing);
      mark(item);
    }
    for (const record of tables.recordsByMessage.values(changes, [support], now)) mark(record);
    return true;
  }

  function standingNow(node: Node): Standing {
    return standingAt(changes, node, now);
  }

  function isIntact(seq: number): boolean {
    return intact.get(seq) ?? standingNow(seq) !== "withdrawn";
  }
}
