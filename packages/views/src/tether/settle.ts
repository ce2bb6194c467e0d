/*
 * Brings standings up to date after one event, visiting only what the event may affect.
 *
 *   premises ───────────────────┐
 *   messages ─► records ────────┴─► verdicts, certificates and summaries, oldest first
 *
 * 1. Each stage reads only the stages before it, and a verdict rests only on earlier events. So a node is settled
 *    once, after all that it rests on, and never passes through a standing that it does not end with.
 * 2. Nothing recurses: chains may be of any depth.
 * 3. Settling an item looks only at the supports that are new or have changed.
 */
import { type Entry, isLaterVersion, joinScopes, type Scope, type Standing, statusOfVerdict } from "@minutebook/core";
import TinyQueue from "tinyqueue";
import { entryAt } from "../ledger/read.js";
import type { Changes } from "../runtime/table.js";
import { reviewPremises } from "./premises.js";
import { chainHeadAt, chainOf, isWaiting, lateSupportsOf, scopeAt, standingAt, supportsOf } from "./standing.js";
import { isStruck } from "./strikes.js";
import {
  chainHeads,
  chainMembers,
  dependants,
  isPremise,
  type Node,
  narrowedScopes,
  STANDINGS,
  scopeChanges,
  standings,
  transitions,
} from "./tables.js";
import { recount, statusOfSupports } from "./tally.js";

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
    const entry = entryAt(this.#changes, node);
    if (entry.type === "verdict" || entry.type === "certificate" || entry.type === "summary")
      this.#verdicts.push(entry);
    else (entry.type === "record" ? this.#records : this.#messages).push(entry);
  }

  #settleChains(marked: readonly Entry[]): void {
    const chains = new Map<number, Map<number, boolean>>();
    for (const { seq, chain = seq } of marked) {
      const supported = statusOfSupports(this.#changes, seq) === "valid";
      chains.set(chain, (chains.get(chain) ?? new Map()).set(seq, supported && !this.#invalidated(seq)));
    }
    for (const [chain, intact] of chains) this.#elect(chain, intact);
  }

  /** Puts the latest intact version of a chain in force. `reviewed` says which of the marked ones are intact. */
  #elect(chain: number, reviewed: ReadonlyMap<number, boolean>): void {
    const isIntact = (seq: number): boolean => reviewed.get(seq) ?? this.#standing(seq) !== "withdrawn";
    const before = chainHeadAt(this.#changes, chain, this.#seq);
    // Unless the version in force has just fallen, only a marked one can displace it.
    const hasFallen = this.#standing(before) === "valid" && !isIntact(before);
    const candidates = [...(hasFallen ? this.#successors(chain, before, isIntact) : [before]), ...reviewed.keys()];
    let latest: Entry | undefined;
    for (const seq of candidates.filter(isIntact)) {
      const entry = entryAt(this.#changes, seq);
      if (!latest || isLaterVersion(entry, latest)) latest = entry;
    }
    const head = latest?.seq ?? before;
    if (head !== before) chainHeads.add(this.#changes, [chain], this.#seq, head);
    for (const seq of new Set([before, ...reviewed.keys(), head])) {
      this.#set(seq, !isIntact(seq) ? "withdrawn" : seq === head ? "valid" : "superseded");
    }
  }

  /** The versions that may take the place of a fallen one. Edits go by arrival, so the nearest intact one will do. */
  #successors(chain: number, fallen: number, isIntact: (seq: number) => boolean): number[] {
    if (entryAt(this.#changes, chain).type === "record") return chainOf(this.#changes, chain, this.#seq);
    for (const { seq } of chainMembers.backwards(this.#changes, [chain], { through: fallen })) {
      if (isIntact(seq)) return [seq];
    }
    return [chain];
  }

  #settleVerdict(entry: Entry): void {
    const status = statusOfVerdict({
      invalidated: this.#invalidated(entry.seq),
      waiting: isWaiting(this.#changes, entry.seq, this.#seq),
      supports: statusOfSupports(this.#changes, entry.seq),
    });
    const narrowed = entry.type === "verdict" && this.#narrow(entry);
    if (!this.#set(entry.seq, status) && narrowed) transitions.add(this.#changes, [], this.#seq, entry.seq);
  }

  /** Whether fewer may now see a verdict, for its new supports or for old ones that fewer may now see. */
  #narrow(entry: Entry): boolean {
    const [changes, seq] = [this.#changes, this.#seq];
    const added =
      entry.seq === seq ? supportsOf(changes, seq, seq).all : lateSupportsOf(changes, entry.seq, seq, seq - 1);
    const scopes = added.flatMap((node) => (isPremise(node) ? [] : [scopeAt(changes, entryAt(changes, node), seq)]));
    const before = scopeAt(changes, entry, seq);
    const scope = joinScopes([before, ...scopes, ...(this.#narrowing.get(entry.seq) ?? [])]);
    if (scope.length === before.length) return false;
    scopeChanges.add(changes, [entry.seq], seq);
    changes.put(narrowedScopes, [entry.seq, seq], scope);
    for (const { value } of dependants.forwards(changes, [entry.seq], { through: seq })) {
      if (!this.#narrowing.get(value)?.push(scope)) this.#narrowing.set(value, [scope]);
      this.#mark(value);
    }
    return true;
  }

  /** Whether it changed. */
  #set(support: Node, standing: Standing): boolean {
    const before = this.#standing(support);
    if (before === standing) return false;
    standings.add(this.#changes, [support], this.#seq, STANDINGS.indexOf(standing));
    if (!isPremise(support)) transitions.add(this.#changes, [], this.#seq, support);
    for (const { seq, value: item } of dependants.forwards(this.#changes, [support], { through: this.#seq })) {
      if (isPremise(item)) continue;
      recount(this.#changes, { item, support, isLate: seq !== item }, before, standing);
      this.#mark(item);
    }
    return true;
  }

  #standing(node: Node): Standing {
    return standingAt(this.#changes, node, this.#seq);
  }

  #invalidated(seq: number): boolean {
    return isStruck(this.#changes, seq, this.#seq);
  }
}
