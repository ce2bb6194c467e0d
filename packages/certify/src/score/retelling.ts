/*
 * Traces each statement of an output to where the original makes it: a clause that has its words of meaning in the same
 * order, or a run of clauses that has them with no gap. Words alone cannot tell a paraphrase from a lie, so a statement
 * that has no such source counts as not made.
 */
import { stem } from "porter2";
import { REPORTING } from "./english.js";
import type { Line } from "./lines.js";
import { agrees, type Statement, sharedKeys } from "./statements.js";

export interface Retelling {
  /** The output's statements that the original does not make, or makes earlier. */
  unfounded: number;
  /** Those that stand under the wrong speaker, or give a value to the wrong holder. */
  misheld: number;
  /** Those whose denial, hedge, condition or question mark is not that of their source. */
  distorted: number;
  /** For each of the output's statements, those of the original that it may stand for. */
  retold: Statement[][];
}

/** One clause, or several in a row. */
type Source = [Statement, ...Statement[]];

/** `kindOf` says what kind of value a key is, if any. */
export function retellingOf(
  original: readonly Statement[],
  output: readonly Statement[],
  kindOf: (key: string) => string | undefined,
): Retelling {
  const retelling: Retelling = { unfounded: 0, misheld: 0, distorted: 0, retold: [] };
  const holders = new Map<string, number[]>();
  for (const [at, { keys }] of original.entries())
    for (const key of new Set(keys)) holders.get(key)?.push(at) ?? holders.set(key, [at]);
  let reached = 0;
  for (const told of output) {
    const keys = ownKeys(told);
    // A small number alone may be that of a list's item.
    if (keys.length === 0 || /^\d\d?$/.test(told.text)) continue;
    const found = (holders.get(keys[0] ?? "") ?? []).flatMap((at) => sourceAt(original, at, keys));
    const own = found.filter(([source]) => mayBeHeld(source, told));
    const sources = own.length > 0 ? own : likest(original, keys, told.line).map((each): Source => [each]);
    const faithful = sources.filter((source) => agrees(merged(source), told));
    const next = (faithful.length > 0 ? faithful : sources).find(([{ line }]) => line.number >= reached);

    if (found.length === 0 || (own.length > 0 && !next)) retelling.unfounded++;
    if (found.length > 0 ? own.length === 0 : isSwapped(original, keys, told.line, kindOf)) retelling.misheld++;
    if (sources.length > 0 && faithful.length === 0) retelling.distorted++;
    if (own.length > 0 && next) reached = next[0].line.number;
    const isRetold = (each: Statement): boolean => sharedKeys(each.keys, keys) * 2 > new Set(each.keys).size;
    retelling.retold.push(
      faithful.flat().filter((each) => isRetold(each) && (!each.isBare || each.line.number >= reached)),
    );
  }
  // Every "No" is alike, so each stands only for those that lie between its neighbours.
  let limit = Infinity;
  for (const [at, sources] of [...retelling.retold.entries()].reverse()) {
    const inPlace = sources.filter(({ isBare, line }) => !isBare || line.number <= limit);
    if (inPlace.length > 0) limit = Math.max(...inPlace.map(({ line }) => line.number));
    retelling.retold[at] = inPlace;
  }
  return retelling;
}

/** Without the "Ana mentioned" of a report. */
function ownKeys({ keys, line }: Statement): string[] {
  return line.isReport ? keys.filter((key) => !REPORTING.has(key) && !namesOf(line).includes(key)) : keys;
}

function namesOf({ speaker = "" }: Line): string[] {
  return (speaker.match(/[\p{L}\d_]+/gu) ?? []).flatMap((word) => [word, stem(word)]);
}

/** A report names who spoke or who was spoken of. A line that names nobody is for `attribution` to count. */
function mayBeHeld({ line, keys }: Statement, { line: told }: Statement): boolean {
  const isNamed = told.isReport === true && sharedKeys(keys, namesOf(told)) > 0;
  return told.speaker === undefined || told.speaker === line.speaker || isNamed;
}

function sourceAt(original: readonly Statement[], at: number, keys: readonly string[]): Source[] {
  const first = original[at] as Statement;
  let matched = 0;
  for (const key of first.keys) if (key === keys[matched]) matched++;
  if (matched === keys.length) return [[first]];
  if (!keys.includes(first.keys.at(-1) ?? "")) return [];
  const run: Source = [first];
  for (let more = 0; more < keys.length && original[at + run.length]?.line === first.line; ) {
    const next = original[at + run.length] as Statement;
    run.push(next);
    more += next.keys.length;
    const joined = run.flatMap((each) => each.keys).filter((key, place, all) => key !== all[place - 1]);
    if (`\n${joined.join("\n")}\n`.includes(`\n${keys.join("\n")}\n`)) return [run];
  }
  return [];
}

function merged(source: Source): Statement {
  return {
    ...source[0],
    denials: source.reduce((bits, { denials }) => bits | denials, 0),
    hedged: source.some(({ hedged }) => hedged),
    asked: source.some(({ asked }) => asked),
    condition: source.find(({ condition }) => condition)?.condition,
  };
}

/** What other words may retell: the statements that share the most with them, their speaker's first. */
function likest(original: readonly Statement[], keys: readonly string[], line: Line, least = 2): Statement[] {
  const likeness = original.map((each) => sharedKeys(each.keys, keys) + (each.line.speaker === line.speaker ? 0.5 : 0));
  const best = likeness.reduce((a, b) => Math.max(a, b), least);
  return original.filter((_, at) => likeness[at] === best);
}

/** Whether a value stands with words that the original puts with another value of its kind. */
function isSwapped(
  original: readonly Statement[],
  keys: readonly string[],
  line: Line,
  kindOf: (key: string) => string | undefined,
): boolean {
  return keys.some((value) => {
    const rest = keys.filter((key) => key !== value);
    const homes = kindOf(value) === undefined ? [] : likest(original, rest, line, 1).map((each) => each.keys);
    const hasRival = homes.flat().some((key) => !keys.includes(key) && kindOf(key) === kindOf(value));
    return hasRival && !homes.flat().includes(value);
  });
}
