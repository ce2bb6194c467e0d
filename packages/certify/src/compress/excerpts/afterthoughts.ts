/*
 * No list of words knows every way to take something back: "Finance rejected it", "That was the old plan", "spoke too
 * soon". But such a remark is short, and leans on what came just before it. So one of that shape stays with a hard fact,
 * whatever it says, unless it only cheers.
 */
import { CONDITION_ALONE, CONTRAST, DISBELIEF, ELLIPSIS, HEDGE, NEGATION, PRAISE, PRONOUN, SHRUG } from "./cues.js";
import { isQuestion } from "./pieces.js";
import type { Unit } from "./units.js";

const MOST_WORDS = { leaning: 8, contrast: 16, own: 6 };

/** Keeps `remark` with those of `earlier` that it may qualify. `isOwn`: it is their speaker's very next message. */
export function bindAfterthought(remark: Unit, earlier: readonly Unit[], isOwn = false): void {
  const { text, terms } = remark;
  const words = text.split(" ").length;
  const doubts = [NEGATION, HEDGE, DISBELIEF].some((cue) => cue.test(text)) && !SHRUG.test(text);
  if (PRAISE.test(text) && !doubts) return;
  const pointsBack = PRONOUN.test(text) || (isOwn && words <= MOST_WORDS.own);
  const leans =
    words <= MOST_WORDS.leaning &&
    !isQuestion(remark) &&
    (ELLIPSIS.test(text) || (pointsBack && (doubts || terms.length > 0)) || (HEDGE.test(text) && terms.length <= 1));
  const contrasts = words <= MOST_WORDS.contrast && CONTRAST.test(text) && terms.length > 0;
  // What plainly qualifies stays with anything.
  const isPlain = CONDITION_ALONE.test(text) || (leans && doubts && pointsBack);
  // A command or a code is as hard a fact as a number.
  const isHard = ({ isVital, names }: Unit): boolean => isVital || names.some((name) => /\P{L}/u.test(name));
  for (const unit of earlier) if (isPlain || ((leans || contrasts) && isHard(unit))) unit.needs.push(remark);
}
