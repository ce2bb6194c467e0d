import { foldName, GROUP, LIMITS, MinutebookError, type Participant, type Person, quote } from "@minutebook/core";
import { rosterOf } from "../people/roster.js";
import type { Lens } from "../runtime/lens.js";

/** Scripts that put no space between words, or join endings to a name. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const PART_CHARS = 3;
const IN_WORD = /[\p{L}\p{M}\p{N}]/u;

/**
 * Every speaker and name that `name` stands for. An erasure cannot be undone, so a shared name is refused, and an alias
 * joins two speakers only if each has it for the other: anyone can claim a name. `claimed` are those it leaves apart.
 */
export function personNamed(lens: Lens, name: string): { person: Person; claimed: string[] } {
  const roster = rosterOf(lens);
  const people = roster.participants();
  const spoken = people.filter(({ spoke }) => spoke);
  const claims = (a: Participant, b: Participant): boolean => roster.aliasesOf(a.id).includes(b.id);
  const isSame = (a: Participant, b: Participant): boolean => a === b || (claims(a, b) && claims(b, a));

  const [first, ...rest] = bearersOf(spoken, name).length > 0 ? bearersOf(spoken, name) : bearersOf(people, name);
  if (first?.spoke && !rest.every((other) => isSame(first, other))) {
    const ids = [first, ...rest].map(({ id }) => quote(id)).join(", ");
    throw new MinutebookError("invalid", `${quote(name)} may mean any of ${ids}. Name one of these speakers.`, {
      field: "speaker",
    });
  }
  const found = first ? people.filter((each) => isSame(first, each)) : [];
  const others = spoken.filter((each) => !found.includes(each));
  const taken = new Set(others.flatMap(({ id, name, aliases }) => [id, name, ...aliases]).map(foldName));
  const shown = found.flatMap(({ name, aliases }) => [name, ...aliases]).filter((each) => !taken.has(foldName(each)));
  const own = first ? [...found.map(({ id }) => id), ...shown] : [name];
  // A record may spell its owner in another letter case.
  const folded = new Set(own.map(foldName));
  const spellings = people.filter(({ id, spoke }) => !spoke && folded.has(foldName(id))).map(({ id }) => id);
  const tied = new Set(found.flatMap(({ id }) => roster.identitiesOf(id)));
  return {
    person: {
      speakers: found.filter(({ spoke }) => spoke).map(({ id }) => id),
      names: [...new Set([...own, ...spellings])].filter((each) => each !== GROUP),
    },
    claimed: others.filter(({ id }) => tied.has(id)).map(({ id }) => id),
  };
}

/** An id counts before a name that someone chose, and the exact spelling before another letter case. */
function bearersOf(people: readonly Participant[], name: string): Participant[] {
  const ids = ({ id }: Participant): string[] => [id];
  const chosen = ({ name, aliases }: Participant): string[] => [name, ...aliases];
  for (const namesOf of [ids, chosen]) {
    for (const form of [String, foldName]) {
      const bearers = people.filter((each) => namesOf(each).some((other) => form(other) === form(name)));
      if (bearers.length > 0) return bearers;
    }
  }
  return [];
}

/** Whether a text holds one of the names as a whole word, in any letter case unless `form` keeps it. */
export function nameTest(
  names: readonly string[],
  form: (text: string) => string = foldName,
): (text: string) => boolean {
  const folded = [...new Set(names.map((name) => form(name)))].filter((name) => name !== "");
  return (text) => {
    const haystack = form(text);
    return folded.some((name) => {
      for (let at = haystack.indexOf(name); at >= 0; at = haystack.indexOf(name, at + 1)) {
        if (!joins(haystack[at - 1], name[0]) && !joins(haystack[at + name.length], name.at(-1))) return true;
      }
      return false;
    });
  };
}

/** A short text with `[erased]` for each word of these names. */
export function withoutNames(text: string, names: readonly string[]): string {
  const isNamedIn = nameTest(withParts(names));
  return text
    .replace(/\S+/g, (word) => (isNamedIn(word) ? "[erased]" : word))
    .slice(0, Math.max(text.length, LIMITS.nameChars));
}

/** Shorter parts of a name, such as "de" or an initial, would match everywhere. */
export function withParts(names: readonly string[]): string[] {
  return [...names, ...names.flatMap((name) => name.split(/\s+/)).filter((part) => part.length >= PART_CHARS)];
}

function joins(neighbour = "", edge = ""): boolean {
  return [neighbour, edge].every((char) => IN_WORD.test(char) && !UNSPACED.test(char));
}

/** Every string in a JSON value. */
export function* stringsIn(value: unknown): Generator<string> {
  if (typeof value === "string") yield value;
  else if (typeof value === "object" && value !== null) for (const each of Object.values(value)) yield* stringsIn(each);
}
