import { charsOf, cut, type Turn } from "@minutebook/certify";
import type { Conversation } from "../datasets/dataset.js";

/** Transcribers' notes such as `{laughter}`, and their spaces before commas. Dropping them would count as compression. */
const TRANSCRIPTION = / ?\{[a-z]+\}| (?=(?:[,.!?]+|['’](?:s|ll|re|ve|d|m)|n['’]t)(?: |$))/g;

/** A conversation's memories in order, the short one at its end included. A turn's `source` is its place, from 1. */
export function memoriesOf({ messages }: Conversation, tokens: number): { turns: Turn[]; full: boolean }[] {
  const places = new Map<string | undefined, number>(messages.map(({ id }, at) => [id, at + 1]));
  const turns = messages.map(({ speaker, speakerName = speaker, text, time, replyTo }, at) => ({
    source: at + 1,
    speaker: speakerName,
    day: time?.slice(0, 10),
    text: text.replace(TRANSCRIPTION, "").trim(),
    replyTo: places.get(replyTo),
  }));
  return [...cut(turns, tokens, charsOf)];
}
