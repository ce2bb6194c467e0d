/*
 * What an erasure takes with it.
 *
 *   asked for ─► other edits ─► records, summaries, receipts ─► verdicts with no other ground ─► notes on any of them
 *
 * 1. Refs point backwards, so one pass in log order finds it all.
 * 2. An event goes with its source only if it was recorded before the source was erased. So the answer does not change
 *    as the log grows, and a node that replays a finished erasure finds nothing to add.
 */
import { DEFINITIONS, type Entry, type Header, sourcesOf, statusOf } from "@minutebook/core";
import { erasedBy, headerAt, seqOf } from "../ledger/read.js";
import { eventsByType } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { Overlay } from "../runtime/rows.js";
import type { SpaceRows } from "../runtime/space.js";
import type { View } from "../runtime/table.js";
import { hasStatus } from "../tether/causes.js";
import { settle } from "../tether/settle.js";
import { chainOf, changedIn, familyOf, standingAt } from "../tether/standing.js";
import { strike } from "../tether/strikes.js";
import { grounds, repeats, restsOn } from "../tether/tables.js";

/** The events still to erase, in log order: `asked`, and all that goes with them or with an earlier erasure. */
export function erasureClosure(lens: Lens, asked: Iterable<number>): Entry[] {
  const { view, position } = lens;
  /** When each event went. For one that is only going now, never yet. */
  const gone = new Map<number, number>();
  for (const seq of asked) gone.set(seq, Infinity);
  for (const [seq, at] of erasuresIn(view, position)) gone.set(seq, at);
  for (const [seq, at] of [...gone]) {
    const { type, chain = seq } = lens.entry(seq);
    if (type === "message") for (const edit of chainOf(view, chain, at)) if (!gone.has(edit)) gone.set(edit, Infinity);
  }

  const toErase: Entry[] = [];
  let first = position + 1;
  for (const seq of gone.keys()) first = Math.min(first, seq);
  /** A Writer that ran before this position may have been shown something that is gone. */
  let shownUntil = 0;
  /** By a message, the gone records that it repeats. */
  const repeated = new Map<number, number[]>();
  for (let seq = first; seq <= position; seq++) {
    const entry = lens.entry(seq);
    if (!gone.has(seq) && entry.type !== "message") {
      const follows =
        entry.type === "writer_run"
          ? seq < shownUntil && mayQuote(lens, entry)
          : isDerived(lens, entry, gone) ||
            copiedFrom(view, entry, repeated).some((each) => (gone.get(each) ?? 0) > seq);
      if (follows) gone.set(seq, Infinity);
    }
    const at = gone.get(seq) ?? 0;
    if (at === Infinity) toErase.push(entry);
    for (const message of at > 0 && entry.type === "record" ? repeats.values(view, [seq], position) : [])
      repeated.set(message, [...(repeated.get(message) ?? []), seq]);
    if (entry.type === "message" || entry.type === "record") shownUntil = Math.max(shownUntil, at);
  }
  return toErase;
}

export function erasedSeqs({ view, row }: SpaceRows): Set<number> {
  return new Set(Array.from(erasuresIn(view, row.head), ([seq]) => seq));
}

function* erasuresIn(view: View, through: number): Generator<[erased: number, erasure: number]> {
  for (const { seq } of eventsByType.forwards(view, ["erasure"], { through }))
    for (const erased of erasedBy(view, seq)) yield [erased, seq];
}

function mayQuote(lens: Lens, entry: Entry): boolean {
  const run = lens.eventOf("writer_run", entry);
  return run?.error !== undefined || run?.dropped !== undefined;
}

function isDerived({ view, position }: Lens, { seq, type }: Entry, gone: ReadonlyMap<number, number>): boolean {
  const wentAfter = (source: number, citedAt: number): boolean => (gone.get(source) ?? 0) > citedAt;
  if (type !== "verdict") return subjectsOf(headerAt(view, seq)).some((id) => wentAfter(seqOf(view, id), seq));
  for (const late of restsOn.forwards(view, [seq], { through: position }))
    if (wentAfter(late.value, late.seq)) return true;
  const sets = view.get(grounds, [seq])?.sets ?? [[]];
  return sets.every((set) => set.some((support) => wentAfter(support, seq)));
}

/** A record that a repeat holds up still has its first message's words. So has a version made from it, which cites the repeat. */
function copiedFrom(view: View, { seq, type, chain }: Entry, repeated: ReadonlyMap<number, number[]>): number[] {
  if (type !== "record" || chain === undefined || repeated.size === 0) return [];
  const cited = view.get(grounds, [seq])?.sets[0] ?? [];
  return cited
    .flatMap((message) => repeated.get(message) ?? [])
    .filter((each) => familyOf(view, each) === familyOf(view, seq));
}

function subjectsOf(header: Header): readonly string[] {
  return DEFINITIONS[header.type].about?.(header) ?? sourcesOf(header);
}

/** The verdicts that an erasure would withdraw, by the real rules, in memory. Use it in the lens's own turn. */
export function verdictsFallingWith(lens: Lens, toErase: readonly Entry[]): string[] {
  const changes = new Overlay(lens.view);
  const at = lens.position + 1;
  const struck = toErase.filter(hasStatus).map(({ seq }) => seq);
  for (const seq of struck) strike(changes, at, seq);
  settle(changes, at, struck);
  return changedIn(changes, lens.position, at)
    .map((seq) => lens.entry(seq))
    .filter(({ type, seq }) => type === "verdict" && statusOf(standingAt(changes, seq, at)) === "withdrawn")
    .map(({ id }) => id);
}
