// What must be kept with a piece, or it would mislead or make no sense.
import { FRAME, GOES_ON, HEDGE, NEGATION, NO, TAKES_BACK } from "./cues.js";
import { isQuestion } from "./pieces.js";
import { bindReply, disputes } from "./replies.js";
import type { Message, Unit } from "./units.js";

/** Fills in what each unit `needs`. */
export function bind(messages: readonly Message[]): void {
  for (const [at, message] of messages.entries()) {
    const earlier = messages.slice(0, at);
    const older = earlier.flatMap(({ units }) => units);
    const last = earlier.at(-1);
    bindWithin(message.units, last?.speaker === message.speaker ? last.units.at(-1) : undefined);
    bindReply(message, earlier);
    for (const unit of message.units) bindUpdate(unit, older);
  }
}

/** `lead` is how the speaker's message just before it ended. */
function bindWithin(units: readonly Unit[], lead: Unit | undefined): void {
  // The items under "Never do this:".
  const heads = ({ text }: Unit): boolean => /:\W{0,3}$/.test(text) || FRAME.test(text);
  let heading = lead && heads(lead) ? lead : undefined;
  let isQuoted = false;
  for (const [at, unit] of units.entries()) {
    const before = units[at - 1];
    if (before && heads(before)) heading = before;
    if (heading) unit.needs.push(heading);
    if (!before) continue;
    // The rest of a quotation would read as the speaker's own words.
    if (before.text.split(/["“”]/).length % 2 === 0) isQuoted = !isQuoted;
    const isOneSentence = before.sentence === unit.sentence;
    const isGoverned = isOneSentence
      ? NEGATION.test(before.text) || HEDGE.test(before.text)
      : disputes(before.text) || (NEGATION.test(before.text) && /\b(?:following|follows|below)\b/i.test(before.text));
    const takesBack =
      NO.test(unit.text) ||
      TAKES_BACK.test(unit.text) ||
      disputes(unit.text) ||
      (HEDGE.test(unit.text) && unit.terms.length === 0);
    if (isQuoted || isGoverned || takesBack || GOES_ON.test(unit.text)) unit.needs.push(before);
    // A step needs the one before it, past any "Right?" between them.
    const step = GOES_ON.test(unit.text) && units.slice(0, at).findLast(({ terms }) => terms.length > 0);
    if (step) unit.needs.push(step);
    // A "but" takes back part of what came first.
    const opposed = /^but /.test(unit.text)
      ? units.slice(0, at).filter(({ sentence }) => sentence === unit.sentence)
      : [];
    for (const each of takesBack ? [before, ...opposed] : opposed) each.needs.push(unit);
  }
}

/** What is said again with a denial, a change or another name is never kept in its older form alone. */
function bindUpdate(unit: Unit, earlier: readonly Unit[]): void {
  if (isQuestion(unit)) return;
  const isDenied = NEGATION.test(unit.text);
  for (const older of earlier) {
    const shared = older.terms.filter((term) => unit.terms.includes(term)).length;
    const fewest = Math.min(older.terms.length, unit.terms.length);
    if (shared * 2 < fewest || shared === 0 || isQuestion(older)) continue;
    const replaces = (a: Unit, b: Unit): boolean => a.names.some((name) => !b.names.includes(name));
    const isRenamed = shared >= fewest - 1 && replaces(older, unit) && replaces(unit, older);
    if (isRenamed || ((shared > 1 || older.terms.length <= 2) && (isDenied || NEGATION.test(older.text))))
      older.needs.push(unit);
  }
}
