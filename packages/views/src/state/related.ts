/* The records that links lead to. Both lists are seqs in log order, for `listRecords` to filter. */
import { eventsByType } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { linksOf, successorsOf } from "../tether/links.js";
import { chainOf, familyOf } from "../tether/standing.js";
import { links } from "../tether/tables.js";

/** Every record that a link may have put in doubt. */
export function linkedRecords(lens: Lens): number[] {
  const { view, position } = lens;
  const found = new Set<number>();
  for (const { seq } of eventsByType.forwards(view, ["link"], { through: position })) {
    const link = view.get(links, [seq]);
    const current = link && lens.currentVersion(lens.entry(link.older));
    if (current !== undefined) found.add(current);
  }
  return [...found].sort((a, b) => a - b);
}

/** The versions of a record, and of all that surely replaced it or that it replaced. No way leads through a hidden one. */
export function relatedRecords(lens: Lens, id: string): number[] {
  const { view, position } = lens;
  const start = lens.find(id);
  const chainOfRecord = (seq: number): number => lens.entry(seq).chain ?? seq;
  const isInForce = (older: number, newer: number): boolean =>
    successorsOf(lens, lens.entry(older)).some(
      (each) => each.isSure && lens.admits(each.scope) && chainOfRecord(each.newer.seq) === chainOfRecord(newer),
    );
  const chains = new Set(start?.type === "record" ? [chainOfRecord(start.seq)] : []);
  for (const chain of chains) {
    for (const { older, newer } of linksOf(view, familyOf(view, chain), position)) {
      const ends = [older, newer].map(chainOfRecord);
      if (ends.includes(chain) && isInForce(older, newer)) for (const end of ends) chains.add(end);
    }
  }
  return [...chains].flatMap((chain) => chainOf(view, chain, position)).sort((a, b) => a - b);
}
