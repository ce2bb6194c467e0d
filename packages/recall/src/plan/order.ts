import { termsOf } from "@minutebook/views";
import { blanked, type Span } from "./rewrite.js";

/** The end of the conversation that a question asks for, and where the words for it stand. */
export interface OrderCue extends Span {
  from: "first" | "last";
}

const COUNT = "(?: (?:\\d+|two|three|four|five|six|seven|eight|nine|ten|few))?";
const SAYING = "(?:message|thing|time|word|post|comment|update|mention)s?";
/** "First" and "last" also belong to names of things, as in "last name" and "first aid", so their place decides. */
const CUES = [
  `\\b(?:latest|newest|earliest|most recent(?:ly)?)\\b${COUNT}(?: ${SAYING}\\b)?`,
  `\\b(?:first|last|oldest)${COUNT} ${SAYING}\\b`,
  "\\b(?:first|last)(?=\\W*$| (?:about|on|in|today|yesterday)\\b)",
  "(?<=\\b(?:who|(?:did|was|were|has|have) (?:the \\S+|(?!(?:the|my|our|your|his|her|their)\\b)[^\\s'’]+)) )(?:first|last)\\b",
].map((source) => new RegExp(source, "i"));
const LASTING = /\bhow (?:long|many \w+)\b.*\blast\W*$/i;

/** In "What did Bo write last?" they are not the matter. */
export const TELLING: ReadonlySet<string> = new Set(termsOf("write send post ask show list give message thing"));

/** `period` is not looked at: "last week" is a date. */
export function orderOf(question: string, period: Span | undefined): OrderCue | undefined {
  const text = blanked(question, period);
  const match = LASTING.test(text) ? undefined : CUES.map((cue) => cue.exec(text)).find(Boolean);
  if (!match) return undefined;
  const from = /^(?:first|earliest|oldest)/i.test(match[0]) ? "first" : "last";
  return { from, start: match.index, end: match.index + match[0].length };
}
