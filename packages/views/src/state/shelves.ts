/*
 * What a brief is made of. Each list is newest first, and looks at a bounded number of entries, so its cost does not
 * grow with the space. Records are shelved by sort, so that no number of facts can bury an instruction.
 */
import { type DraftOf, type Entry, GROUP } from "@minutebook/core";
import { eventsByType } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { first, merge } from "../runtime/page.js";
import type { Pair } from "../runtime/series.js";
import type { Changes } from "../runtime/table.js";
import { INDEXES } from "../search/tables.js";
import { standingAt } from "../tether/standing.js";
import { familyCuts, transitions } from "../tether/tables.js";
import { termsOf } from "../text/index.js";
import { heirsOfSubject } from "./inherited.js";
import { keyOfWords, recordsByShelf, type Shelf } from "./tables.js";

const LOOKED_AT = 500;
/** The earlier versions of a current record are passed over at next to no cost, so they do not count. */
const PASSED_OVER = 5000;
/** Of lists that matter less. */
const SAMPLED = 100;
/** The shelf of everyone's instructions. No name is empty. */
const ANYONE = "";

/** A record is shelved under its owner and its subject. An instruction or a promise is also under whoever gave it. */
export function shelve(changes: Changes, { seq, chain = seq }: Entry, record: DraftOf<"record">): void {
  const { owner, source, subject, kind } = record;
  const shelf = shelfOf(record);
  const names = new Set([owner, ...(subject === undefined ? [] : [keyOfWords(subject)])]);
  if (kind === "instruction" || kind === "commitment") names.add(source);
  if (kind === "commitment") names.add(GROUP);
  if (kind === "instruction") names.add(ANYONE);
  for (const name of names) recordsByShelf.add(changes, [name, shelf], seq, chain);
}

function shelfOf({ kind = "fact", progress = "open", layer }: DraftOf<"record">): Shelf {
  if (kind === "commitment" && progress !== "open") return "closed";
  return kind === "fact" && layer === "insight" ? "norm" : kind === "decision" ? "fact" : kind;
}

/** The current records of one sort about a person, a thing or the group. The group's instructions and norms hold for all. */
export function* currentOnShelf(lens: Lens, identities: readonly string[], shelf: Shelf): Generator<Entry> {
  const settled = new Set<number>();
  const on = (name: string): Generator<Pair> => unsettledOn(lens, name, shelf, settled);
  const heirs = (name: string): Pair[] =>
    heirsOfSubject(lens, name, LOOKED_AT).filter(({ seq }) => {
      const record = lens.eventOf("record", lens.entry(seq));
      return record && shelfOf(record) === shelf;
    });
  const own = identities.flatMap((name) => [on(name), on(keyOfWords(name)), heirs(name)]);
  yield* current(lens, merge(own, -1), LOOKED_AT, settled);
  const holdsForAll = (shelf === "instruction" || shelf === "norm") && !identities.includes(GROUP);
  if (holdsForAll) yield* current(lens, on(GROUP), LOOKED_AT, settled);
}

/** The current instructions, whoever gave them. */
export function currentInstructions(lens: Lens): Generator<Entry> {
  const settled = new Set<number>();
  return current(lens, unsettledOn(lens, ANYONE, "instruction", settled), SAMPLED, settled);
}

function* unsettledOn(lens: Lens, name: string, shelf: Shelf, settled: ReadonlySet<number>): Generator<Pair> {
  let left = PASSED_OVER;
  for (const pair of recordsByShelf.backwards(lens.view, [name, shelf], { through: lens.position })) {
    if (!settled.has(pair.value)) yield pair;
    else if (--left === 0) return;
  }
}

/** The current records that hold every word of a name. */
export function* currentWithWords(lens: Lens, name: string): Generator<Entry> {
  const { postings } = INDEXES.record;
  const lists = [...new Set(termsOf(name))].map((term) => ({
    term,
    list: postings.reader(lens.view, [term], lens.position),
  }));
  const [rarest] = lists.toSorted((a, b) => a.list.length - b.list.length);
  if (!rarest) return;
  const pairs = postings.backwards(lens.view, [rarest.term], { through: lens.position });
  for (const entry of current(lens, pairs, SAMPLED)) {
    if (lists.every(({ list }) => list.seqAt(list.rank(entry.seq) - 1) === entry.seq)) yield entry;
  }
}

/** `settled` gains each family of which the one current version has been found. */
function* current(lens: Lens, pairs: Iterable<Pair>, most: number, settled?: Set<number>): Generator<Entry> {
  const { view, position } = lens;
  for (const { seq, value } of first(pairs, most)) {
    if (lens.untilMs === Infinity && standingAt(view, seq, position) !== "valid") continue;
    const entry = lens.entry(seq);
    if (!lens.serves(entry)) continue;
    if (settled && familyCuts.count(view, [value], position) === 0) settled.add(value);
    yield entry;
  }
}

/** The verdicts that have fallen since a time of recording, and have not risen. */
export function* fallenSince(lens: Lens, sinceMs: number): Generator<Entry> {
  const seen = new Set<number>();
  for (const { seq, value } of first(transitions.backwards(lens.view, [], { through: lens.position }), SAMPLED)) {
    const entry = lens.entry(value);
    if (entry.type !== "verdict" || seen.has(value)) continue;
    if (lens.entry(seq).recordedAtMs < sinceMs) return;
    seen.add(value);
    if (lens.reaches(entry) && lens.standing(entry) === "withdrawn") yield entry;
  }
}

/** The last that the viewer may see. */
export function latestMessage(lens: Lens): Entry | undefined {
  for (const { seq } of first(eventsByType.backwards(lens.view, ["message"], { through: lens.position }), LOOKED_AT)) {
    const entry = lens.entry(seq);
    if (lens.sees(entry)) return entry;
  }
  return undefined;
}
