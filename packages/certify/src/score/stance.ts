import { DISPUTING } from "./english.js";
import { isNegator, type Token } from "./tokens.js";

/** `no` and `yes` may answer a question. A `dispute` denies or corrects a statement, and `agreed` accepts a proposal. */
export type Stance = "no" | "dispute" | "yes" | "agreed";

const FILLERS = /^(?:(?:oh|well|wait|sorry|actually|but|and|so) )+/;
const PHRASES: readonly (readonly [RegExp, Stance | undefined])[] = [
  [/^(?:never ?mind|(?:forget|ignore|disregard|cancel|i doubt) (?:it|that)|i take (?:it|that) back)$/, "dispute"],
  [
    /(?:(?:n't|not|dont|never) (?:\w+ )?(?:know|sure|mind|worry|wait|believe|understand)|no (?:idea|clue|prob|worr)|^\w+n't (?:you|it|we|they)$)/,
    undefined,
  ],
  [
    /^(?:(?:no ?)+$|no (?:i|it|its|you|we|he|she|they|that)\b|nope|nah$|(?:absolutely|certainly|definitely|of course) not$)/,
    "no",
  ],
  [/^(?:correction|scratch that|i meant|(?:just )?(?:kidding|joking)$)/, "dispute"],
  [/^(?:(?:yes|yeah|yep|yup) ?)+$|^(?:sure|correct|of course)$/, "yes"],
  [/^(?:agreed|i agree|deal|will do|sounds good(?: to me)?|go ahead|let do (?:it|that))$/, "agreed"],
];
const CURT_WORDS = 6;

/** How a clause stands to what was said before it, if it says little else. */
export function stanceOf(clause: readonly Token[], keys: readonly string[]): Stance | undefined {
  const text = clause
    .map(({ lower }) => lower)
    .join(" ")
    .replace(FILLERS, "");
  if (clause.some(({ asked }) => asked) || /^(?:if|unless|when|because|which|until)\b/.test(text)) return undefined;
  const phrase = PHRASES.find(([pattern]) => pattern.test(text));
  if (phrase) return phrase[1];
  const isCurt = clause.length <= CURT_WORDS && keys.length <= 1;
  if (isCurt && keys.some((key) => DISPUTING.has(key))) return "dispute";
  // "I don't drink" tells something new, where "I didn't" and "That won't fix the pump" point back.
  const pointsBack = (isCurt && keys.length === 0) || /^(?:(?:it|that|this)\b|not |never )/.test(text);
  return pointsBack && clause.slice(0, isCurt ? undefined : 4).some(isNegator) ? "no" : undefined;
}
