/*
 * Finds the traces of erased events in what would stay: quotations of their words, and mentions of them.
 *
 * 1. A phrase is a run of eight words, or a shorter sentence that says something. Case and punctuation do not matter.
 * 2. A phrase that someone else had said before is not the erased speaker's.
 * 3. Phrases are kept as numbers, since a person may have said millions.
 */
import { setImmediate } from "node:timers/promises";
import { type Entry, foldName, type Mention, type Person, type StoredEvent } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { runOf } from "../state/authorship.js";
import { termsOf } from "../text/index.js";
import { itemOf } from "./items.js";
import { nameTest, stringsIn, UNSPACED, withParts } from "./names.js";
import { ownWordsOf } from "./redaction.js";

const RUN_WORDS = 8;
const LEAST = { words: 4, chars: 20, terms: 2 };
const EVENTS_A_TURN = 500;
const WORD = new RegExp(`${UNSPACED.source}|(?:(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}])+`, "gu");
const PRIME = 2 ** 45 - 55;

class Phrases {
  /** Where each was first said. */
  readonly #said = new Map<number, Entry>();

  get isEmpty(): boolean {
    return this.#said.size === 0;
  }

  add(text: string, source: Entry): void {
    const note = (words: readonly number[]): void => {
      const phrase = words.reduce(extend, 0);
      const said = this.#said.get(phrase);
      if (!said || isBefore(source, said)) this.#said.set(phrase, source);
    };
    const words = wordsOf(text);
    for (let at = 0; at + RUN_WORDS <= words.length; at++) note(words.slice(at, at + RUN_WORDS));
    for (const sentence of new Set([text, ...text.split(/[.!?]\s|[\n。！？]/)])) {
      const own = wordsOf(sentence);
      const isLong = own.length >= LEAST.words || sentence.trim().length >= LEAST.chars;
      if (own.length < RUN_WORDS && isLong && termsOf(sentence).length >= LEAST.terms) note(own);
    }
  }

  /** Whether a text repeats a phrase. If it is that of an earlier `message`, it frees the phrase instead. */
  areIn(text: string, message?: Entry): boolean {
    const words = wordsOf(text);
    let found = false;
    for (let start = 0; start < words.length; start++) {
      for (let at = start, phrase = 0; at < words.length && at < start + RUN_WORDS; at++) {
        phrase = extend(phrase, words[at] as number);
        const said = this.#said.get(phrase);
        if (said && message && isBefore(message, said)) this.#said.delete(phrase);
        else found ||= said !== undefined;
      }
    }
    return found;
  }
}

function isBefore(a: Entry, b: Entry): boolean {
  return (a.timeMs - b.timeMs || a.seq - b.seq) < 0;
}

function extend(phrase: number, word: number): number {
  return (phrase * 131 + word) % PRIME;
}

function wordsOf(text: string): number[] {
  return (foldName(text).match(WORD) ?? []).map((word) => {
    let hash = 1;
    for (let at = 0; at < word.length; at++) hash = (hash * 251 + word.charCodeAt(at)) % PRIME;
    return hash;
  });
}

interface Quotations {
  phrases: Phrases;
  /** The seqs of what the engine or an adapter made. */
  copies: number[];
  /** The seqs of what someone else said. */
  others: number[];
}

/** What would stay although it repeats the words of `sources`. */
export async function quotationsOf(
  lens: Lens,
  sources: readonly Entry[],
  toErase: ReadonlySet<number>,
): Promise<Quotations> {
  const found: Quotations = { phrases: new Phrases(), copies: [], others: [] };
  const { phrases } = found;
  for (const [at, entry] of sources.entries()) {
    const event = lens.event(entry);
    const text = event && ("claim" in event ? event.claim : "text" in event ? event.text : undefined);
    if (text) phrases.add(text, entry);
    if (at % EVENTS_A_TURN === EVENTS_A_TURN - 1) await setImmediate();
  }
  for (let seq = 1; seq <= lens.position && !phrases.isEmpty; seq++) {
    const entry = lens.entry(seq);
    const event = toErase.has(seq) ? undefined : lens.event(entry);
    const whose = event && quoterOf(lens, entry, event, phrases);
    if (whose) found[whose].push(seq);
    if (seq % EVENTS_A_TURN === 0) await setImmediate();
  }
  return found;
}

function quoterOf(lens: Lens, entry: Entry, event: StoredEvent, phrases: Phrases): "copies" | "others" | undefined {
  const quotes = (value: unknown): boolean => [...stringsIn(value)].some((text) => phrases.areIn(text));
  if (event.type === "receipt") return quotes(ownWordsOf(lens, event)) ? "copies" : undefined;
  if (event.type === "message") {
    if (phrases.areIn(event.text, entry)) return "others";
    // An adapter keeps JSON in a string, where a new line is a backslash and a letter.
    const kept = [...stringsIn(event.metadata)].map((text) => text.replace(/\\[nrt]/g, " "));
    return quotes(kept) ? (isReplayCopy(lens, event) ? "copies" : "others") : undefined;
  }
  const { id, type, key, requires, recordedAt, ...fields } = event;
  if (type === "erasure" || !quotes(Object.values(fields).filter((value) => !Array.isArray(value)))) return undefined;
  return type === "summary" || runOf(lens, entry.seq) ? "copies" : "others";
}

/** A session's own copy of an item, in its message or in a part that names the message as its `callId`. */
function isReplayCopy(lens: Lens, { metadata, callId }: Extract<StoredEvent, { type: "message" }>): boolean {
  const whole = callId === undefined ? undefined : lens.find(callId);
  return (metadata?.adapter ?? (whole && lens.eventOf("message", whole)?.metadata?.adapter)) !== undefined;
}

interface Traces {
  /** The ids of what goes. */
  toErase: ReadonlySet<string>;
  person?: Person;
  /** The other speakers whom an alias ties to the person. */
  claimed: readonly string[];
  /** The seqs of others' quotations. */
  quoting: ReadonlySet<number>;
}

/** What would stay although it repeats, answers or cites what is erased, or names the person. The operator decides. */
export async function mentionsOf(lens: Lens, { toErase, person, claimed, quoting }: Traces): Promise<Mention[]> {
  const names = person?.names ?? [];
  const isNamedIn = nameTest(withParts(names));
  const howOf = (event: StoredEvent): Mention["how"] | undefined => {
    const { seq, id, type, recordedAt, key, requires, ...fields } = event;
    if (quoting.has(seq)) return "quotes";
    if (event.type === "message" && claimed.includes(event.speaker)) return "alias";
    const words = { ...fields, audience: undefined, speaker: undefined, speakerName: undefined };
    if (names.length > 0 && [...stringsIn(words)].some(isNamedIn)) return "names";
    if (event.type === "verdict") {
      const refs = [event.supports, ...(event.alternatives ?? []), (event.basedOn ?? []).map((id) => ({ id }))].flat();
      return refs.some((ref) => "id" in ref && toErase.has(ref.id)) ? "cites" : undefined;
    }
    if (event.type !== "message") return undefined;
    if (event.replyTo !== undefined && toErase.has(event.replyTo)) return "replies";
    return event.audience?.some((member) => names.includes(member)) ? "audience" : undefined;
  };
  const mentions: Mention[] = [];
  for (let seq = 1; seq <= lens.position; seq++) {
    const entry = lens.entry(seq);
    const event = toErase.has(entry.id) ? undefined : lens.event(entry);
    const how = event && howOf(event);
    if (how) mentions.push({ ...itemOf(lens, entry), how });
    if (seq % EVENTS_A_TURN === 0) await setImmediate();
  }
  return mentions;
}
