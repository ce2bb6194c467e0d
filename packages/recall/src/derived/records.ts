import { type Entry, GROUP, type RecordRow } from "@minutebook/core";
import {
  chainOf,
  citing,
  currentOnShelf,
  first,
  type Lens,
  recordRow,
  recordsByOwner,
  tellersOf,
  versionsOfRecord,
} from "@minutebook/views";
import type { Query } from "../query.js";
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
const MOST_VERSIONS = 10;
/** What a record gains by being about someone whom the question names, or by coming from them. */
const OWNED = 0.5;
const SOURCED = 0.2;
/** What a record gains by citing the best message. */
const ANCHORED = 0.6;
/** What a record gains by being of the sort that is asked for, and the most of them. */
const SHELVED = 2;
const MOST_SHELVED = 100;

/**
 * Searches the derived track, and returns how to get what was found, best first. That takes the seqs of the best messages,
 * once they are known: a record that cites one bears too.
 */
export function searchRecords(query: Query): (anchors?: readonly number[]) => FoundRecord[] {
  const { lens, plan, roster, layers } = query;
  if (layers.size === 0) return () => [];
  const resolve = resolver(query);
  const named = new Set(plan.people.flatMap(({ id }) => roster.identitiesOf(id)));
  const currentOf = (entries: Iterable<{ seq: number }>, most: number): number[] => {
    const current = new Set<number>();
    for (const { seq } of entries) {
      const record = resolve(seq);
      if (record && current.add(record.entry.seq).size >= most) break;
    }
    return [...current];
  };
  const seen = new Map<number, number>();
  // Two versions of a chain may take places, one for each kind of search.
  const fresh = (seq: number): boolean => {
    const current = resolve(seq)?.entry.seq;
    return current !== undefined && (seen.set(current, (seen.get(current) ?? 0) + 1).get(current) as number) <= 2;
  };
  const hits = searchBoth(query, "record", plan.scope === "everyone" ? 3 * SEARCHED : SEARCHED, fresh);
  for (const owner of plan.scope === "group" ? [GROUP] : named) {
    const newest = recordsByOwner.backwards(lens.view, [owner], { through: lens.position });
    hits.push(...currentOf(first(newest, 20 * PER_OWNER), PER_OWNER));
  }
  const owners = (): string[] =>
    plan.scope === "people" ? [...named] : [GROUP, ...roster.ids().slice(0, MOST_SHELVED)];
  const shelved = plan.shelf ? currentOf(currentOnShelf(lens, owners(), plan.shelf), MOST_SHELVED) : [];

  return (anchors = []) => {
    const gains = new Map(shelved.map((seq) => [seq, SHELVED]));
    for (const [rank, message] of anchors.entries()) {
      for (const { seq, type } of citing(lens, message)) {
        if (type === "record" && !gains.has(seq)) gains.set(seq, ANCHORED / (rank + 1));
      }
    }
    const seqs = [...new Set([...hits, ...gains.keys()])];
    const best = new Map<number, FoundRecord>();
    for (const [at, match] of matchesOf(query, "record", plan.terms, seqs).entries()) {
      const [record, gain] = [resolve(seqs[at] as number), gains.get(seqs[at] as number)];
      if (!record) continue;
      const { owner, source } = record.row;
      const asked = named.has(owner) || (owner === GROUP && plan.scope === "group");
      if (!isRelated(match) && gain === undefined && !(asked && plan.topic.length === 0)) continue;
      const score = strengthOf(match) + (gain ?? 0) + (asked ? OWNED : named.has(source) ? SOURCED : 0);
      if (score <= (best.get(record.entry.seq)?.score ?? -1)) continue;
      best.set(record.entry.seq, { citedBefore: citedBefore(lens, record.entry), match, score, ...record });
    }
    return [...best.values()].sort((a, b) => b.score - a.score || b.entry.seq - a.entry.seq);
  };
}

/** A hit on an old version counts for the current one, if both may be used, so that updates cannot crowd. */
function resolver({ lens, layers, filtered, passes }: Query): (seq: number) => Resolved | undefined {
  const resolved = new Map<number, Resolved | undefined>();
  const load = (entry: Entry): Resolved | undefined => {
    const row = lens.serves(entry) ? recordRow(lens, entry) : undefined;
    if (!row || !layers.has(row.layer)) return undefined;
    const cites = row.supports.slice(-MOST_CITES).flatMap(({ id }) => lens.find(id)?.seq ?? []);
    return !filtered || cites.some(passes) ? { entry, row, cites } : undefined;
  };
  return (seq) => {
    const entry = lens.entry(seq);
    const standing = lens.reaches(entry) ? lens.standing(entry) : "withdrawn";
    const current = standing === "valid" ? seq : standing === "superseded" ? lens.currentVersion(entry) : undefined;
    if (current !== undefined && !resolved.has(current)) resolved.set(current, load(lens.entry(current)));
    return current === undefined ? undefined : resolved.get(current);
  };
}

function citedBefore(lens: Lens, { seq, chain }: Entry): number[] {
  const earlier = chain === undefined ? [] : chainOf(lens.view, chain, lens.position).filter((each) => each !== seq);
  return [...earlier.slice(0, 1), ...earlier.slice(1).slice(1 - MOST_CITES)]
    .map((each) => lens.entry(each))
    .filter((entry) => lens.reaches(entry) && lens.standing(entry) !== "withdrawn")
    .flatMap((entry) => tellersOf(lens.view, entry));
}

/** What is shown of a matter: its current version or, for history, how it began and its latest versions. */
export function versionsOf({ lens, plan }: Query, { entry, row }: FoundRecord): RecordRow[] {
  if (!plan.history && !plan.period) return [row];
  const versions = versionsOfRecord(lens, entry);
  const { period } = plan;
  // Asked about a period, the versions that held at some time in it, and the one that holds now.
  const held = versions.filter(({ time, seq }, at) => {
    if (plan.history || !period || seq === row.seq) return true;
    const next = versions[at + 1];
    return Date.parse(time) < period.to && (!next || Date.parse(next.time) > period.from);
  });
  return held.length > MOST_VERSIONS ? [...held.slice(0, 1), ...held.slice(1 - MOST_VERSIONS)] : held;
}
