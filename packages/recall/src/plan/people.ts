import type { Participant } from "@minutebook/core";
import { foldText, termsOf } from "@minutebook/views";

export interface Mention {
  participant: Participant;
  /** Where the name stands in the question. */
  start: number;
  end: number;
}

interface Word {
  folded: string;
  capitalised: boolean;
  start: number;
  end: number;
}

interface Name {
  participant: Participant;
  name: Word[];
  order: number;
}

const indexes = new WeakMap<readonly Participant[], Map<string, Name[]>>();

// Each Han, kana, Hangul or Thai character counts as a word, since nothing marks where a name ends in those scripts.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
/** Part of a name that fits more people than this is a title, such as "Aunty" or "Dr". */
const MOST_NAMESAKES = 2;
/** Further uses of a word in one question, and further names, are searched for as plain words. */
const MOST_REPEATS = 8;
const MOST_MENTIONS = 64;

/**
 * Whom a question names, in its order. Names match by whole words, never by likeness, so Dan is not Dana. Part of a
 * name ("Bisi" for "Aunty Bisi") counts unless a fuller match claims the same words.
 */
export function peopleNamed(question: string, roster: readonly Participant[]): Mention[] {
  const words = wordsOf(question);
  const index = indexOf(roster);
  const caseless = question === question.toLowerCase();
  const places = new Map<string, number[]>();
  for (const [at, { folded }] of words.entries()) {
    const known = places.get(folded) ?? [];
    if (known.length < MOST_REPEATS) places.set(folded, [...known, at]);
  }
  const matches = [...new Set([...places.keys()].flatMap((folded) => index.get(folded) ?? []))]
    .sort((a, b) => a.order - b.order)
    .flatMap(({ name, participant }) =>
      matchesOf(name, words, places, caseless).map((each) => ({ ...each, participant })),
    );
  const claims = words.map(() => ({ strength: 0, ids: new Set<string>() }));
  for (const { from, to, strength, participant } of matches) {
    for (const claim of claims.slice(from, to)) {
      claim.strength = Math.max(claim.strength, strength);
      if (claim.ids.size <= MOST_NAMESAKES) claim.ids.add(participant.id);
    }
  }
  const best = matches.filter(({ from, to, strength, whole }) => {
    const rivals = claims.slice(from, to);
    if (rivals.some((rival) => rival.strength > strength)) return false;
    return whole || new Set(rivals.flatMap(({ ids }) => [...ids])).size <= MOST_NAMESAKES;
  });
  return best
    .sort((a, b) => a.start - b.start)
    .slice(0, MOST_MENTIONS)
    .map(({ participant, start, end }) => ({ participant, start, end }));
}

/** Each name of a roster under each of its words. Made once, since reads share a roster. */
function indexOf(roster: readonly Participant[]): Map<string, Name[]> {
  let index = indexes.get(roster);
  if (index) return index;
  index = new Map();
  let order = 0;
  for (const participant of roster) {
    for (const text of new Set([participant.name, participant.id, ...participant.aliases])) {
      const named = { participant, name: wordsOf(text), order: order++ };
      for (const { folded } of named.name) {
        if (!index.get(folded)?.push(named)) index.set(folded, [named]);
      }
    }
  }
  indexes.set(roster, index);
  return index;
}

function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    folded: foldText(word),
    capitalised: /^\p{Lu}/u.test(word),
    start: index,
    end: index + word.length,
  }));
}

interface Match {
  /** Among the words. */
  from: number;
  to: number;
  start: number;
  end: number;
  whole: boolean;
  strength: number;
}

function matchesOf(
  name: readonly Word[],
  words: readonly Word[],
  places: ReadonlyMap<string, number[]>,
  caseless: boolean,
): Match[] {
  const matches: Match[] = [];
  for (const [from, { folded }] of name.entries()) {
    for (const at of places.get(folded) ?? []) {
      let length = 0;
      while (from + length < name.length && name[from + length]?.folded === words[at + length]?.folded) length++;
      const run = words.slice(at, at + length);
      const [first, last] = [run[0], run.at(-1)];
      const whole = length === name.length;
      if (
        first &&
        last &&
        isName(run, whole, caseless && name[from]?.capitalised === true, at === 0 && words[length]?.folded !== "s")
      ) {
        matches.push({
          from: at,
          to: at + length,
          start: first.start,
          end: last.end,
          whole,
          strength: 2 * length + Number(whole),
        });
      }
    }
  }
  return matches;
}

/** "Will" is a name in "What did Will say?", and not in "Will it rain?" or "What will Bo bring?". */
function isName(run: readonly Word[], whole: boolean, caseless: boolean, opens: boolean): boolean {
  const telling = run.filter(({ folded }) => termsOf(folded).length > 0);
  if (whole) return telling.length > 0 || (!opens && run.every((word) => word.capitalised && word.folded !== "i"));
  return telling.some((word) => word.folded.length > 2 && (word.capitalised || caseless));
}
