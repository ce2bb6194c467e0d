import type { Participant } from "@minutebook/core";
import { foldText, termsOf } from "@minutebook/views";
import type { Span } from "./rewrite.js";

export interface Mention extends Span {
  participant: Participant;
}

interface Word extends Span {
  folded: string;
  capitalised: boolean;
}

/** A participant's name from one of its words on. */
interface NamePart {
  participant: Participant;
  rest: Word[];
  /** How many words the whole name has. */
  length: number;
}

/** Made once for a roster, since reads share one. */
const indexes = new WeakMap<readonly Participant[], Map<string, NamePart[]>>();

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
  const index = indexes.get(roster) ?? indexOf(roster);
  const caseless = question === question.toLowerCase();
  const uses = new Map<string, number>();
  const mentions: Mention[] = [];
  for (let at = 0; at < words.length && mentions.length < MOST_MENTIONS; ) {
    const { folded, start } = words[at] as Word;
    uses.set(folded, (uses.get(folded) ?? 0) + 1);
    const parts = (uses.get(folded) as number) > MOST_REPEATS ? [] : (index.get(folded) ?? []);
    const matches = parts.flatMap(({ participant, rest, length }) => {
      const differs = rest.findIndex((word, offset) => word.folded !== words[at + offset]?.folded);
      const run = words.slice(at, at + (differs < 0 ? rest.length : differs));
      const whole = run.length === length;
      const opens = at === 0 && words[run.length]?.folded !== "s";
      const strength = 2 * run.length + Number(whole);
      return isName(run, whole, caseless && rest[0]?.capitalised === true, opens)
        ? { participant, run, whole, strength }
        : [];
    });
    const best = matches.reduce((one, other) => (one && one.strength >= other.strength ? one : other), matches[0]);
    const bearers = new Set(
      matches.filter(({ strength }) => strength === best?.strength).map((each) => each.participant),
    );
    const run = best && (best.whole || bearers.size <= MOST_NAMESAKES) ? best.run : [];
    for (const participant of run.length > 0 ? bearers : [])
      mentions.push({ participant, start, end: (run.at(-1) as Word).end });
    at += run.length || 1;
  }
  return mentions.slice(0, MOST_MENTIONS);
}

function indexOf(roster: readonly Participant[]): Map<string, NamePart[]> {
  const index = new Map<string, NamePart[]>();
  for (const participant of roster) {
    for (const name of [...new Set([participant.name, participant.id, ...participant.aliases])].map(wordsOf)) {
      for (const [at, { folded }] of name.entries()) {
        const part = { participant, rest: name.slice(at), length: name.length };
        if (!index.get(folded)?.push(part)) index.set(folded, [part]);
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

/** "Will" is a name in "What did Will say?", and not in "Will it rain?" or "What will Bo bring?". */
function isName(run: readonly Word[], whole: boolean, caseless: boolean, opens: boolean): boolean {
  const telling = run.filter(({ folded }) => termsOf(folded).length > 0);
  if (whole) return telling.length > 0 || (!opens && run.every((word) => word.capitalised && word.folded !== "i"));
  return telling.some((word) => word.folded.length > 2 && (word.capitalised || caseless));
}
