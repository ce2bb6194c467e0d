import { pushAsciiTerms } from "./ascii.js";
import { fold, NOT_ASCII, pushGrams, TOKEN, withoutArticle } from "./scripts.js";

/** Raise it whenever `termsOf` or `passagesOf` would answer differently: the views then rebuild. */
export const ANALYSER_VERSION = 2;

const TERM_UNITS = 64;
/** Curly quotes, dashes and signs such as £ are part of no term, so they need not take a text off the fast path. */
const BEYOND_PUNCTUATION = /[\u00c0-\u1fff\u2070-\uffff]/;

/** The terms by which a text is found, in order and with repeats. The same for a message and for a question. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  const folded = NOT_ASCII.test(text) ? fold(text) : undefined;
  if (folded === undefined || !BEYOND_PUNCTUATION.test(folded)) {
    pushAsciiTerms(folded ?? text, TERM_UNITS, terms);
    return terms;
  }
  for (const [token, unspaced, emoji] of folded.matchAll(TOKEN)) {
    if (unspaced) pushGrams(token, terms);
    else if (emoji) terms.push(token);
    else if (NOT_ASCII.test(token)) terms.push(clip(withoutArticle(token.replace(/'s$/, ""))));
    else pushAsciiTerms(token, TERM_UNITS, terms);
  }
  return terms;
}

function clip(word: string): string {
  if (word.length <= TERM_UNITS) return word;
  const splitsPair = (word.codePointAt(TERM_UNITS - 1) ?? 0) > 0xffff;
  return word.slice(0, splitsPair ? TERM_UNITS - 1 : TERM_UNITS);
}
