import { ratcliffRatio } from "./ratcliff.js";

/** From 0 to 1. */
export type Similarity = (first: string, second: string) => number;

/** These scripts put no spaces between words, so each character counts as one. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const NEGATION = new RegExp(
  [
    "(?<![\\p{L}-])(?:not|no|never|cannot|neither|nobody|nothing|used to|stopped|\\p{L}+n't)(?![\\p{L}-])",
    "(?<!\\p{L})(?:nicht|kein\\p{L}*|nie|pas|jamais|nunca|não|non|niet|не|нет|никогда|δεν|لا|ليس|לא|नहीं|안)(?![\\p{L}\\p{M}-])",
    "[不没沒未]|ない|ません|않|ไม่",
  ].join("|"),
  "u",
);
const NUMBERS = "two three four five six seven eight nine ten eleven twelve".split(" ");
const MONTH =
  /\b(?:january|february|march|april|june|july|august|september|october|november|december)\b|(?<=\d |\b(?:in|of|by|from|until|since|before) )may\b|\bmay(?= \d)/g;
const WEEKDAY = /\b(?:mon|tues|wednes|thurs|fri|satur|sun)day(?!,? \d{1,2} [a-z]+ \d{4})/g;

/** SpeakerMem-R1's measure. It scores a negated fact or a wrong date almost as well as the right one. */
export const similarity: Similarity = (first, second) => {
  const tokens = (text: string): string[] => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return blend(tokens(first), tokens(second));
};

/** The same blend over the words of any script, and 0 where polarity, numbers or dates differ. */
export const strictSimilarity: Similarity = (first, second) => {
  const [a, b] = [fold(first), fold(second)];
  if (NEGATION.test(a) !== NEGATION.test(b) || figuresOf(a) !== figuresOf(b)) return 0;
  return blend(a.match(WORD) ?? [], b.match(WORD) ?? []);
};

function blend(a: readonly string[], b: readonly string[]): number {
  if (a.length === 0 || b.length === 0) return 0;
  const [first, second] = [new Set(a), new Set(b)];
  const shared = [...first].filter((token) => second.has(token)).length;
  return (0.6 * 2 * shared) / (first.size + second.size) + 0.4 * ratcliffRatio(a.join(" "), b.join(" "));
}

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase().replaceAll("’", "'");
}

/** The numbers, months and weekdays of a text. A weekday in front of a full date adds nothing to it. */
function figuresOf(text: string): string {
  const digits = text
    .replace(/(?<=\d),(?=\d{3}\b)/g, "")
    .match(/\p{Nd}+(?:[.:]\p{Nd}+)*|[〇一二三四五六七八九十百千万]+/gu);
  const spelled = (text.match(/[a-z]+/g) ?? []).flatMap((word) =>
    NUMBERS.includes(word) ? [String(NUMBERS.indexOf(word) + 2)] : [],
  );
  const all = [...(digits ?? []), ...spelled, ...(text.match(MONTH) ?? []), ...(text.match(WEEKDAY) ?? [])];
  return [...new Set(all)].sort().join(" ");
}
