/*
 * What later statements do to a verdict.
 *
 * 1. A message or record fails the verdict that rests on it once it has a successor that withdraws, unless the verdict
 *    *heeds* that: it cites the newer record or a message that told or repeated it, or was confirmed in their light.
 * 2. The stored standing counts only the successors that the verdict's whole audience may know of. One that fewer may
 *    know of withdraws the verdict for those readers alone, so the others learn nothing.
 */
import { type Scope, type Standing, type Status, statusOf, statusOfSet } from "@minutebook/core";
import type { View } from "../runtime/table.js";
import * as links from "./links.js";
import { standingAt, supportsOf, versionAt } from "./standing.js";
import { confirmations, isPremise, type Node, privateNews, recordsByMessage } from "./tables.js";

/** The graph at one moment, for readers who may know of some successors. It keeps what it has worked out. */
export class Weighing {
  readonly #at: links.Moment;
  readonly #knows: (scope: Scope) => boolean;
  readonly #standings = new Map<Node, Standing>();
  readonly #successors = new Map<Node, links.Successor[]>();
  readonly #heeded = new Map<number, Map<number, number[]>>();

  constructor(at: links.Moment, knows: (scope: Scope) => boolean) {
    this.#at = at;
    this.#knows = knows;
  }

  /** The stored standing, unless private news makes it worse for these readers. */
  standing(node: Node): Standing {
    const { view, position } = this.#at;
    const isOpen = (each: Node): boolean => !this.#standings.has(each) && hasPrivateNews(view, each, position);
    const open = new Set([node].filter(isOpen));
    for (const each of open)
      for (const support of supportsOf(view, each, position).all.filter(isOpen)) open.add(support);
    // Oldest first, so that nothing recurses.
    for (const each of [...open].sort((a, b) => a - b)) {
      const status = this.status(each, (support) => this.standing(support));
      this.#standings.set(each, statusOfSet([status, standingAt(view, each, position)]));
    }
    return this.#standings.get(node) ?? standingAt(view, node, position);
  }

  /** The status of a verdict's best set of supports, with the late ones joined to it. */
  status(verdict: number, standingOf: (support: Node) => Standing): Status {
    const { sets, late } = supportsOf(this.#at.view, verdict, this.#at.position);
    const ofSet = (set: Node[]): Status => statusOfSet(set.map((node) => this.worth(verdict, node, standingOf(node))));
    const statuses = sets.map(ofSet);
    const best = (["valid", "pending"] as const).find((status) => statuses.includes(status)) ?? "withdrawn";
    return statusOfSet([best, ofSet(late)]);
  }

  /** What one support is worth to a verdict. */
  worth(verdict: number, support: Node, standing = this.standing(support)): Status {
    const successors = this.successorsOf(support);
    if (successors.length === 0 || standing === "withdrawn") return statusOf(standing);
    // An edit, or an update under rules 1, cannot be heeded.
    const isFinal = ({ older, isSure, withdraws }: links.Successor): boolean =>
      older.seq !== support || (isSure && !withdraws);
    if (standing === "superseded" && successors.some(isFinal)) return "withdrawn";
    return this.unheeded(verdict, support).some(({ scope }) => this.#knows(scope)) ? "withdrawn" : "valid";
  }

  /** Whoever may know of them. */
  successorsOf(node: Node): links.Successor[] {
    if (isPremise(node)) return [];
    const { view, position } = this.#at;
    const successors = this.#successors.get(node) ?? links.successorsOf(this.#at, versionAt(view, node, position));
    this.#successors.set(node, successors);
    return successors;
  }

  /** The successors of a support that withdraw a verdict, for whoever may know of them. */
  unheeded(verdict: number, support: Node): links.Successor[] {
    return this.successorsOf(support).filter(({ older, newer, withdraws }) => {
      // A record that was only put in other words has no newer message to cite.
      const own = older.seq === support ? links.statingMessages(this.#at.view, older) : [];
      return withdraws && (this.#heededBy(verdict).get(newer.seq) ?? []).every((through) => own.includes(through));
    });
  }

  /** For each record that a verdict heeds, the messages through which, or the record itself. */
  #heededBy(verdict: number): Map<number, number[]> {
    const known = this.#heeded.get(verdict);
    if (known) return known;
    const { view, position } = this.#at;
    const heeded = new Map<number, number[]>();
    for (const node of [
      ...supportsOf(view, verdict, position).all,
      ...confirmations.values(view, [verdict], position),
    ]) {
      const told = [...recordsByMessage.forwards(view, [node], { through: position })].filter(
        ({ seq, value }) => seq !== value || links.tellersOf(view, versionAt(view, value, position)).includes(node),
      );
      for (const record of [node, ...told.map(({ value }) => value)])
        if (!heeded.get(record)?.push(node)) heeded.set(record, [node]);
    }
    this.#heeded.set(verdict, heeded);
    return heeded;
  }
}

export function hasPrivateNews(view: View, node: Node, position: number): boolean {
  return !isPremise(node) && privateNews.last(view, [node], position)?.value === 1;
}

const newWeighing = (lens: links.VisibleMoment): Weighing =>
  new Weighing(links.momentAt(lens.view, lens.position), (scope) => lens.admits(scope));

/** For the readers of a lens. `until` plays no part. */
export function weighingOf(lens: links.VisibleMoment): Weighing {
  return lens.once(newWeighing);
}

export function standingFor(lens: links.VisibleMoment, node: Node): Standing {
  const { view, position } = lens;
  return hasPrivateNews(view, node, position) ? weighingOf(lens).standing(node) : standingAt(view, node, position);
}

/** The later statements for which a verdict falls, of those that the lens's readers may know of. */
export function newsFor(
  lens: links.VisibleMoment,
  verdict: number,
  supports = supportsOf(lens.view, verdict, lens.position).all,
): links.Successor[] {
  return supports.flatMap((each) => weighingOf(lens).unheeded(verdict, each)).filter(({ scope }) => lens.admits(scope));
}
