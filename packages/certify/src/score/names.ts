import nlp from "compromise/two";
import {
  ABBREVIATIONS,
  CONDITIONS,
  FUNCTION_WORDS,
  GREETINGS,
  HESITATIONS,
  JOINERS,
  NEGATORS,
  UNITS,
} from "./english.js";
import type { Token } from "./tokens.js";

const LEXICON = (nlp.model() as { one: { lexicon: Record<string, string | string[]> } }).one.lexicon;
const PROPER = /Name|Person|City|Country|Region|Place|Organization|ProperNoun|SportsTeam/;
const FIRST_NAME = /^(?:Male|Female|First)Name$/;
const PLACE = /^(?:City|Country|Region)$/;
const DETERMINER = /^(?:the|an?|my|your|his|her|our|their|this)$/;
const BEFORE_A_PERSON = /^(?:with|and|ask|asked|tell|told|met|call|called)$/;
const VERB = /^(?:is|was|has|had|said|says|will|can|wants|told|asked|owes|needs|likes|and)$/;
const TO_SOMEONE = /^(?:you(?:r|'\w+)?|please|thanks)$/;
const ORDINARY = [FUNCTION_WORDS, JOINERS, NEGATORS, HESITATIONS, ABBREVIATIONS, CONDITIONS, UNITS];

function tagsOf(word: string): string | undefined {
  return Object.hasOwn(LEXICON, word) ? String(LEXICON[word]) : undefined;
}

/** The speakers' labels, and the first word of each, which may be a first name or the "Project" of "Project Manager". */
export interface Speakers {
  labels: ReadonlySet<string>;
  firsts: ReadonlySet<string>;
}

export function speakersOf(labels: readonly string[]): Speakers {
  return { labels: new Set(labels), firsts: new Set(labels.flatMap((label) => /^\p{L}+/u.exec(label)?.[0] ?? [])) };
}

/** A word without its possessive. */
export function bareWord({ text }: Token): string {
  return text.replace(/^['’]|['’].*$/g, "");
}

/** Whether a name in lower case could not be taken for another word: "priya", but not "will". */
export function isUnmistakable(name: string): boolean {
  return name.length < 3 || PROPER.test(tagsOf(name.toLowerCase()) ?? "Name");
}

/** Whether a word that opens a message could be someone's handle: no ordinary word, and no path, ticket or number. */
export function isNickname(word: string): boolean {
  const isOrdinary = [...ORDINARY, GREETINGS].some((list) => list.has(word)) || !isUnmistakable(word);
  return /^[a-z_[][\w[\]^|`-]{2,}$/.test(word) && !/-\d/.test(word) && !isOrdinary;
}

/** The "Mel" of "Thanks, Mel!", of "Mel, can you come?", or of "Good idea, Mel" where Melanie speaks. */
export function isAddress(tokens: readonly Token[], at: number, { labels }: Speakers): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at] as Token, tokens[at + 1]];
  if (after?.clause === token.clause) return false;
  const isSpeaker = [...labels].some((label) => ` ${label}`.includes(` ${token.lower}`));
  const isGreeted = before?.sentence === token.sentence && GREETINGS.has(before.lower);
  if (isSpeaker) return isGreeted || before?.clause !== token.clause;
  // It may also open a list, as in "Ann, Bo and you".
  const opens = before?.sentence !== token.sentence && after !== undefined && !/^\p{Lu}\p{L}/u.test(after.text);
  const isSpokenTo = ({ sentence, lower }: Token): boolean => sentence === token.sentence && TO_SOMEONE.test(lower);
  return token.kind === "word" && (isGreeted || (opens && tokens.slice(at, at + 40).some(isSpokenTo)));
}

/**
 * The words of a line's names. Inside a sentence a capital is enough. At its start the word must be a known name or a
 * speaker's, or be no known word and stand before a verb. In lower case it must be a speaker's name or, from someone
 * who writes without capitals, a known place or a first name that is used as one. The speaker's own name, as in a signature, is no news.
 */
export function namesIn(tokens: readonly Token[], speakers: Speakers, uncased: boolean, own = ""): string[] {
  const words = tokens.filter(({ kind }) => kind === "word");
  const shouted = words.length > 2 && words.every(({ text }) => text === text.toUpperCase());
  return tokens.flatMap((token, at) => {
    if (token.kind !== "word" || /n['’]t$/.test(token.lower)) return [];
    const name = bareWord(token);
    const lower = name.toLowerCase();
    if (name.length < 2 || (ORDINARY.some((list) => list.has(lower)) && !/^(?:US|Will)$/.test(name))) return [];
    if (isAddress(tokens, at, speakers) || own.split(" ").includes(lower)) return [];
    const [tags, before, next] = [tagsOf(lower), tokens[at - 1], tokens[at + 1]];
    const subject =
      (next?.sentence === token.sentence && VERB.test(next.lower) && !/ly$|...ing$/.test(lower)) ||
      /['’]s$/.test(token.lower);
    if (!/^\p{Lu}/u.test(name)) {
      // Many first names are also words, as in "a bland stew" and "sue them".
      const actsAsPerson =
        (subject && !DETERMINER.test(before?.lower ?? "")) || BEFORE_A_PERSON.test(before?.lower ?? "");
      const isKnown =
        uncased && name.length > 2 && (PLACE.test(tags ?? "") || (actsAsPerson && FIRST_NAME.test(tags ?? "")));
      return isKnown || (speakers[uncased ? "firsts" : "labels"].has(lower) && isUnmistakable(name)) ? [name] : [];
    }
    const isStressed = name.length > 3 && name === name.toUpperCase() && !isUnmistakable(name);
    if (isStressed) return [];
    if (before?.sentence === token.sentence && before.kind !== "item" && !shouted) return [name];
    const isName = speakers.firsts.has(lower) || (tags ? PROPER.test(tags) || (subject && name.length < 3) : subject);
    return isName ? [name] : [];
  });
}
