import { type DateFact, datesIn } from "./dates.js";
import type { Line } from "./lines.js";
import { bareWord, isAddress, namesIn, type Speakers } from "./names.js";
import { numbersIn } from "./numbers.js";
import { listedSteps, type Steps, stepsIn } from "./order.js";
import { type Quantity, quantitiesIn } from "./quantities.js";
import { type Statement, statementsIn } from "./statements.js";
import { plainText, type Token, tokenize } from "./tokens.js";

/** A fact, and who is held to have said it. */
export interface Said<T> {
  fact: T;
  speaker: string | undefined;
}

/** All that the scorer finds in one text. */
export interface Reading {
  names: Said<string>[];
  /** Every word, since a name is kept wherever it stands. */
  words: Said<string>[];
  dates: Said<DateFact>[];
  identifiers: Said<string>[];
  numbers: Said<number>[];
  quantities: Said<Quantity>[];
  steps: Steps[];
  statements: Statement[];
  contents: string[];
}

export function read(lines: readonly Line[], speakers: Speakers, aware: boolean): Reading {
  const parts = lines.map((line) => {
    const { speaker, day, text } = line;
    const plain = plainText(text);
    const tokens = tokenize(plain);
    const dates = datesIn(plain, tokens, day);
    return { line, speaker, tokens, dates, numbers: numbersIn(tokens) };
  });
  const capitalises = ({ text }: Token): boolean => /^\p{Lu}(?!\p{Lu})/u.test(text);
  const cased = new Set(parts.filter(({ tokens }) => tokens.some(capitalises)).map(({ speaker }) => speaker));
  const isCode = ({ kind, lower }: Token, at: number, tokens: Token[]): boolean =>
    kind === "identifier" && !(speakers.labels.has(lower) && isAddress(tokens, at, speakers));
  const said = <T>(facts: (part: (typeof parts)[number]) => readonly T[]): Said<T>[] =>
    parts.flatMap((part) => facts(part).map((fact) => ({ fact, speaker: part.speaker })));
  return {
    names: said(({ speaker, tokens }) => namesIn(tokens, speakers, !cased.has(speaker), speaker)),
    words: said(({ tokens }) => tokens.map(bareWord)),
    dates: said(({ dates }) => dates),
    identifiers: said(({ tokens }) => tokens.filter(isCode).map(({ text }) => text)),
    numbers: said(({ numbers }) => numbers.map(({ value }) => value)),
    quantities: said(({ tokens, numbers }) => quantitiesIn(tokens, numbers)),
    steps: [
      ...parts.flatMap(({ tokens }) => stepsIn(tokens, aware)),
      ...(aware ? listedSteps(parts.map(({ tokens }) => tokens)) : []),
    ],
    statements: parts.flatMap(({ tokens, line }) => statementsIn(tokens, line)),
    contents: parts.flatMap(({ tokens }) => tokens.flatMap(({ content }) => content ?? [])),
  };
}
