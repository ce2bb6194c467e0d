import { type Entry, foldName, type MessageRow, type Participant } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { sharedAudiences } from "./audiences.js";
import { privateAppearances, Roster, rosterOf } from "./roster.js";
import { appearanceSeqs, PUBLIC_KEY } from "./tables.js";

/** Up to this many appearances in public, everyone is listed. */
const FEW_APPEARANCES = 500;
const MOST_AUDIENCES = 50;
/** A word in more names than this, such as "Dr", points to nobody. */
const MOST_NAMESAKES = 20;

const indexes = new WeakMap<Roster, Map<string, Set<string>>>();

/**
 * The people that a few messages of one audience may be about, for a Writer. In a space of thousands it is those who
 * speak or are named in them, so that reading a window costs the same however large the space has grown.
 *
 * @param everyone The same space and position as `lens`, as everyone may see it.
 */
export function peopleAround(
  lens: Lens,
  everyone: Lens,
  { scope }: Entry,
  messages: readonly MessageRow[],
): Participant[] {
  const all = rosterOf(everyone);
  const isFew = appearanceSeqs.count(lens.view, [PUBLIC_KEY], lens.position) <= FEW_APPEARANCES;
  if (isFew && scope.length === 0) return all.copyOfParticipants();
  const ids = isFew ? all.ids() : namedIn(all, messages).flatMap((id) => [id, ...all.aliasedTo(id)]);
  const seen = privateAppearances(lens, [...scope, ...sharedAudiences(lens, MOST_AUDIENCES)], FEW_APPEARANCES);
  return new Roster(lens, [...ids.flatMap((id) => all.appearancesOf(id)), ...seen]).copyOfParticipants();
}

function namedIn(roster: Roster, messages: readonly MessageRow[]): string[] {
  const index = indexOf(roster);
  const words = new Set(messages.flatMap(({ text }) => wordsOf(text)));
  const named = [...words].flatMap((word) => {
    const ids = index.get(word);
    return ids && ids.size <= MOST_NAMESAKES ? [...ids] : [];
  });
  return [...new Set([...messages.map(({ speaker }) => speaker), ...named])];
}

function indexOf(roster: Roster): Map<string, Set<string>> {
  let index = indexes.get(roster);
  if (index) return index;
  index = new Map();
  for (const { id, name, aliases } of roster.participants()) {
    for (const word of [id, name, ...aliases].flatMap(wordsOf)) index.set(word, (index.get(word) ?? new Set()).add(id));
  }
  indexes.set(roster, index);
  return index;
}

/** In scripts without spaces, each pair of characters. */
function wordsOf(text: string): string[] {
  const folded = foldName(text);
  const pairs = folded.matchAll(/(?=([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]{2}))/gu);
  return [...(folded.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []), ...Array.from(pairs, ([, pair = ""]) => pair)];
}
