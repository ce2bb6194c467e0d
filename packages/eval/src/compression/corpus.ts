import { charsOf, cut, type Memory, type Turn } from "@minutebook/certify";
import type { Conversation } from "../datasets/dataset.js";

/** A memory of a data set. `source` of each turn is its place in the conversation, from 1. */
export interface Piece {
  conversation: string;
  memory: Memory;
}

/** Transcribers' notes such as `{laughter}` and their spaces before commas are taken out, or dropping them would count as compression. */
function turnsOf({ messages }: Conversation): Turn[] {
  return messages.map(({ speaker, speakerName = speaker, text, time }, at) => ({
    source: at + 1,
    speaker: speakerName,
    day: time?.slice(0, 10),
    text: text.replace(/ ?\{[a-z]+\}| (?=(?:[,.!?]+|['’](?:s|ll|re|ve|d|m)|n['’]t)(?: |$))/g, "").trim(),
  }));
}

/** A conversation's memories in order, the short one at its end included. */
export function cutUp(conversation: Conversation, tokens: number): { turns: Turn[]; full: boolean }[] {
  return [...cut(turnsOf(conversation), tokens, charsOf)];
}

export function piecesOf(conversations: readonly Conversation[], tokens: number): Piece[] {
  return conversations.flatMap((each) =>
    cutUp(each, tokens).flatMap(({ turns, full }) => (full ? [{ conversation: each.name, memory: turns }] : [])),
  );
}

export function shuffled<T>(items: readonly T[], random: () => number): T[] {
  return items
    .map((item) => ({ item, lot: random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ item }) => item);
}
