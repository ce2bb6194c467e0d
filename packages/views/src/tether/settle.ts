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
import { type Moment, replaces, standingRepeatOf, successorsOf } from "./links.js";
import { contest, spread, weigh } from "./news.js";
import { reviewPremises } from "./premises.js";
import { chainHeadAt, chainOf, familyOf, isWaiting, scopeAt, standingAt, supportsOf, versionAt } from "./standing.js";
import { isStruck } from "./strikes.js";
import * as tables from "./tables.js";
import { dependants, isPremise, type Node, transitions } from "./tables.js";
import { recount, statusOfSupports } from "./tally.js";
import { hasPrivateNews } from "./weighing.js";

export function settle(changes: Changes, seq: number, touched: readonly Node[]): void {
  new Settling(changes, seq).run(touched);
}

class Settling {
  readonly #changes: Changes;
  readonly #seq: number;
  readonly #marked = new Set<number>();
  readonly #messages: Entry[] = [];
  readonly #records: Entry[] = [];
  readonly #verdicts = new TinyQueue<Entry>([], (a, b) => a.seq - b.seq);
  /** Which of the marked messages and records are intact. */
  readonly #intact = new Map<number, boolean>();
  /** The new scopes of each item's supports. */
  readonly #narrowing = new Map<number, Scope[]>();

  constructor(changes: Changes, seq: number) {
    this.#changes = changes;
    this.#seq = seq;
  }

  run(touched: readonly Node[]): void {
    for (const node of touched) this.#mark(node);
    for (const [premise, failed] of reviewPremises(this.#changes, this.#seq, touched.filter(isPremise))) {
      this.#set(premise, failed ? "withdrawn" : "valid");
    }
    this.#settleChains(this.#messages);
    this.#settleChains(this.#records);
    for (let next = this.#verdicts.pop(); next; next = this.#verdicts.pop()) this.#settleVerdict(next);
  }

  #mark(node: Node): void {
    if (isPremise(node) || this.#marked.has(node)) return;
    this.#marked.add(node);
    const entry = versionAt(this.#changes, node, this.#seq);
    if (entry.type === "verdict" || entry.type === "certificate" || entry.type === "summary")
      this.#verdicts.push(entry);
    else (entry.type === "record" ? this.#records : this.#messages).push(entry);
  }

  /** Every chain has its head before any standing is set, since a link lets one chain's head replace another's. */
  #settleChains(marked: readonly Entry[]): void {
    const [changes, now] = [this.#changes, this.#seq];
    const chains = new Map<number, number[]>();
    for (const entry of marked) {
      const { seq, chain = seq } = entry;
      const supported = statusOfSupports(changes, seq) === "valid" || standingRepeatOf(changes, entry, now);
      this.#intact.set(seq, !!supported && !isStruck(changes, seq, now));
      if (!chains.get(chain)?.push(seq)) chains.set(chain, [seq]);
    }
    const affected = new Set<number>();
    for (const [chain, reviewed] of chains) {
      const before = chainHeadAt(changes, chain, now);
      const head = this.#elect(chain, before, reviewed);
      for (const seq of [before, ...reviewed, head]) affected.add(seq);
      const hasMoved = head !== before || this.#isIntact(head) === (this.#standing(head) === "withdrawn");
      const isLinkedNow = (): boolean =>
        tables.linksByFamily.last(changes, [familyOf(changes, chain)], now)?.seq === now;
      if (marked !== this.#records || !(hasMoved || isLinkedNow())) continue;
      const { verdicts, heads } = spread(changes, now, chain, head === now && this.#isIntact(before));
      for (const verdict of verdicts) this.#mark(verdict);
      for (const seq of heads) affected.add(seq);
    }
    const headOf = (chain: number): Entry | undefined => {
      const head = chainHeadAt(changes, chain, now);
      return this.#isIntact(head) ? versionAt(changes, head, now) : undefined;
    };
    for (const seq of affected) this.#settleVersion({ view: changes, position: now, headOf }, seq);
  }

  /** Puts the latest intact version of a chain in force, and returns it. */
  #elect(chain: number, before: number, reviewed: readonly number[]): number {
    // Unless the version in force has just fallen, only a marked one can displace it.
    const hasFallen = this.#standing(before) !== "withdrawn" && !this.#isIntact(before);
    let latest: Entry | undefined;
    for (const seq of [...(hasFallen ? this.#standIns(chain, before) : [before]), ...reviewed]) {
      const entry = this.#isIntact(seq) ? entryAt(this.#changes, seq) : undefined;
      if (entry && (!latest || isLaterVersion(entry, latest))) latest = entry;
    }
    if (latest && latest.seq !== before) tables.chainHeads.add(this.#changes, [chain], this.#seq, latest.seq);
    return latest?.seq ?? before;
  }

  #settleVersion(at: Moment, seq: number): void {
    const [changes, now] = [this.#changes, this.#seq];
    const entry = versionAt(changes, seq, now);
    const isRecord = entry.type === "record";
    const isHead = chainHeadAt(changes, entry.chain ?? seq, now) === seq;
    const isCurrent = isHead && !(isRecord && successorsOf(at, entry).some(replaces));
    if (this.#set(seq, !this.#isIntact(seq) ? "withdrawn" : isCurrent ? "valid" : "superseded")) return;
    // Its row may have gained or lost a doubt, or now rest on a repeat.
    if (isRecord && isCurrent && seq !== now) transitions.add(changes, [], now, seq);
  }

  /** The versions that may take the place of a fallen one. Edits go by arrival, so the nearest intact one will do. */
  #standIns(chain: number, fallen: number): number[] {
    if (entryAt(this.#changes, chain).type === "record") return chainOf(this.#changes, chain, this.#seq);
    for (const { seq } of tables.chainMembers.backwards(this.#changes, [chain], { through: fallen })) {
      if (this.#isIntact(seq)) return [seq];
    }
    return [chain];
  }

  #settleVerdict(entry: Entry): void {
    const [changes, now, { seq }] = [this.#changes, this.#seq, entry];
    const narrowed = entry.type === "verdict" && this.#narrow(entry);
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
    if (hasNews || hadNews)
      for (const item of dependants.values(changes, [seq], now)) this.#mark(contest(changes, item));
    if (!this.#set(seq, status) && (narrowed || hasNews || hadNews)) transitions.add(changes, [], now, seq);
  }

  /** Whether fewer may now see a verdict, for its new supports or for old ones that fewer may now see. */
  #narrow(entry: Entry): boolean {
    const [changes, seq] = [this.#changes, this.#seq];
    const late = Array.from(tables.restsOn.forwards(changes, [entry.seq], { after: seq - 1, through: seq }));
    const added = entry.seq === seq ? supportsOf(changes, seq, seq).all : late.map(({ value }) => value);
    const scopes = added.flatMap((node) => (isPremise(node) ? [] : [scopeAt(changes, entryAt(changes, node), seq)]));
    const before = scopeAt(changes, entry, seq);
    const scope = joinScopes([before, ...scopes, ...(this.#narrowing.get(entry.seq) ?? [])]);
    if (scope.length === before.length) return false;
    tables.scopeChanges.add(changes, [entry.seq], seq);
    changes.put(tables.narrowedScopes, [entry.seq, seq], scope);
    for (const item of dependants.values(changes, [entry.seq], seq)) {
      if (!this.#narrowing.get(item)?.push(scope)) this.#narrowing.set(item, [scope]);
      this.#mark(item);
    }
    return true;
  }

  /** Whether it changed. */
  #set(support: Node, standing: Standing): boolean {
    const before = this.#standing(support);
    if (before === standing) return false;
    tables.standings.add(this.#changes, [support], this.#seq, tables.STANDINGS.indexOf(standing));
    if (!isPremise(support)) transitions.add(this.#changes, [], this.#seq, support);
    for (const { seq, value: item } of dependants.forwards(this.#changes, [support], { through: this.#seq })) {
      if (isPremise(item)) continue;
      recount(this.#changes, { item, support, isLate: seq !== item }, before, standing);
      this.#mark(item);
    }
    for (const record of tables.recordsByMessage.values(this.#changes, [support], this.#seq)) this.#mark(record);
    return true;
  }

  #standing(node: Node): Standing {
    return standingAt(this.#changes, node, this.#seq);
  }

  #isIntact(seq: number): boolean {
    return this.#intact.get(seq) ?? this.#standing(seq) !== "withdrawn";
  }
}
