import { UNITS } from "./english.js";
import type { Token } from "./tokens.js";

/** A number, and the tokens [from, to) that spell it. */
export interface NumberFact {
  value: number;
  from: number;
  to: number;
}

const SMALL = new Map<string, number>([
  ..."zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
    .split(" ")
    .map((word, value) => [word, value] as const),
  ..."twenty thirty forty fifty sixty seventy eighty ninety"
    .split(" ")
    .map((word, at) => [word, 20 + at * 10] as const),
]);
const SCALES = new Map(Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 }));

/** Numbers in digits or words, by value: "twenty five", "25" and "25.0" are one fact. Marks their tokens. */
export function numbersIn(tokens: readonly Token[]): NumberFact[] {
  const facts: NumberFact[] = [];
  for (let from = 0; from < tokens.length; ) {
    const fact = numberAt(tokens, from);
    if (fact) facts.push(fact);
    for (const token of tokens.slice(from, fact?.to ?? from)) token.value = `number ${fact?.value}`;
    from = fact?.to ?? from + 1;
  }
  return facts;
}

function numberAt(tokens: readonly Token[], from: number): NumberFact | undefined {
  const first = tokens[from] as Token;
  const word = (at: number): string => {
    const token = tokens[at];
    return token?.kind === "word" && token.sentence === first.sentence ? token.lower : "";
  };
  const joined = (at: number): string => (tokens[at]?.clause === tokens[at - 1]?.clause ? word(at) : "");
  const digits = first.kind === "digits";
  if (!digits && !SMALL.has(word(from)) && !SCALES.has(word(from))) return undefined;

  let total = 0;
  let group = digits ? Number(first.text.replace("−", "-").replace(/[,$€£]/g, "")) : (SMALL.get(word(from)) ?? 1);
  let to = digits || SMALL.has(word(from)) ? from + 1 : from;
  // The greatest number that may still be added: "twenty" takes "five", and "twelve" does not take "fifty".
  let room = !digits && group >= 20 ? 9 : 0;
  for (; ; to++) {
    const next = to === from ? word(to) : joined(to);
    const [small, scale] = [SMALL.get(next), SCALES.get(next) ?? (digits && next === "k" ? 1e3 : undefined)];
    if (scale !== undefined) {
      if (scale >= 1e3) [total, group] = [total + (group || 1) * scale, 0];
      else group = (group || 1) * scale;
      room = 99;
    } else if (small && small <= room) {
      group += small;
      room = small >= 20 ? 9 : 0;
    } else if (next === "point" && (SMALL.get(joined(to + 1)) ?? 10) < 10) {
      for (let place = 10; (SMALL.get(joined(to + 1)) ?? 10) < 10; place *= 10) {
        group += (SMALL.get(word(++to)) as number) / place;
      }
      room = 0;
    } else if (word(to) === "and" && word(to + 1) === "a" && word(to + 2) === "half") {
      group += 0.5;
      to += 2;
    } else if (!(word(to) === "and" && room === 99 && SMALL.has(word(to + 1)))) break;
  }
  // "One" by itself is far more often a pronoun.
  if (word(from) === "one" && to === from + 1 && !UNITS.has(joined(to))) return undefined;
  const sign = /^(?:minus|negative)$/.test(word(from - 1)) ? -1 : 1;
  return { value: sign * Number((total + group).toPrecision(15)), from, to };
}
