/*
 * "Hold it" names no subject, and "I'm on it" no date, so each has that of the version before. It is looked up when the
 * record is read. A stored copy would outlive the erasure of the message that told it.
 */
import { type DraftOf, type Entry, isLaterVersion } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { first } from "../runtime/page.js";
import type { Pair } from "../runtime/series.js";
import { chainOf, familyOf } from "../tether/standing.js";
import { chainMembers } from "../tether/tables.js";
import { type InheritedField, keyOfWords, recordsBySubject, recordsStating } from "./tables.js";

/** Of the versions that state a field, the last recorded. */
const LOOKED_AT = 200;

/** A record's own subject and due date, or else those of the nearest earlier version that is intact and in sight. */
export function subjectAndDueOf(
  lens: Lens,
  entry: Entry,
  record: DraftOf<"record">,
): { subject?: string; due?: string } {
  return {
    subject: record.subject ?? inherited(lens, entry, "subject"),
    due: record.due ?? (record.kind === "commitment" ? inherited(lens, entry, "due") : undefined),
  };
}

function inherited(lens: Lens, heir: Entry, field: InheritedField): string | undefined {
  const { view, position } = lens;
  const stating = recordsStating.backwards(view, [familyOf(view, heir.seq), field], { through: position });
  let nearest: Entry | undefined;
  for (const { seq } of first(stating, LOOKED_AT)) {
    const entry = lens.entry(seq);
    const isEarlier = (entry.chain ?? seq) === (heir.chain ?? heir.seq) && isLaterVersion(heir, entry);
    if (!isEarlier || (nearest && isLaterVersion(nearest, entry))) continue;
    if (lens.reaches(entry) && lens.standing(entry) !== "withdrawn") nearest = entry;
  }
  return nearest && lens.eventOf("record", nearest)?.[field];
}

/** The seqs of all records that state a subject or may inherit it, in log order. */
export function recordsPerhapsAbout({ view, position }: Lens, subject: string): number[] {
  const families = [...new Set(recordsBySubject.values(view, [keyOfWords(subject)], position))];
  const laterVersions = (family: number): number[] =>
    Array.from(chainMembers.forwards(view, [family], { through: position }), ({ seq }) => seq);
  return families.flatMap((family) => [family, ...laterVersions(family)]).sort((a, b) => a - b);
}

/** The current versions that inherit a subject from one of the latest records to state it, newest first, with their families. */
export function heirsOfSubject(lens: Lens, subject: string, most: number): Pair[] {
  const key = keyOfWords(subject);
  const families = new Map<number, number>();
  for (const { seq, value } of first(recordsBySubject.backwards(lens.view, [key], { through: lens.position }), most)) {
    const current = lens.currentVersion(lens.entry(seq));
    if (current !== undefined && current !== seq) families.set(current, value);
  }
  return Array.from(families, ([seq, value]) => ({ seq, value }))
    .filter(({ seq }) => {
      const entry = lens.entry(seq);
      const words = lens.eventOf("record", entry)?.subject ? undefined : inherited(lens, entry, "subject");
      return words !== undefined && keyOfWords(words) === key;
    })
    .sort((a, b) => b.seq - a.seq);
}

/** Whether the erasure at the lens's position may have taken something that a record inherited. */
export function mayHaveInheritedErased(lens: Lens, entry: Entry): boolean {
  const record = lens.eventOf("record", entry);
  if (!record || (record.subject && (record.due || record.kind !== "commitment"))) return false;
  const versions = chainOf(lens.view, entry.chain ?? entry.seq, lens.position);
  return versions.some((seq) => lens.entry(seq).erasedAt === lens.position);
}
