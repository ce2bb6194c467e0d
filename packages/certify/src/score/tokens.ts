import { stem } from "porter2";
import { ABBREVIATIONS, CONDITIONS, FUNCTION_WORDS, HESITATIONS, JOINERS, NEGATORS, UNITS } from "./english.js";
import { isIdentifier } from "./identifiers.js";

export interface Token {
  text: string;
  lower: string;
  /** An `item` is the numeral of a numbered list. A `date` is any token of a date. */
  kind: "word" | "digits" | "symbol" | "identifier" | "item" | "date";
  start: number;
  sentence: number;
  clause: number;
  /** The stem of a word that carries meaning, or the text of digits or an identifier. */
  content?: string;
  /** What it stands for, if it is part of a number or a date, or a unit. Empty for a unit that has a sign. */
  value?: string;
  /** Its sentence ends in a question mark. */
  asked?: boolean;
}

const CHUNK = /[\n—–…]|[^\s—–…“”"]+/g;
const EDGES = /^([(['‘*`]*)(.*?)((?:['’]s)?[)\]'’*`.,;:!?]{0,12})$/su;
const PIECE =
  /(?:(?<![\p{L}\d])[-−](?=[$€£]?\d)[$€£]?)?\d+(?:,\d{3})*(?:\.\d+)?|(?<!\S)\.\d+|['’]?[\p{L}\p{M}]+(?:['’]\p{L}+)?|[^\s-]/gu;

/** Undoes the escapes of a transcript, blanks notes such as `{laughter}`, and mends "we 'll". The "false" of `"locked": false` disputes nothing. */
export function plainText(text: string): string {
  return text
    .replace(/(?<=\w)`(?=[st]\b)/g, "'")
    .replace(/(?<=\p{L})\.{2,}(?=\p{L}+ )/gu, ", ")
    .replace(/\b(?:in case|[as][so] long as|in the event that)\b/gi, "if")
    .replace(/"?: (?=(?:true|false)\b)/g, " is ")
    .replace(/\\[nr]/g, "\n")
    .replace(/\\t|\{[a-z]+\}/g, " ")
    .replace(/ ((?:['’](?:s|ll|re|ve|d|m|t)|n['’]t)\b)/g, "$1");
}

/** The tokens of a `plainText`, each with its sentence and clause. Punctuation and hesitations are left out. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let [sentence, clause, item, fresh] = [0, 0, 0, "line" as "line" | "colon" | undefined];
  const push = (piece: string, kind: Token["kind"], start: number): void => {
    const lower = piece.toLowerCase().replace("’", "'");
    if (kind === "word" && HESITATIONS.has(lower)) return;
    if (JOINERS.has(lower) || CONDITIONS.has(lower)) clause++;
    const value = kind === "word" ? UNITS.get(lower)?.replace(/^\W$/, "") : undefined;
    tokens.push({ text: piece, lower, kind, start, sentence, clause, content: contentOf(lower, kind), value });
  };
  const pause = (marks: string, after: string): void => {
    const abbreviated = marks === "." && (ABBREVIATIONS.has(after.toLowerCase()) || /^\p{Lu}$/u.test(after));
    for (let at = tokens.length - 1; marks.includes("?") && tokens[at]?.sentence === sentence; at--)
      (tokens[at] as Token).asked = true;
    if (/[.!?;|\n。…]/.test(marks) && !abbreviated) sentence++;
    if (/[.!?;|\n。…,:()—–\p{Extended_Pictographic}-]/u.test(marks) && !abbreviated) clause++;
  };
  for (const { 0: chunk, index } of text.matchAll(CHUNK)) {
    const numeral = /^(\d{1,2})[.)]$/.exec(chunk);
    const value = Number(numeral?.[1]);
    const listed = fresh === "line" || (fresh === "colon" && value === 1) || (item > 0 && value === item + 1);
    if (numeral && listed && /^ +\S/.test(text.slice(index + chunk.length, index + chunk.length + 4))) {
      pause("\n", "");
      push(String(value), "item", index);
      item = value;
    } else {
      const [, before = "", core = "", after = ""] = EDGES.exec(chunk) ?? [];
      const start = index + before.length;
      pause(before, "");
      if (isIdentifier(core)) push(core, "identifier", start);
      else {
        for (const { 0: piece, index: at } of core.matchAll(PIECE)) {
          if (/\d/.test(piece)) push(piece, "digits", start + at);
          else if (/\p{L}/u.test(piece)) push(piece, "word", start + at);
          else if (/[$€£¥₹%°<>≤≥=/+]/.test(piece)) push(piece, "symbol", start + at);
          else if (piece !== ".") pause(piece, "");
        }
      }
      pause(/^(?:\n|--?)$/.test(chunk) ? chunk : after, core);
    }
    fresh = chunk === "\n" ? "line" : chunk.endsWith(":") ? "colon" : undefined;
  }
  return tokens;
}

export function isNegator({ lower }: Token): boolean {
  return NEGATORS.has(lower) || lower.endsWith("n't");
}

function contentOf(lower: string, kind: Token["kind"]): string | undefined {
  if (kind !== "word") return kind === "digits" || kind === "identifier" ? lower : undefined;
  const word = lower.replace(/^'|'.*$/g, "");
  if (word.length < 2 || lower.endsWith("n't") || FUNCTION_WORDS.has(word)) return undefined;
  return [NEGATORS, JOINERS, CONDITIONS, ABBREVIATIONS].some((list) => list.has(word)) ? undefined : stem(word);
}
