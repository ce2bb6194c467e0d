import {
  CHANGE,
  COMMITMENT,
  DECISION,
  DISBELIEF,
  GOES_ON,
  HEDGE,
  NEGATION,
  NO,
  SEQUENCE,
  TAKES_BACK,
  VALUE,
  YES,
} from "./cues.js";
import { namesOf, type Piece, piecesOf, termsOf } from "./pieces.js";

export interface Message {
  /** `[12] Ana: `, with whom it is for if it opens with that. */
  label: string;
  speaker: string;
  units: Unit[];
}

/** A piece in its place in the conversation. */
export interface Unit extends Piece {
  message: Message;
  terms: string[];
  /** Its names and codes. Each must be kept somewhere. */
  names: string[];
  /** It has a number, a date, a step, a decision or a change, or is in a script whose cues are not known. */
  isVital: boolean;
  /** How likely its words are to be asked about, where 1 is usual. */
  weight: number;
  /** What must be kept with it, or it would mislead or make no sense. */
  needs: Unit[];
}

const LINE = /^((?:\[\d+\] )?([^:]+): )?(.*)$/s;
const SHORT_ANSWER_TERMS = 2;
const DISPUTE_WORDS = 7;
const ANSWER_WEIGHT = 1.5;
/** People are asked about what they said of themselves and of what happened, and less about their comments. */
const WEIGHTS: readonly (readonly [RegExp, number])[] = [
  [/\b(?:i|me|my|we|our)\b/i, 1.5],
  [/\b(?:[a-z]{2,}ed|was|were|had|went|got|took|made|did|saw|bought|met|found|because)\b/, 1.5],
  [/^\W*(?:it|that|this|those|these)\b/i, 0.7],
  [/\b(?:great|awesome|amazing|cool|nice|glad|thanks?|wow|god|sorry)\b/i, 0.7],
  [/\?\W{0,9}$/, 0.8],
];

/** Reads lines of `[12] Ana: text`. */
export function messagesOf(lines: readonly string[]): Message[] {
  const rows = lines.map((line) => LINE.exec(line) ?? []);
  const speakers = [...new Set(rows.flatMap(([, , speaker]) => speaker?.toLowerCase() ?? []))];
  const messages: Message[] = [];
  const earlier: Unit[] = [];
  for (const [, head = "", speaker = "", body = ""] of rows) {
    const [opening = "", name] = /^@?([^:,]{1,40}?) ?[:,] /.exec(body) ?? [];
    const addressee = speakers.find((each) => each === name?.toLowerCase());
    const address = addressee === undefined ? "" : opening;
    const message: Message = { label: head + address, speaker: speaker.toLowerCase(), units: [] };
    message.units = piecesOf(body.slice(address.length)).map((piece) => unitOf(piece, message, speakers));
    bindWithin(message.units);
    const answered = messages.findLast((each) => addressee === undefined || each.speaker === addressee);
    if (answered) bindReply(message, answered);
    // What it answers is in the memory before this one.
    else if (message.units[0]) message.units[0].isVital ||= NO.test(message.units[0].text);
    for (const unit of message.units) bindUpdate(unit, earlier);
    earlier.push(...message.units);
    messages.push(message);
  }
  return messages;
}

function unitOf(piece: Piece, message: Message, speakers: readonly string[]): Unit {
  const { text } = piece;
  const terms = termsOf(text).filter(
    (term) => !speakers.some((speaker) => speaker.startsWith(term) && /^\p{L}/u.test(term)),
  );
  const isFirm = !isQuestion(piece) && terms.length > 0;
  const decides = DECISION.test(text) || CHANGE.test(text) || (COMMITMENT.test(text) && text.split(" ").length > 3);
  const isVital =
    VALUE.test(text) ||
    (terms.length > 0 && SEQUENCE.test(text)) ||
    (isFirm && decides) ||
    /[^\P{L}\p{sc=Latin}]{2}/u.test(text);
  const weight = WEIGHTS.reduce((product, [cue, factor]) => product * (cue.test(text) ? factor : 1), 1);
  return { ...piece, message, terms, names: namesOf(text, speakers), isVital, weight, needs: [] };
}

function isQuestion({ text }: Piece): boolean {
  return /\?\W{0,9}$/.test(text);
}

/** "I did not" and "That's a myth" say too little to be about anything but the statement beside them. */
function disputes({ text, terms }: Unit): boolean {
  const isDoubt = DISBELIEF.test(text) ? terms.length <= SHORT_ANSWER_TERMS : NEGATION.test(text) && terms.length <= 1;
  return isDoubt && text.split(" ").length <= DISPUTE_WORDS && !/[?:]\W{0,9}$/.test(text);
}

function bindWithin(units: readonly Unit[]): void {
  let heading: Unit | undefined;
  let isQuoted = false;
  for (const [at, unit] of units.entries()) {
    const before = units[at - 1];
    if (!before) continue;
    // The items under "Never do this:".
    if (/:\W{0,3}$/.test(before.text)) heading = before;
    if (heading) unit.needs.push(heading);
    // The rest of a quotation would read as the speaker's own words.
    if (before.text.split(/["“”]/).length % 2 === 0) isQuoted = !isQuoted;
    const isGoverned =
      before.sentence === unit.sentence
        ? NEGATION.test(before.text) || HEDGE.test(before.text)
        : disputes(before) || (NEGATION.test(before.text) && /\b(?:following|follows|below)\b/i.test(before.text));
    const takesBack =
      NO.test(unit.text) ||
      TAKES_BACK.test(unit.text) ||
      disputes(unit) ||
      (HEDGE.test(unit.text) && unit.terms.length === 0);
    if (isQuoted || isGoverned || takesBack || GOES_ON.test(unit.text)) unit.needs.push(before);
    if (takesBack) before.needs.push(unit);
  }
}

/** A question keeps its answer, a short answer its question, and a statement the "No" that met it. */
function bindReply({ units, speaker }: Message, answered: Message): void {
  const [first, last] = [units[0], answered.units.at(-1)];
  const question = answered.speaker === speaker ? undefined : answered.units.findLast(isQuestion);
  if (!first || !last) return;
  const [isNo, isYes] = [NO.test(first.text) || TAKES_BACK.test(first.text) || disputes(first), YES.test(first.text)];
  if (question) {
    const answer = isNo || isYes ? first : (units.find(({ terms }) => terms.length > 0) ?? first);
    question.needs.push(answer);
    answer.weight *= ANSWER_WEIGHT;
    if (isNo || isYes || answer.terms.length <= SHORT_ANSWER_TERMS) answer.needs.push(question);
  }
  if (isNo && question !== last) {
    first.needs.push(last);
    for (const unit of answered.units) unit.needs.push(first);
  }
}

/** What is said again with a denial, a change or another name is never kept in its older form alone. */
function bindUpdate(unit: Unit, earlier: readonly Unit[]): void {
  if (isQuestion(unit)) return;
  const isDenied = NEGATION.test(unit.text);
  for (const older of earlier) {
    const shared = older.terms.filter((term) => unit.terms.includes(term)).length;
    if (shared === 0 || shared * 3 <= Math.min(older.terms.length, unit.terms.length)) continue;
    const isRenamed = older.names.length > 0 && unit.names.some((name) => !older.names.includes(name));
    if (isRenamed || ((shared > 1 || older.terms.length <= 2) && (isDenied || NEGATION.test(older.text))))
      older.needs.push(unit);
  }
}
