import { type Entry, GROUP, type RecordRow } from "@minutebook/core";
import {
  chainOf,
  citing,
  collect,
  currentOnShelf,
  recordRow,
  recordsByOwner,
  type Shelf,
  tellersOf,
} from "@minutebook/views";
import type { Inquiry } from "../inquiry.js";
import { isRelated, type Match, matchesOf, searchBoth, strengthOf } from "../relevance.js";

/** One matter that bears on the question, by its current version. */
export interface FoundRecord {
  entry: Entry;
  row: RecordRow;
  /** The seqs of the messages that it cites. */
  cites: number[];
  /** The seqs of the messages that told its earlier versions: how it began, and the latest. */
  citedBefore: readonly number[];
  match: Match;
  score: number;
}

type Resolved = Omit<FoundRecord, "citedBefore" | "match" | "score">;

const SEARCHED = 20;
/** A person's newest records are all scored, so that a common matter cannot hide theirs. */
const PER_OWNER = 30;
const MOST_CITES = 8;
/** What a record gains by being about someone whom the question names, or by coming from them. */
const OWNED = 0.5;
const SOURCED = 0.2;
/** What a record gains by citing the best message. */
const ANCHORED = 0.6;
/** What a record gains by being of the sort that is asked for, and the most of them. */
const SHELVED = 2;
const MOST_SHELVED = 100;

/** Searches the derived track. A hit on an old version counts for the current one, so that updates cannot crowd. */
export class RecordSearch {
  readonly #inquiry: Inquiry;
  readonly #named: ReadonlySet<string>;
  readonly #resolved = new Map<number, Resolved | undefined>();
  readonly #hits = new Set<number>();
  /** Those of the sort that the question asks for. */
  readonly #shelved = new Set<number>();

  constructor(inquiry: Inquiry) {
    const { plan, roster, layers } = inquiry;
    this.#inquiry = inquiry;
    this.#named = new Set(plan.people.flatMap(({ id }) => roster.identitiesOf(id)));
    if (layers.size === 0) return;
    const seen = new Map<number, number>();
    // Two versions of a chain may take places, one for each kind of search.
    const fresh = (seq: number): boolean => {
      const current = this.#resolve(seq)?.entry.seq;
      return current !== undefined && (seen.set(current, (seen.get(current) ?? 0) + 1).get(current) as number) <= 2;
    };
    const limit = plan.scope === "everyone" ? 3 * SEARCHED : SEARCHED;
    for (const seq of searchBoth(inquiry, "record", limit, fresh)) this.#hits.add(seq);
    for (const owner of plan.scope === "group" ? [GROUP] : this.#named) this.#addNewest(owner);
    if (plan.shelf) this.#addShelf(plan.shelf);
  }

  /** Best first. `anchors` are the seqs of the best messages, best first: a record that cites one bears too. */
  found(anchors: readonly number[] = []): FoundRecord[] {
    const { lens, plan, layers } = this.#inquiry;
    if (layers.size === 0) return [];
    const anchored = new Map<number, number>();
    for (const [rank, message] of anchors.entries()) {
      for (const { seq, type } of citing(lens, message)) {
        if (type === "record" && !anchored.has(seq)) anchored.set(seq, ANCHORED / (rank + 1));
      }
    }
    const seqs = [...new Set([...this.#hits, ...this.#shelved, ...anchored.keys()])];
    const matches = matchesOf(this.#inquiry, "record", plan.terms, seqs);
    const best = new Map<number, FoundRecord>();
    for (const [at, seq] of seqs.entries()) {
      const [record, match] = [this.#resolve(seq), matches[at]];
      if (!record || !match) continue;
      const { owner, source } = record.row;
      const asked = this.#named.has(owner) || (owner === GROUP && plan.scope === "group");
      const gain = this.#shelved.has(seq) ? SHELVED : anchored.get(seq);
      if (!isRelated(match) && gain === undefined && !(asked && plan.topic.length === 0)) continue;
      const score = strengthOf(match) + (gain ?? 0) + (asked ? OWNED : this.#named.has(source) ? SOURCED : 0);
      if (score <= (best.get(record.entry.seq)?.score ?? -1)) continue;
      best.set(record.entry.seq, { ...record, citedBefore: this.#citedBefore(record.entry), match, score });
    }
    return [...best.values()].sort((a, b) => b.score - a.score || b.entry.seq - a.entry.seq);
  }

  #citedBefore({ seq, chain }: Entry): number[] {
    const { view, position } = this.#inquiry.lens;
    const earlier = chain === undefined ? [] : chainOf(view, chain, position).filter((each) => each !== seq);
    return [...earlier.slice(0, 1), ...earlier.slice(1).slice(1 - MOST_CITES)]
      .map((each) => this.#inquiry.lens.entry(each))
      .filter((entry) => this.#inquiry.lens.reaches(entry) && this.#inquiry.lens.standing(entry) !== "withdrawn")
      .flatMap((entry) => tellersOf(view, entry));
  }

  #addNewest(owner: string): void {
    const { view, position } = this.#inquiry.lens;
    const chains = new Set<number>();
    let looked = 0;
    for (const { seq } of recordsByOwner.backwards(view, [owner], { through: position })) {
      const current = this.#resolve(seq)?.entry.seq;
      if (current !== undefined) chains.add(current);
      if (chains.size >= PER_OWNER || ++looked >= 20 * PER_OWNER) break;
    }
    for (const seq of chains) this.#hits.add(seq);
  }

  #addShelf(shelf: Shelf): void {
    const { lens, roster, plan } = this.#inquiry;
    const owners = plan.scope === "people" ? this.#named : [GROUP, ...roster.ids().slice(0, MOST_SHELVED)];
    const usable = ({ seq }: Entry): number | undefined => this.#resolve(seq)?.entry.seq;
    for (const seq of collect(currentOnShelf(lens, [...owners], shelf), MOST_SHELVED, usable)) this.#shelved.add(seq);
  }

  /** The current version of a record's chain, if both may be used. */
  #resolve(seq: number): Resolved | undefined {
    const { lens } = this.#inquiry;
    const entry = lens.entry(seq);
    const standing = lens.reaches(entry) ? lens.standing(entry) : "withdrawn";
    const current = standing === "valid" ? seq : standing === "superseded" ? lens.currentVersion(entry) : undefined;
    if (current === undefined) return undefined;
    if (!this.#resolved.has(current)) this.#resolved.set(current, this.#load(lens.entry(current)));
    return this.#resolved.get(current);
  }

  #load(entry: Entry): Resolved | undefined {
    const { lens, layers, filtered, passes } = this.#inquiry;
    const row = lens.serves(entry) ? recordRow(lens, entry) : undefined;
    if (!row || !layers.has(row.layer)) return undefined;
    const cites = row.supports.slice(-MOST_CITES).flatMap(({ id }) => lens.find(id)?.seq ?? []);
    return !filtered || cites.some(passes) ? { entry, row, cites } : undefined;
  }
}
