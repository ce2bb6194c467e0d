/*
 * Term statistics for one viewer. If they counted hidden passages, a score would tell whether a word had been said in
 * private: say it in public, ask for it, and see how rare it seems.
 */
import { bodyDigest, type Entry, type Scope } from "@minutebook/core";
import { sharedAudiences } from "../people/audiences.js";
import type { Lens } from "../runtime/lens.js";
import type { Changes } from "../runtime/table.js";
import { scopeAt } from "../tether/standing.js";
import { type Field, INDEXES, privatePassages, scopesOf } from "./tables.js";

const ANY_SCOPE = "*";

export interface Statistics {
  passages: number;
  meanLength: number;
  /** 1 at each seq that was hidden from the viewer from the start. May be absent if none was. */
  hidden?: Uint8Array;
  /** Read once for each term, however many searches of one lens use it. */
  postingsOf(term: string): Postings;
}

export interface Postings {
  /** Of seq, posting, seq, posting…, hidden ones included. */
  runs: Uint32Array[];
  /** How many of the viewer's passages hold the term, and its rarity among them. */
  holding: number;
  idf: number;
}

const noneYet = (): Partial<Record<Field, Statistics>> => ({});

const keyOf = (scope: Scope): string => (scope.length > 1 ? bodyDigest(scope.join()) : (scope[0] as string));

export function notePassage(changes: Changes, field: Field, entry: Entry, terms: number): void {
  const scope = scopeAt(changes, entry, entry.seq);
  const audience = scope[0];
  if (audience === undefined) return;
  const key = [field, keyOf(scope)] as [Field, string];
  if (privatePassages.count(changes, key, entry.seq) === 0) scopesOf.add(changes, [field, audience], entry.seq);
  privatePassages.add(changes, key, entry.seq, terms);
  privatePassages.add(changes, [field, ANY_SCOPE], entry.seq, terms);
}

export function statisticsOf(lens: Lens, field: Field): Statistics {
  const byField = lens.once(noneYet);
  byField[field] ??= gather(lens, field);
  return byField[field];
}

function gather(lens: Lens, field: Field): Statistics {
  const { view, position } = lens;
  const { postings, lengths } = INDEXES[field];
  let passages = lengths.count(view, [], position);
  let terms = lengths.last(view, [], position)?.value ?? 0;
  let hidden: Uint8Array | undefined;
  const mark = (scope: string, isHidden: boolean): void => {
    const sign = isHidden ? -1 : 1;
    for (const run of privatePassages.runs(view, [field, scope], position)) {
      hidden ??= new Uint8Array(position + 1);
      for (let at = 0; at < run.length; at += 2) {
        hidden[run[at] as number] = Number(isHidden);
        passages += sign;
        terms += sign * (run[at + 1] as number);
      }
    }
  };
  // All that is private, less the viewer's own: a space may hold thousands of scopes, and a viewer is in few.
  if (lens.viewers) mark(ANY_SCOPE, true);
  const own = sharedAudiences(lens).flatMap((id) => [...scopesOf.forwards(view, [field, id], { through: position })]);
  for (const { seq } of own) {
    const scope = scopeAt(view, lens.entry(seq), seq);
    if (lens.admits(scope)) mark(keyOf(scope), false);
  }
  const read = new Map<string, Postings>();
  const load = (term: string): Postings => {
    const runs = postings.runs(view, [term], position);
    let holding = runs.reduce((sum, run) => sum + run.length / 2, 0);
    for (const run of hidden ? runs : []) {
      for (let at = 0; at < run.length; at += 2) holding -= hidden?.[run[at] as number] as number;
    }
    const found = { runs, holding, idf: Math.log(1 + (passages - holding + 0.5) / (holding + 0.5)) };
    read.set(term, found);
    return found;
  };
  return { passages, meanLength: terms / passages || 1, hidden, postingsOf: (term) => read.get(term) ?? load(term) };
}
