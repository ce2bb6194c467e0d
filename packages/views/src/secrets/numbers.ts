// Secret numbers that are told in words: "the door code is 4821". Talk is full of other numbers, so only one that its
// noun leads straight to counts. "The card's limit is 5000" and "the PIN for room 214" tell none.
import type { Span } from "./shapes.js";

const LINKS = "is|are|was|has|been|got|will|be|just|now|still|changed|reset|set|updated|from|to|ist|est|es";
const LINKED = `(?:(?: (?:${LINKS}))+:?|['’]s| ?(?:[:=]|->| [-–—]))\\s*`;
/** From the noun to its number. */
const LEADS = [
  new RegExp(`^(?:${LINKED}|[\\s(]*)`, "i"),
  new RegExp(`^ (?:for|to|of|on|at|in)(?: (?!and |but )[^\\s,;]+){1,5}?${LINKED}`, "i"),
  /\b(?:it|the (?:new|old) one)(?:['’]?s| is| was) (?:now )?/i,
  /^\p{L}+[,!] /u,
];
const NUMBER = /^[#*]?(?:[A-Z]{1,2} ?)?\d[\dA-Z]*(?:[ -](?:[A-Z]*\d[\dA-Z]+|[A-Z]{4}(?= \d)))*[#*]?(?![\w:/%]|[.,]\d)/;
const FURTHER = /^(?:,|,? (?:to|not|or|and|now)) /;

/** The numbers of at least `digits` digits in `rest`, the words after a noun. */
export function* numbersAfter(rest: string, digits: number): Generator<Span> {
  const numberAfter = (lead: RegExp, from = 0): Span | undefined => {
    const found = lead.exec(rest.slice(from));
    const start = found ? from + found.index + found[0].length : rest.length;
    const number = NUMBER.exec(rest.slice(start))?.[0] ?? "";
    return isNumber(number, digits) ? [start, start + number.length] : undefined;
  };
  for (const lead of LEADS) for (let span = numberAfter(lead); span; span = numberAfter(FURTHER, span[1])) yield span;
}

export function isNumber(text: string, digits: number): boolean {
  return NUMBER.test(text) && text.replace(/\D/g, "").length >= digits;
}
