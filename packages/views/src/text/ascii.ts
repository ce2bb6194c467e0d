// The fast path for ASCII. A short word is read as a number, which finds its term without cutting the word out.
import { englishTerm } from "./english.js";

const WORD = /\d+(?:\.\d+)+|[a-z0-9]+(?:'[a-z]+)*/iy;
const [APOSTROPHE, DOT] = [0x27, 0x2e];

/** From 1 to 36 for a digit or a letter of either case, and 0 for any other character. */
const VALUES = Uint8Array.from({ length: 128 }, (_, unit) => Number.parseInt(String.fromCharCode(unit), 36) + 1);
const [BASE, LAST_DIGIT] = [37, 10];
/** The most characters whose number is exact. */
const SHORT = 10;

const SLOTS = 2 ** 15;
/** A short word takes its slot from whichever had it. */
const numbers = new Float64Array(SLOTS);
const terms = new Array<string>(SLOTS).fill("");
const knownTerms = new Map<string, string>();

/** Adds the terms of a text's ASCII words. A word is cut at `longest`. */
export function pushAsciiTerms(text: string, longest: number, found: string[]): void {
  // In the bundle a module's constants are variables, which the loop would fetch anew for each character.
  const [values, base, length] = [VALUES, BASE, text.length];
  for (let start = 0, end = 0; start < length; start = end + 1) {
    let [number, hash, unit, last] = [0, 0, 0, 0];
    for (end = start; end < length; end++) {
      unit = text.charCodeAt(end);
      const value = unit < 128 ? (values[unit] as number) : 0;
      if (value === 0) break;
      number = number * base + value;
      hash = Math.imul(hash + value, 0x9e3779b1);
      last = value;
    }
    if (end === start) continue;
    let term: string;
    if (end - start > SHORT || unit === APOSTROPHE || (unit === DOT && last <= LAST_DIGIT)) {
      WORD.lastIndex = start;
      WORD.test(text);
      term = termOf(text.slice(start, Math.min(WORD.lastIndex, start + longest)));
      end = WORD.lastIndex - 1;
    } else {
      const slot = hash >>> 17;
      if (numbers[slot] !== number) terms[slot] = termOf(text.slice(start, end));
      numbers[slot] = number;
      term = terms[slot] as string;
    }
    if (term !== "") found.push(term);
  }
}

function termOf(word: string): string {
  let term = knownTerms.get(word);
  if (term === undefined) {
    // A long slice of a message keeps the whole message alive, so the map holds a copy.
    const copy = Buffer.from(word, "latin1").toString("latin1");
    term = englishTerm(copy.toLowerCase());
    if (knownTerms.size >= SLOTS) knownTerms.clear();
    knownTerms.set(copy, term);
  }
  return term;
}
