import * as cues from "./cues.js";
import type { Kind } from "./grammar.js";
import type { Word } from "./words.js";

/** The words from `from` through `to`, which are kept as they stand. */
export interface Phrase {
  kind: Kind;
  from: number;
  to: number;
}

/** When phrases overlap, the whole takes the last of their kinds in this list. */
const RANK: readonly Kind[] = ["date", "amount", "step", "clause"];
const LIST_ITEM = /^\d{1,2}[.)]$/;
/** The cues are English, so a clause in another script cannot be taken apart. */
const UNREADABLE = /[^\P{L}\p{Script=Latin}]/u;

/**
 * The stretches of a message that hold its amounts, dates and steps, in order and not overlapping. Of the `qualified`
 * ones, each that has a part of those, or a word that must be kept, is taken whole.
 */
export function phrasesOf(
  words: readonly Word[],
  qualified: readonly Phrase[],
  mustKeep: (at: number) => boolean,
): Phrase[] {
  const phrases: Phrase[] = [];
  const found = words.flatMap((_, at) => phraseAt(words, at) ?? []);
  const kept = words.map((_, at) => mustKeep(at));
  for (const { from, to } of found) kept.fill(true, from, to + 1);
  const whole = qualified.filter(({ from, to }) => kept.slice(from, to + 1).includes(true));
  for (const phrase of [...found, ...whole.map((each) => ({ ...each }))].sort((a, b) => a.from - b.from)) {
    const last = phrases.at(-1);
    if (!last || phrase.from > last.to + 2) phrases.push(phrase);
    else {
      last.to = Math.max(last.to, phrase.to);
      if (RANK.indexOf(phrase.kind) > RANK.indexOf(last.kind)) last.kind = phrase.kind;
    }
  }
  return phrases;
}

/** Letters and digits mixed, or joined by marks: something that only an exact copy preserves. */
export function isCode({ core }: Word): boolean {
  if (/^~?[$€£]|\d%$/.test(core)) return false;
  return /^[@#~/]\S|^\.+\/|^--\w|_|\w@|:\/\/|^[a-z]+[A-Z]|^[A-Za-z][\w-]*\d|[\w-]{2}\.[a-z]{2}/.test(core);
}

function phraseAt(words: readonly Word[], at: number): Phrase | undefined {
  const word = words[at] as Word;
  const { key, core } = word;
  const [before, after] = [words[at - 1], words[at + 1]];
  if (UNREADABLE.test(core))
    return { kind: "clause", from: reach(words, at, -1, Infinity), to: reach(words, at, 1, Infinity) };
  if (LIST_ITEM.test(word.raw) && after && before?.stop !== "none") {
    return { kind: "step", from: at, to: reach(words, at + 1, 1, 8) };
  }
  if (isAmount(words, at)) return amountAt(words, at);
  if (isStep(words, at)) return stepAt(words, at);
  const pointed = cues.PERIOD.test(key) && [before, words[at - 2]].some((each) => cues.POINTER.test(each?.key ?? ""));
  if (pointed || key.split(/[-/]/).some((part) => cues.CALENDAR.test(part)) || cues.CAPITAL_MONTH.test(core)) {
    return { kind: "date", from: reach(words, at, -1, 2), to: reach(words, at, 1, 2) };
  }
  return undefined;
}

function isAmount(words: readonly Word[], at: number): boolean {
  const word = words[at] as Word;
  if (/\d/.test(word.core)) return !isCode(word);
  const parts = word.key.split(/[-/]/);
  if (parts.some((part) => cues.NUMERAL.test(part))) return true;
  if (parts[0] !== "one") return false;
  const rest = [...parts.slice(1), ...words.slice(at + 1, at + 4).map(({ key }) => key)];
  return cues.MEASURE.test(rest[0] ?? "") || /^(?:and a half|one|[b-hj-z])\b/.test(rest.join(" "));
}

function isStep(words: readonly Word[], at: number): boolean {
  const { key, stop } = words[at] as Word;
  const before = words[at - 1];
  if (cues.ORDINAL_OPENER.test(key)) return stop === "pause" && (before?.stop !== "none" || before.key === "and");
  if (!cues.SEQUENCE.test(key) || stop === "end" || (at === 0 && !/^(?:after|before)$/.test(key))) return false;
  return key !== "then" || !/^(?:since|by|until|back|but|so)$/.test(before?.key ?? "");
}

/** Two steps and the cue that orders them. */
function stepAt(words: readonly Word[], at: number): Phrase {
  const [before, { key }, after] = [words[at - 1], words[at] as Word, words[at + 1]];
  const refersBack = /^(?:that|this)$/.test(after?.key ?? "");
  const earlier = words.slice(Math.max(0, at - 10), at);
  const opens = earlier.slice(earlier.findLastIndex(({ stop }) => stop === "end") + 1).every(({ light }) => light);
  // In "Before we leave, lock up", both steps come after the cue.
  const leads = /^(?:after|before)$/.test(key) && (opens || before?.stop === "pause");
  const to = reach(words, leads ? clauseEnd(words, at) : at, 1, 4);
  if (leads && opens && !refersBack) return { kind: "step", from: at, to };
  return { kind: "step", from: solidBefore(words, reach(words, at, -1, 4), at), to };
}

/** An amount with what it is an amount of. A proviso is not parsed: its clause is kept whole. */
function amountAt(words: readonly Word[], at: number): Phrase {
  let unit = at;
  while (words[unit]?.stop === "none" && unit < at + 4 && cues.MEASURE.test(words[unit + 1]?.key ?? "")) unit++;
  while (/^(?:one|[b-hj-z])$/.test(words[unit + 1]?.key ?? "") && unit < at + 12) unit++;
  const from = reach(words, at, -1, 3);
  const phrase: Phrase = { kind: "amount", from, to: reach(words, unit, 1, 2) };
  if (/^(?:or|at)$/.test(words[phrase.to + 1]?.key ?? "") && words[phrase.to]?.stop === "none") {
    phrase.to = Math.min(phrase.to + 2, words.length - 1);
  }
  for (const direction of [-1, 1] as const) {
    const proviso = seek(words, at, direction, cues.PROVISO, direction < 0 ? 1 : 0);
    if (proviso === undefined) continue;
    phrase.kind = "clause";
    if (direction < 0) phrase.from = Math.min(phrase.from, proviso);
    phrase.to = Math.max(phrase.to, clauseEnd(words, proviso));
  }
  return phrase;
}

/** The nearest cue in the sentence, at most `breaks` clauses away. */
function seek(words: readonly Word[], at: number, direction: 1 | -1, cue: RegExp, breaks: number): number | undefined {
  let crossed = 0;
  for (let next = at + direction; words[next] && Math.abs(next - at) <= 40; next += direction) {
    const word = words[next] as Word;
    const { stop } = words[direction < 0 ? next : next - 1] as Word;
    if (stop === "end") return undefined;
    // A proviso opens a clause of its own, so the comma before it is no distance.
    if (stop === "pause" && !(direction > 0 && cue.test(word.key))) crossed++;
    if (crossed > breaks) return undefined;
    if (cue.test(word.key)) return next;
    if (cues.CONJUNCTION.test(word.key) && words[next - 1]?.stop === "none") crossed++;
  }
  return undefined;
}

function clauseEnd(words: readonly Word[], from: number): number {
  let to = from;
  while (to - from < 12 && words[to]?.stop === "none" && !cues.CONJUNCTION.test(words[to + 1]?.key ?? "and")) to++;
  return to;
}

/** How far `solid` words that are not light reach from a word, within its sentence. */
function reach(words: readonly Word[], at: number, direction: 1 | -1, solid: number): number {
  let [edge, count] = [at, 0];
  const most = solid * 5;
  for (let next = at + direction; words[next] && count < solid && Math.abs(next - at) <= most; next += direction) {
    if (words[direction < 0 ? next : next - 1]?.stop === "end") break;
    // What stands right beside a value may bound it, however light: "over 5", "5 or so".
    if (Math.abs(next - at) <= (direction < 0 ? 2 : 0)) edge = next;
    if (!words[next]?.light) [edge, count] = [next, count + 1];
  }
  return edge;
}

/** A step that opens a sentence follows one in the sentence before. */
function solidBefore(words: readonly Word[], from: number, at: number): number {
  if (words.slice(from, at).some(({ light }) => !light)) return from;
  const last = words.slice(Math.max(0, at - 10), at).findLastIndex(({ light }) => !light);
  return last < 0 ? from : reach(words, Math.max(0, at - 10) + last, -1, 3);
}
