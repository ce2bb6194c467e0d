/*
 * What later statements do to a verdict.
 *
 * 1. A message or record fails the verdict that rests on it once it has a successor that withdraws, unless the verdict
 *    *heeds* that: it cites the newer record or a message that told or repeated it, or was confirmed in their light.
 * 2. The stored standing counts only the successors that the verdict's whole audience may know of. One that fewer may
 *    know of withdraws the verdict for those readers alone, so the others learn nothing.
 */
import { type Entry, type Scope, type Standing, type Status, statusOf, statusOfSet } from "@minutebook/core";
import type { View } from "../runtime/table.js";
import {
  type Moment,
  momentAt,
  type Successor,
  standingRepeatOf,
  statingMessages,
  successorsOf,
  tellersOf,
} from "./links.js";
import { type Supports, standingAt, supportsOf, versionAt } from "./standing.js";
import { confirmations, isPremise, type Node, privateNews, recordsByMessage, restsOnTalk } from "./tables.js";

/** Who weighs: which successors they may know of, and how each node stands for them. */
export interface Reader {
  knows(scope: Scope): boolean;
  standing(node: Node): Standing;
}

/** A space at a position, for certain readers. A lens is one. */
export interface Viewpoint extends Moment {
  entry(seq: number): Entry;
  admits(scope: Scope): boolean;
}

export class Weighing {
  readonly supports: Supports;
  readonly #at: Moment;
  readonly #verdict: number;
  readonly #successors = new Map<Node, Successor[]>();
  /** For each record that it heeds, the messages through which, or the record itself. */
  #heeded: Map<number, number[]> | undefined;

  constructor(at: Moment, verdict: number) {
    this.#at = at;
    this.#verdict = verdict;
    this.supports = supportsOf(at.view, verdict, at.position);
  }

  /** The status of its best set of supports, with the late ones joined to it. */
  status(reader: Reader): Status {
    const ofSet = (set: Node[]): Status => statusOfSet(set.map((node) => this.statusOf(node, reader)));
    const sets = this.supports.sets.map(ofSet);
    const best = (["valid", "pending"] as const).find((status) => sets.includes(status)) ?? "withdrawn";
    return statusOfSet([best, ofSet(this.supports.late)]);
  }

  /** What one support is worth to this verdict. */
  statusOf(support: Node, reader: Reader): Status {
    const standing = reader.standing(support);
    const successors = this.successorsOf(support);
    if (successors.length === 0 || standing === "withdrawn") return statusOf(standing);
    // An edit, or an update under rules 1, cannot be heeded.
    const isFinal = ({ older, isSure, withdraws }: Successor): boolean =>
      older.seq !== support || (isSure && !withdraws);
    if (standing === "superseded" && successors.some(isFinal)) return "withdrawn";
    return this.unheeded(support).some(({ scope }) => reader.knows(scope)) ? "withdrawn" : "valid";
  }

  successorsOf(support: Node): Successor[] {
    if (isPremise(support)) return [];
    const { view, position } = this.#at;
    const successors = this.#successors.get(support) ?? successorsOf(this.#at, versionAt(view, support, position));
    this.#successors.set(support, successors);
    return successors;
  }

  unheeded(support: Node): Successor[] {
    return this.successorsOf(support).filter(({ older, newer, withdraws }) => {
      if (!withdraws) return false;
      // A record that was only put in other words has no newer message to cite.
      const own = older.seq === support ? statingMessages(this.#at.view, older) : [];
      return (this.#heededRecords().get(newer.seq) ?? []).every((through) => own.includes(through));
    });
  }

  #heededRecords(): Map<number, number[]> {
    if (this.#heeded) return this.#heeded;
    const { view, position } = this.#at;
    const heeded = new Map<number, number[]>();
    const note = (record: number, through: number): void => {
      if (!heeded.get(record)?.push(through)) heeded.set(record, [through]);
    };
    const confirmed = Array.from(confirmations.forwards(view, [this.#verdict], { through: position }), (c) => c.value);
    for (const node of [...this.supports.all, ...confirmed]) {
      note(node, node);
      for (const { seq, value: record } of recordsByMessage.forwards(view, [node], { through: position })) {
        if (seq !== record || tellersOf(view, versionAt(view, record, position)).includes(node)) note(record, node);
      }
    }
    this.#heeded = heeded;
    return heeded;
  }
}

export function hasPrivateNews(view: View, node: Node, position: number): boolean {
  return !isPremise(node) && privateNews.last(view, [node], position)?.value === 1;
}

const weighed = new WeakMap<Viewpoint, Map<Node, Standing>>();

/** The standing of a node for the readers of a lens. `until` plays no part. */
export function standingFor(lens: Viewpoint, node: Node): Standing {
  const { view, position } = lens;
  if (!hasPrivateNews(view, node, position)) return standingAt(view, node, position);
  const known = weighed.get(lens) ?? new Map<Node, Standing>();
  weighed.set(lens, known);
  const open = new Set(known.has(node) ? [] : [node]);
  for (const each of open) {
    for (const support of supportsOf(view, each, position).all)
      if (!known.has(support) && hasPrivateNews(view, support, position)) open.add(support);
  }
  // Oldest first, so that nothing recurses.
  for (const each of [...open].sort((a, b) => a - b)) {
    const status = weighingOf(lens, each).status(readerOf(lens));
    known.set(each, statusOfSet([status, standingAt(view, each, position)]));
  }
  return known.get(node) as Standing;
}

export function readerOf(lens: Viewpoint): Reader {
  return { knows: (scope) => lens.admits(scope), standing: (node) => standingFor(lens, node) };
}

const weighings = new WeakMap<Viewpoint, Map<number, Weighing>>();

/** Kept, since each of a verdict's thousands of causes may ask for it. */
export function weighingOf(lens: Viewpoint, verdict: number): Weighing {
  const known = weighings.get(lens) ?? new Map<number, Weighing>();
  const weighing = known.get(verdict) ?? new Weighing(momentAt(lens.view, lens.position), verdict);
  weighings.set(lens, known.set(verdict, weighing));
  return weighing;
}

/**
 * The later statements that have replaced a message or record, or put it in doubt, of those that the lens reaches. Each
 * comes with the message that told it.
 */
export function newerStatements(lens: Viewpoint, statement: Entry): (Successor & { message: Entry })[] {
  return successorsOf(lens, statement)
    .filter(({ scope }) => lens.admits(scope))
    .map((successor) => ({ ...successor, message: tellingMessage(lens, successor.newer) }));
}

/** The message to name for a record: the one that told it, or a repeat if that has fallen. */
export function tellingMessage(lens: Viewpoint, record: Entry): Entry {
  const { view, position } = lens;
  const told = tellersOf(view, record).at(-1) as number;
  const hasFallen = standingAt(view, told, position) !== "valid";
  return (hasFallen ? standingRepeatOf(view, record, position) : undefined) ?? lens.entry(told);
}

/** Whether a later message can bring an item down: it is a record, or a verdict that rests on what was said. */
export function canBeOvertaken(view: View, { type, seq }: Entry): boolean {
  return type === "record" || (type === "verdict" && view.get(restsOnTalk, [seq]) === true);
}

/** The seq of the first message that an item rests on, directly or not. */
export function firstMessageUnder({ view, position }: Viewpoint, item: Entry): number {
  let first = Infinity;
  const reached = new Set([item.seq]);
  for (const node of reached) {
    const entry = isPremise(node) ? undefined : versionAt(view, node, position);
    if (entry?.type === "message") first = Math.min(first, node);
    if (entry && canBeOvertaken(view, entry))
      for (const each of supportsOf(view, node, position).all) reached.add(each);
  }
  return first;
}
