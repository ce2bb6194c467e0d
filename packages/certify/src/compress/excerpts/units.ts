import { CHANGE, COMMITMENT, DECISION, SEQUENCE, VALUE } from "./cues.js";
import { isHandle, namesOf, type People } from "./names.js";
import { isQuestion, type Piece, piecesOf, termsOf } from "./pieces.js";

export interface Message {
  /** `[12] Ana: ` */
  label: string;
  /** `Bo, ` if it opens with whom it is for. */
  address: string;
  /** In lower case, as is the addressee. */
  speaker: string;
  addressee?: string;
  source?: string;
  replyTo?: string;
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

const LINE = /^((?:\[(\d+)(?: re (\d+))?\] )?([^:]+): )?(.*)$/s;
const ADDRESS = /^@?([^:,]{1,40}?) ?[:,] /;
/** The "bo" of "bo no it isn't". */
const BARE_ADDRESS = /^@?(\S*[^\s:,]) (?=(?:no(?! longer| more)|nope|yes)\b)/i;
/** People are asked about what they said of themselves and of what happened, and less about their comments. */
const WEIGHTS: readonly (readonly [RegExp, number])[] = [
  [/\b(?:i|me|my|we|our)\b/i, 1.5],
  [/\b(?:[a-z]{2,}ed|was|were|had|went|got|took|made|did|saw|bought|met|found|because)\b/, 1.5],
  [/^\W*(?:it|that|this|those|these)\b/i, 0.7],
  [/\b(?:great|awesome|amazing|cool|nice|glad|thanks?|wow|god|sorry)\b/i, 0.7],
  [/\?\W{0,9}$/, 0.8],
  // A command to a bot.
  [/^![a-z]/, 0],
];

/** Reads lines of `[12] Ana: text`. */
export function messagesOf(lines: readonly string[]): Message[] {
  const rows = lines.map((line) => {
    const [, head = "", source, replyTo, speaker = "", body = ""] = LINE.exec(line) ?? [];
    const [opening = "", name = ""] = BARE_ADDRESS.exec(body) ?? ADDRESS.exec(body) ?? [];
    return {
      head,
      source,
      replyTo,
      speaker: speaker.toLowerCase(),
      body,
      opening,
      name: name.toLowerCase(),
      isBare: !/[:,] $/.test(opening),
    };
  });
  const speakers = [...new Set(rows.map(({ speaker }) => speaker))].filter(Boolean);
  // Where that is the custom, a line may also be for someone who last spoke in an earlier memory.
  const isCustom = rows.some(({ name }) => speakers.includes(name));
  const isAddressed = (name: string, isBare: boolean): boolean =>
    speakers.includes(name) || (isCustom && !isBare && isHandle(name));
  const all = [...speakers, ...rows.flatMap(({ name, isBare }) => (isAddressed(name, isBare) ? name : []))];
  return rows.map(({ head, body, opening, name, isBare, ...fields }) => {
    const addressee = isAddressed(name, isBare) ? name : undefined;
    const words = addressee === undefined ? body : body.slice(opening.length);
    // Else the name would run into whichever sentence is kept.
    const address = addressee === undefined ? "" : isBare ? `${opening.trim()}: ` : opening;
    const message: Message = { ...fields, addressee, label: head, address, units: [] };
    const people = { speaker: message.speaker, all, isUncased: !/\b\p{Lu}\p{Ll}/u.test(words) };
    message.units = piecesOf(words).map((piece, at) => unitOf(piece, at === 0, message, people));
    return message;
  });
}

function unitOf(piece: Piece, isFirst: boolean, message: Message, people: People): Unit {
  const { text } = piece;
  const terms = termsOf(text).filter(
    (term) => !people.all.some((speaker) => speaker.startsWith(term) && /^\p{L}/u.test(term)),
  );
  const promises = COMMITMENT.test(text) && (terms.length > 1 || text.split(" ").length > 4);
  // A bare "Agreed." goes with what it accepts.
  const decides = (DECISION.test(text) && text.includes(" ")) || CHANGE.test(text) || promises;
  const isSignature = !isFirst && /^(?:- ?)?[A-Z]{2}$/.test(text);
  const names = isSignature ? [] : namesOf(piece, people);
  // A "then" that opens a message draws a conclusion.
  const isStep = terms.length > 0 && SEQUENCE.test(isFirst ? text.replace(/^\W*(?:(?:and|so),? )?then\b/i, "") : text);
  const isVital =
    VALUE.test(text.replace(/\S*:\/\/\S+/g, "")) ||
    isStep ||
    (!isQuestion(piece) && decides) ||
    /[^\P{L}\p{sc=Latin}]{2}/u.test(text);
  const weight = WEIGHTS.reduce((product, [cue, factor]) => product * (cue.test(text) ? factor : 1), 1);
  return { ...piece, message, terms, names, isVital, weight, needs: [] };
}
