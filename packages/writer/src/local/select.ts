/** Turns the selector's chances into statements. */
import { foldName, GROUP, type Participant, recordKindSchema } from "@minutebook/core";
import { NEEDS, quotationsOf } from "../quoting/context.js";
import { participantNamed, TICKET } from "../quoting/names.js";
import type { Spoken, Statement } from "../quoting/statement.js";
import type { Heads } from "./models.js";
import { MASK, type Passage, type ReadSentence, type TokenSource } from "./passages.js";

/** A report of many lines gives a few records, and prose a few more. */
const MOST_A_MESSAGE = { report: 6, prose: 12 } as const;
const REPORT_LINES = 8;
const SUBJECT_WORDS = 7;
const STANDS_ALONE = 0.6;
/** "Lena will send the credit", or as in a list of action items, "Lena: send the credit". */
const ASSIGNEE = /^@?([^:]{1,40}?)(?:: (?!I\b)| will )/i;

export interface Selected extends Statement {
  /** That it is worth keeping. */
  chance: number;
  /** It cannot be understood without the record that it changes or, if there is none, without the turn before it. */
  amends?: { otherwise: Pick<Statement, "said" | "after"> };
  /** The messages before its own, the latest last. */
  before: readonly Spoken[];
}

export interface Conversation {
  /** The window's messages, after those that came before it. */
  messages: readonly Spoken[];
  roster: readonly Participant[];
}

/** The sentences whose chance is at least `least`, in order. */
export function statementsOf(
  passages: readonly Passage[],
  heads: readonly Heads[],
  conversation: Conversation,
  least: number,
): Selected[] {
  const all = passages.flatMap((passage, at) =>
    passage.sentences.flatMap((sentence, number) => {
      const chancesOf = (head: string): number[] => heads[at]?.(head, number) ?? [];
      const [chance = 0] = chancesOf("keep");
      const isKept = number >= passage.firstJudged && chance >= least && isReadable(sentence);
      return isKept ? [{ chance, ...statementOf(sentence, chancesOf, passage.places, conversation) }] : [];
    }),
  );
  const whole = all.flatMap((statement, at) => {
    const [previous, next] = [all[at - 1], all[at + 1]];
    if (next && holds(next, statement) && !(previous && holds(statement, previous))) return [];
    // Two sentences in one record are about what the first is about.
    if (!previous || !holds(statement, previous)) return [statement];
    const subject = (statement.said.text.includes(previous.subject ?? "") && previous.subject) || statement.subject;
    return [{ ...statement, subject, chance: Math.max(statement.chance, previous.chance) }];
  });
  return whole.filter(({ said: { message }, chance }) => {
    const most = message.text.split("\n", REPORT_LINES).length < REPORT_LINES ? "prose" : "report";
    return (
      whole.filter((other) => other.said.message === message && other.chance > chance).length < MOST_A_MESSAGE[most]
    );
  });
}

/** After "INC-207 is an outage", the next sentence of the line is about INC-207, unless it names another. */
function continuesAbout(sentence: ReadSentence, places: readonly TokenSource[]): boolean {
  const { message, at, text } = sentence;
  const previous = places.findLast((each) => each.message === message && (each.sentence?.at ?? at) < at)?.sentence;
  const isSameLine = previous !== undefined && !message.text.slice(previous.at, at).includes("\n");
  return isSameLine && TICKET.test(previous.text) && !TICKET.test(text) && !/\b(?:I|my)\b/i.test(text);
}

function holds(outer: Selected, inner: Selected): boolean {
  const isAlike = outer.kind === inner.kind || (inner.kind === "fact" && outer.kind === "decision");
  return isAlike && outer.said.message === inner.said.message && outer.said.text.includes(inner.said.text);
}

/** The models know English. They learn to pass over other languages, but other scripts they cannot even see. Nor a secret, which is masked. */
function isReadable({ words }: ReadSentence): boolean {
  const text = words.map((word) => word.text).join("");
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  return !text.includes(MASK) && 4 * count(/\p{sc=Latin}/gu) >= 3 * count(/\p{L}/gu);
}

function statementOf(
  sentence: ReadSentence,
  chancesOf: (head: string) => number[],
  places: readonly TokenSource[],
  { messages, roster }: Conversation,
): Omit<Selected, "chance"> {
  const best = (head: string): number => {
    const chances = chancesOf(head);
    return chances.indexOf(Math.max(...chances));
  };
  const { message } = sentence;
  const before = messages.slice(0, messages.indexOf(message));
  // A sentence too many costs little, and one too few leaves a record that cannot be understood.
  const [alone = 1, ...needs] = chancesOf("need");
  const likeliest = alone < STANDS_ALONE ? NEEDS[1 + needs.indexOf(Math.max(...needs))] : undefined;
  const need = likeliest ?? (continuesAbout(sentence, places) ? "sentence" : "nothing");
  const quotations = quotationsOf(sentence, message, need, before);
  const quoted = [quotations.said.text, quotations.after?.text].join("\n");
  const [toSpeaker = 0, toGroup = 0] = chancesOf("owner");
  const kind = recordKindSchema.options[best("kind")] ?? "fact";
  const assignee =
    kind === "commitment" ? participantNamed(ASSIGNEE.exec(sentence.text)?.[1] ?? "", roster) : undefined;
  const other = assignee ?? (best("owner") === 2 ? personAt(places[best("name")], quoted, roster) : undefined);
  const isPersonal = kind === "instruction" || toSpeaker >= toGroup;
  const owner = (kind === "instruction" ? undefined : other) ?? (isPersonal ? message.speaker : GROUP);
  const subject = wordsBetween(places[best("subjectStart")], places[best("subjectEnd")]);
  // A subject from a message that the record does not cite would outlive that message's erasure.
  const isSubject = subject !== undefined && quoted.includes(subject) && foldName(subject) !== foldName(owner);
  const amends = need === "amended" ? { otherwise: quotationsOf(sentence, message, "message1", before) } : undefined;
  return { ...quotations, owner, kind, subject: isSubject ? subject : undefined, amends, before };
}

/** Whom a token names: a speaker by their heading, a participant, or someone who is only talked about. */
function personAt(place: TokenSource | undefined, quoted: string, roster: readonly Participant[]): string | undefined {
  if (!place?.word || !place.sentence) return place?.message.speaker;
  const { text, at } = place.word;
  const handle = /^[\p{L}\p{N}_.-]*[\p{L}\p{N}]/u.exec(place.sentence.text.slice(at))?.[0] ?? text;
  const known = participantNamed(handle, roster) ?? participantNamed(text, roster);
  if (known !== undefined || !quoted.includes(text) || !/^\p{L}\p{Ll}\p{L}{0,38}$/u.test(text) || PRONOUN.test(text))
    return known;
  return text.replace(/^./u, (first) => first.toUpperCase());
}

const PRONOUN = /^(?:s?he|s?hes|they|you|we|it|his|her|him|their|them|your|my|our|the|this|that)$/i;
const PROPER_NAME = /^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+$/u;
/** Words that hold one of these have run on from a name into a clause. */
const CLAUSE = /\b(?:I(?= \p{Ll}|['’])|[Ww]e|[Yy]ou(?:['’]?re)?)\b/u;

function wordsBetween(start: TokenSource | undefined, end: TokenSource | undefined): string | undefined {
  if (!start?.word || !end?.word || !start.sentence || start.sentence !== end.sentence) return undefined;
  const { text } = start.sentence;
  const stop = end.word.at + end.word.text.length;
  const [lead, core] = [text.slice(0, start.word.at).slice(-40), text.slice(start.word.at, stop)];
  // The models' words end at any mark, and v2.14.0 or eu-west-1 is one name. So is 12 Cable Street.
  const [head = ""] =
    (PROPER_NAME.test(core) && /(?<!\S)\d{1,4}[a-z]? $/.exec(lead)) || /(?:\w+[._-])*$/.exec(lead) || [];
  const [tail = ""] = /^(?:[._-]\w+)*/.exec(text.slice(stop)) ?? [];
  const words = `${head}${core}${tail}`.replace(/[*`]/g, "");
  const isName = /^[\p{L}\p{N}#$/.][^\p{C}]{1,79}$/u.test(words) && words.split(" ").length <= SUBJECT_WORDS;
  return isName && !PRONOUN.test(words) && !CLAUSE.test(words) ? words : undefined;
}
