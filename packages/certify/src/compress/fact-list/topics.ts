import { OPENER } from "./cues.js";
import { type Fact, render } from "./grammar.js";
import { bare, type Word, wordsOf } from "./words.js";

/** A line of the list in the making. */
export interface Row {
  head: string;
  speaker: string;
  facts: Fact[];
  /** The message without what it denies, hedges or makes conditional, unless the line was read back from a list. */
  message?: { words: Word[]; chars: number };
}

/** Topics take at most this share of the new text, and only while its lines stay within `ROOM` of it. */
const SHARE = 0.07;
const ROOM = 0.28;
const LABEL = " | topic:".length;

/**
 * Facts alone do not say what was talked about, so the words that recur are listed too. Someone who writes without
 * capitals gives no sign of a name, so all of their words that are not light are listed, whatever the room.
 */
export function addTopics(rows: readonly Row[], uncased: ReadonlySet<string>): void {
  const listed = new Set(rows.flatMap(({ facts }) => facts.flatMap(({ text }) => wordsOf(text).map(({ key }) => key))));
  const fresh = rows.filter(({ message }) => message);
  const places = new Map<string, Row[]>();
  for (const row of fresh) {
    for (const { key, light } of row.message?.words ?? []) {
      if (light || listed.has(key) || OPENER.test(key) || !/^\p{L}[\p{L}-]*\p{L}$/u.test(key)) continue;
      places.get(key)?.push(row) ?? places.set(key, [row]);
    }
  }

  const chosen = new Map<Row, Set<string>>();
  const costOf = (key: string, row: Row): number =>
    key.length + 1 + (chosen.has(row) ? 0 : LABEL + (row.facts.length > 0 ? 0 : row.head.length + 2));
  const chars = sum(fresh.map(({ message }) => message?.chars ?? 0));
  const used = sum(fresh.map(({ head, facts }) => (facts.length > 0 ? render(head, facts).length + 1 : 0)));
  let room = Math.min(SHARE * chars, ROOM * chars - used);
  const weightOf = ([key, { length }]: [string, Row[]]): number => length * Math.min(key.length - 3, 6);
  for (const place of [...places].sort((a, b) => weightOf(b) - weightOf(a))) {
    const [key, holders] = place;
    const owed = holders.find(({ speaker }) => uncased.has(speaker));
    const row = owed ?? holders.reduce((best, each) => (costOf(key, each) < costOf(key, best) ? each : best));
    if (!owed && (weightOf(place) <= 0 || key.endsWith("ly") || costOf(key, row) > room)) continue;
    room -= costOf(key, row);
    chosen.set(row, (chosen.get(row) ?? new Set<string>()).add(key));
  }
  for (const [{ facts, message }, keys] of chosen) {
    for (const word of message?.words ?? []) {
      if (keys.delete(word.key)) facts.push({ kind: "topic", text: bare(word) });
    }
  }
}

/** Those who open their sentences in lower case, and never write "I". */
export function uncasedSpeakers(messages: readonly { speaker: string; words: readonly Word[] }[]): Set<string> {
  const [cased, uncased] = [new Set<string>(), new Set<string>()];
  for (const { speaker, words } of messages) {
    for (const [at, { core, key }] of words.entries()) {
      if (at > 0 && key !== "i" && words[at - 1]?.stop !== "end") continue;
      if (/^\p{Lu}(?!\p{Lu})/u.test(core)) cased.add(speaker);
      else if (/^\p{Ll}/u.test(core)) uncased.add(speaker);
    }
  }
  return new Set([...uncased].filter((speaker) => !cased.has(speaker)));
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
