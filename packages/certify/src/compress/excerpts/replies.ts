// A reply that denies, corrects, answers or accepts belongs with what it responds to.
import { bindAfterthoughts } from "./afterthoughts.js";
import * as cues from "./cues.js";
import { isQuestion, termsOf } from "./pieces.js";
import type { Message, Unit } from "./units.js";

const SHORT_ANSWER_TERMS = 2;
const DISPUTE_WORDS = 7;
const NEGATION_WORDS = 5;
const ANSWER_WEIGHT = 1.5;
/** How many messages back a denial may reach. A plain "yes" or "no" goes to the last. */
const REACH = 2;
/** People take back their own words from further off. */
const OWN_REACH = 3;

export function bindReply(message: Message, earlier: readonly Message[]): void {
  const telling = message.units.findIndex(({ terms }) => terms.length > 0);
  const opening = telling < 0 ? message.units : message.units.slice(0, telling + 1);
  const isDispute = opening.some((unit) => objects(unit) && !/^\W*n(?:o|ope|ah)\b/i.test(unit.text));
  const parents = parentsOf(message, earlier, isDispute ? REACH : 1);
  const isForThem = ({ addressee = message.speaker }: Message): boolean => addressee === message.speaker;
  const isBusy = [...earlier, message].some(({ addressee }) => addressee !== undefined);
  const isNew = earlier.every(({ speaker, addressee }) => ![speaker, addressee].includes(message.speaker));
  // It goes on with a talk from before this memory.
  const resumes = isDirected(message) ? parents.length === 0 : earlier.length < REACH || (isBusy && isNew);
  const next = parentsOf(message, earlier, 1).flatMap(({ units }) => units);
  const own = earlier.slice(-OWN_REACH).flatMap(({ speaker, units }) => (speaker === message.speaker ? units : []));
  bindAfterthoughts(message, [...next, ...own], next, resumes);
  for (const reply of opening) {
    const met = parents.map((parent) => metBy(reply, parent)).filter((units) => units.length > 0);
    for (const unit of met.flat()) unit.needs.push(reply);
    const cause = met[0]?.findLast((unit) => unit.terms.length > 0 || isQuestion(unit));
    if (cause && (objects(reply) || cues.YES.test(reply.text) || cues.ACCEPTS.test(reply.text)))
      reply.needs.push(cause);
    // What it denies may be in the memory before this one or, where several talks run at once, anywhere.
    const isAdrift = earlier.length < REACH || !parents.some(isForThem) || (isBusy && cues.NO.test(reply.text));
    reply.isVital ||= (objects(reply) && isAdrift) || (negates(reply) && resumes);
  }

  const [question, answer] = [parents[0]?.units.findLast(isQuestion), opening.at(-1)];
  if (!question || !answer || question.message.speaker === message.speaker) return;
  if (question.needs.some((each) => each.message.speaker !== question.message.speaker)) return;
  if (answer.terms.length === 0 && cues.CHATTER.test(answer.text.toLowerCase().match(/\p{L}+/u)?.[0] ?? "hi")) return;
  question.needs.push(answer);
  answer.weight *= ANSWER_WEIGHT;
  if (answer.terms.length <= SHORT_ANSWER_TERMS) answer.needs.push(question);
}

/** The parts of an earlier message that would mislead without this reply. */
function metBy(reply: Unit, { units, speaker, addressee }: Message): Unit[] {
  const { text, terms, message } = reply;
  const isOwn = speaker === message.speaker;
  const questions = isOwn ? [] : units.filter(isQuestion);
  if (objects(reply))
    return cues.NO.test(text) && !disputes(text.replace(/^\W*\w+/, "")) && questions.length > 0 ? questions : units;
  if (cues.ACCEPTS.test(text) && !isOwn)
    return units.filter((unit) => isQuestion(unit) || cues.COMMITMENT.test(unit.text) || cues.DECISION.test(unit.text));
  if (cues.YES.test(text) && questions.length > 0) return questions;
  if (isOwn || isQuestion(reply) || !cues.NEGATION.test(text)) return [];
  const sharing = units.filter((unit) => unit.terms.some((term) => terms.includes(term)));
  const isTied = isDirected(message) || addressee === message.speaker;
  if (!negates(reply)) return isTied ? sharing : [];
  return isTied && sharing.length === 0 ? units : sharing;
}

const isDirected = ({ addressee, replyTo }: Message): boolean => addressee !== undefined || replyTo !== undefined;

/** "I have no backups" may contradict in its own terms. */
function negates(unit: Unit): boolean {
  const opening = unit.text.split(" ", NEGATION_WORDS).join(" ");
  return cues.NEGATION.test(opening) && !cues.SHRUG.test(unit.text) && !isQuestion(unit);
}

/** "I did not" and "That's a myth" say too little to be about anything but the statement beside them. */
export function disputes(text: string): boolean {
  if (text.split(" ").length > DISPUTE_WORDS || /[?:]\W{0,9}$/.test(text)) return false;
  if (cues.DISBELIEF.test(text)) return termsOf(text).length <= SHORT_ANSWER_TERMS;
  return cues.NEGATION.test(text) && !cues.SHRUG.test(text) && termsOf(text).length <= 1;
}

/** Whether a message that opens with it denies or corrects another. Its first words are enough to tell. */
function objects(unit: Unit): boolean {
  if ([cues.NO, cues.TAKES_BACK, cues.CORRECTS].some((cue) => cue.test(unit.text)) && !/^\W*not sure/i.test(unit.text))
    return true;
  const clauses = unit.text.split(/[,;:(] ?| - |\.\.| (?:and|but|so|because) /);
  const telling = clauses.findIndex((clause) => clause.includes(" ") && termsOf(clause).length > 0);
  const pointsBack = (clause: string): boolean =>
    cues.POINTS_BACK.test(clause) && cues.NEGATION.test(clause.split(" ", 5).join(" ")) && !cues.SHRUG.test(clause);
  const opening = clauses.slice(0, telling < 0 ? undefined : telling + 1);
  return disputes(unit.text) || (!isQuestion(unit) && opening.some((clause) => pointsBack(clause) || disputes(clause)));
}

const wordsOf = (text: string): string[] => text.toLowerCase().split(/[\s@,.:!?]+/);

/** The messages that one may respond to, the likeliest first. In a busy channel that need not be the line before. */
function parentsOf({ speaker, addressee, replyTo }: Message, all: readonly Message[], reach: number): Message[] {
  if (replyTo !== undefined) {
    // In a thread, every reply names the first message.
    const siblings = all.filter((each) => each.replyTo === replyTo).slice(-reach);
    return [...siblings.reverse(), ...all.filter(({ source }) => source === replyTo)];
  }
  const earlier = all.filter(({ units }) => units.some((unit) => unit.terms.length > 0 || isQuestion(unit))).reverse();
  const open = earlier.filter((each) => each.speaker !== speaker && (each.addressee ?? speaker) === speaker);
  const by = (name: string | undefined, some: Message[], most = 1): Message[] =>
    some.filter((each) => each.speaker === name).slice(0, most);
  if (addressee !== undefined) return [...new Set([...by(addressee, open, REACH), ...by(addressee, earlier)])];

  const [own] = by(speaker, earlier);
  const names = ({ address, units }: Message): boolean =>
    wordsOf([address, ...units.map(({ text }) => text)].join(" ")).includes(speaker);
  const since = earlier.slice(0, own && earlier.indexOf(own));
  const toThem = since.filter(names).slice(0, 1);
  const latest = [...by(speaker, earlier.slice(0, 1)), ...open.slice(0, reach), ...earlier.slice(0, 1)];
  return [...new Set([...toThem, ...by(own?.addressee, open), ...latest])];
}
