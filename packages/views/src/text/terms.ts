import { pushAsciiTerms } from "./ascii.js";
import { fold, NOT_ASCII, pushGrams, TOKEN, withoutArticle } from "./scripts.js";

/** Raise it whenever `termsOf` or `passagesOf` would answer differently: the views then rebuild. */
export const ANALYSER_VERSION = 2;

const TERM_UNITS = 64;

/** The terms by which a text is found, in order and with repeats. The same for a message and for a question. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  if (!NOT_ASCII.test(text)) {
    pushAsciiTerms(text, TERM_UNITS, terms);
    return terms;
  }
  for (const [token, unspaced, emoji] of fold(text).matchAll(TOKEN)) {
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
