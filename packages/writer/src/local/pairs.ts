/** What the linker reads: each record's tokens, and a few plain facts about a pair of records. */
import { GROUP } from "@minutebook/core";
import type { WrittenRecord } from "../contract.js";
import { partsOf } from "../quoting/statement.js";
import type { Vocabulary } from "./tokens.js";

const OWN_TOKENS = 80;
const CONTEXT_TOKENS = 40;

/** What a pair may be. The linker's outputs are in this order. */
export const RELATIONS = ["unrelated", "repeat", "replaces", "done", "dropped"] as const;
export type RelationChances = Record<(typeof RELATIONS)[number], number>;

/** A stored record, or one that is about to be. */
export type Linkable = Omit<WrittenRecord, "time"> & { time?: string };

/** `segments` is 0 for the record's own words, and 1 for those that it leans on. */
export function recordTokens(text: string, vocabulary: Vocabulary): { ids: number[]; segments: number[] } {
  const { own, context } = partsOf(text);
  const first = [vocabulary.start, ...vocabulary.ids(own, OWN_TOKENS), vocabulary.separator];
  const second = context ? [...vocabulary.ids(context, CONTEXT_TOKENS), vocabulary.separator] : [];
  return { ids: [...first, ...second], segments: [...first.map(() => 0), ...second.map(() => 1)] };
}

/** A record as the verifier reads it. Chat often leaves out the last full stop, which should not sway it. */
export function recordWords(text: string): string {
  const { own, context } = partsOf(text);
  const words = `${own.slice(0, 600)}${context && ` (${context.slice(0, 300)})`}`;
  return words
    .replace(/[“”*`]|\[(?:CLS|SEP|PAD|UNK)\]/g, "")
    .replaceAll("’", "'")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\p{L}\p{N}]$/u, "$&.");
}

const SPEAKER = /^[^“]*(?=: “)/;

/**
 * The newer record, under the older one's speaker if both are about the group's things and neither says "I".
 * The models take two speakers for two matters, yet the deadline is one and the same whoever speaks of it.
 */
export function inOneVoice(newer: Linkable, older: Linkable): Linkable {
  const isImpersonal = (record: Linkable): boolean =>
    record.owner === GROUP && !/\b(?:i|me|my|mine|im|ill|ive)\b/.test(saidIn(record));
  const speaker = [newer, older].every(isImpersonal) ? SPEAKER.exec(older.text)?.[0] : undefined;
  if (speaker === undefined) return newer;
  return { ...newer, source: older.source, text: newer.text.replace(SPEAKER, () => speaker) };
}

/** Such as LW-212, Q3, #41, db-3 or v2.1. */
const IDENTIFIER = /\b([a-z]+)-?(\d+(?:\.\d+)*)\b|(#)(\d+)/g;

/** `before` is the messages before the newer record's, the latest last. Each feature is between 0 and 1. */
export function pairFeatures(
  newer: Linkable,
  older: Linkable,
  before: readonly { id: string; text: string }[],
): number[] {
  const [names, namesBefore] = [identifiersOf(newer), identifiersOf(older)];
  const siblings = names.flatMap((one) =>
    namesBefore.filter(({ series }) => series === one.series).map(({ number }) => number === one.number),
  );
  const distance = before.length - before.findLastIndex(({ id }) => older.supports.includes(id));
  const isNear = (messages: number): boolean => distance <= Math.min(messages, before.length);
  const shared = wordsInCommon(before.at(-1)?.text ?? "", older);
  return [
    newer.source === older.source,
    newer.owner === older.owner,
    newer.owner !== older.owner && newer.owner !== GROUP && older.owner !== GROUP,
    older.kind === "commitment",
    siblings.includes(true),
    siblings.length > 0 && !siblings.includes(true),
    isNear(1),
    isNear(2),
    isNear(5),
    isNear(1) ? 0 : Math.min(1, shared / 2),
  ].map(Number);
}

/** With the end of a message. Short words are mostly grammar, and the first five letters are mostly the stem. */
export function wordsInCommon(message: string, record: Linkable): number {
  const words = message
    .slice(-300)
    .toLowerCase()
    .match(/\w{5,}/g);
  const said = saidIn(record);
  return [...new Set(words?.map((word) => word.slice(0, 5)))].filter((stem) => said.includes(stem)).length;
}

function identifiersOf(record: Linkable): { series?: string; number?: string }[] {
  return [...saidIn(record).matchAll(IDENTIFIER)].map(([, a, b, c, d]) => ({ series: a ?? c, number: b ?? d }));
}

function saidIn({ text }: Linkable): string {
  return text.replace(/^[^“]*“/, "").toLowerCase();
}
