// Finds names in text.
import { foldName, LIMITS } from "@minutebook/core";

/** Scripts that put no space between words, or join endings to a name. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const PART_CHARS = 3;
const IN_WORD = /[\p{L}\p{M}\p{N}]/u;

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
