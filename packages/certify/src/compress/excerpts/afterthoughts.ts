// A remark that comes just after a statement may take it back, or limit it. Then the statement is never kept alone.
import { CONDITION_ALONE, CONTRAST, ELLIPSIS, PRAISE, PRONOUN } from "./cues.js";
import { isQuestion, sentencesOf } from "./pieces.js";
import { retractionOdds } from "./retraction.js";
import type { Message, Unit } from "./units.js";

/** Log-odds of a retraction. After a hard fact far less than even odds will do, since a missed one costs the most there. */
const ODDS = { likely: 0, possible: -1.4 };
const MOST_WORDS = { leaning: 8, contrast: 16 };

/**
 * `recent` is what it may respond to, and `next` the part of that which it follows directly. If it `resumes` a talk from
 * before the memory, what it takes back cannot be seen.
 */
export function bindAfterthoughts(
  { units }: Message,
  recent: readonly Unit[],
  next: readonly Unit[],
  resumes: boolean,
): void {
  const earlier = [...recent];
  for (const [place, sentence] of sentencesOf(units).entries()) {
    const text = sentence.map((unit) => unit.text).join(" ");
    const odds = retractionOdds(text);
    const isLikely = odds > ODDS.likely || CONDITION_ALONE.test(text);
    for (const unit of earlier) if (isLikely || (odds > ODDS.possible && isHard(unit))) unit.needs.push(...sentence);
    for (const unit of sentence) unit.isVital ||= odds > ODDS.likely && resumes;
    const leanedOn = place === 0 ? next : place === 1 ? [...next, ...earlier.slice(-1)] : earlier.slice(-1);
    if (leans(sentence)) for (const unit of leanedOn) if (isHard(unit)) unit.needs.push(...sentence);
    earlier.push(...sentence);
  }
}

/** It has a number, a date, a step, a decision, a command or a code. */
function isHard({ isVital, names }: Unit): boolean {
  return isVital || names.some((name) => /\P{L}/u.test(name));
}

/** "That wipes production" has no word of retraction, but it is short and points back. Cheer does too, and is harmless. */
function leans(sentence: readonly Unit[]): boolean {
  const text = sentence.map((unit) => unit.text).join(" ");
  const [words, tells] = [text.split(" ").length, sentence.some(({ terms }) => terms.length > 0)];
  if (PRAISE.test(text) || sentence.some(isQuestion)) return false;
  if (CONTRAST.test(text)) return tells && words <= MOST_WORDS.contrast;
  return words <= MOST_WORDS.leaning && (ELLIPSIS.test(text) || (tells && PRONOUN.test(text)));
}
