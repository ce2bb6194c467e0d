import { foldName, type Participant } from "@minutebook/core";

export const TICKET = /\b[A-Z]{2,}-\d+\b|#\d{2,}/;

/**
 * Whom a name means: the one participant with that id, display name or first name, in any letter case.
 * An alias stays as it is, so that withdrawing it parts the two again. Names are never matched by likeness.
 */
export function participantNamed(name: string, roster: readonly Participant[]): string | undefined {
  const folded = foldName(name);
  const exact = roster.filter(({ id, name }) => foldName(id) === folded || foldName(name) === folded);
  const found = exact.length > 0 ? exact : roster.filter(({ name }) => foldName(name).split(/\s/)[0] === folded);
  if (found.length === 1) return found[0]?.id;
  return roster.flatMap(({ aliases }) => aliases).find((alias) => foldName(alias) === folded);
}
