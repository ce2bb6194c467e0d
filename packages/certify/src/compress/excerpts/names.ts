// Capitals show most names. A spelling dictionary tells the rest: the "lagos" of a chat in lower case, and not "Confirmed."
import english from "dictionary-en";
import { CHATTER, DISBELIEF, LIGHT, NO, OPENER, VALUE } from "./cues.js";
import type { Piece } from "./pieces.js";

/** A name is entered with its capital. The flags after a slash say which endings a word takes. */
const DICTIONARY = new Set(new TextDecoder().decode(english.dic).replace(/\/.*/g, "").split("\n"));

const CODE =
  /^[@#~/]\w|^\.+\/|^--\w|\w_|_\w|\w@|:\/\/|^[a-z]+[A-Z]|[A-Za-z]-?\d|\w[>:|\\]+[A-Z]|^~\/|[\w-]{2}\.[a-z]{2}/;
const SHORTHAND = /^(?:IIRC|AFAIK|IMH?O|TBH|FYI|BTW|FWIW|LOL|OMG|OK|God|Dr|Mrs?|[oO0]_+[oO0]|[xX]D)$/;
const AFTER_A_SUBJECT = /^(?:['’]s| (?:is|was|has|had|said|says|will|can|and|told|asked|wants|needs)\b)/;
const AFTER_A_NAME = /^(?:$|[.?,]| ?[–—]| (?:\p{Lu}|have\b|[a-z]+(?:ed|s)\b))/u;
/** "Ew", "Ohh" and "Nooo". */
const CRY = /^[aeou]+[hw]+$|(.)\1\1/;
/** A sentence that is said to someone. */
const SECOND_PERSON = /\b(?:you|your|please|thanks)\b/i;

/** Who speaks a text, and all who take part, in lower case. */
export interface People {
  speaker: string;
  all: readonly string[];
  /** The speaker does not trouble with capitals. */
  isUncased: boolean;
}

/** The names and codes of a text. Whom it only addresses is left out, and so is its speaker's signature. */
export function namesOf({ text, opens }: Piece, people: People): string[] {
  const plain = text.replace(/\\t/g, "  ");
  const wordsOfNames = people.all.flatMap((name) => name.split(" "));
  return [...plain.matchAll(/[^\s"“”—–…]+/g)].flatMap(({ 0: raw, index }) => {
    const word = raw.replace(/^[(['‘*`]+/, "").replace(/(?:['’](?:s|ll|re|ve|d))?[)\]'’*`.,;:!?]{0,12}$/, "");
    const key = word.toLowerCase().replaceAll("’", "'");
    const end = index + raw.indexOf(word) + word.length;
    const [before, after] = [plain.slice(Math.max(0, index - 12), index), plain.slice(end, end + 16)];
    const isCalled =
      /(?:^|, |\| ?|\b(?:hi|hey|hello|thanks|thx|thank you|wow|oh),? )$/i.test(before) &&
      /^ ?(?:[,.!?:;]|$)/.test(after);
    if (isCalled && wordsOfNames.some((name) => name.startsWith(key))) return [];
    if (SHORTHAND.test(word)) return [];
    if (CODE.test(word)) return [word];
    if (people.speaker.split(" ").includes(key)) return [];
    if (index === 0 && /^, \P{Lu}|^, I\b/u.test(after) && SECOND_PERSON.test(text)) return [];
    if (LIGHT.test(key.replace(/'m$/, ""))) return word === "US" || (word === "Will" && index > 0) ? [word] : [];
    if (isProper(key) && (people.isUncased || word !== key)) return [key];
    if (people.all.includes(key) || (wordsOfNames.includes(key) && !isOrdinary(key))) return [word];
    if (!/(?:^|[^\p{L}])\p{Lu}\p{L}/u.test(word)) return [];
    const isFirst = (opens || index > 0) && !/[\p{L}\d][^.!?]*$|\b(?:\p{Lu}|[DM]r|Mr?s)\. ?$/u.test(before);
    return !isFirst || isOpeningName(word, after) ? [word] : [];
  });
}

/** At the start of a sentence a capital says nothing. */
function isOpeningName(word: string, after: string): boolean {
  const key = word.toLowerCase();
  if (CHATTER.test(key) || OPENER.test(key) || CRY.test(key)) return false;
  const isUnknown = /^\p{Lu}\p{Ll}{2,}$/u.test(word) && !isOrdinary(key);
  return (
    isUnknown || AFTER_A_SUBJECT.test(after) || (AFTER_A_NAME.test(after) && (DICTIONARY.has(word) || !isOrdinary(key)))
  );
}

/** Whether a word in lower case that opens a message could be someone's handle. */
export function isHandle(word: string): boolean {
  const isCue = [LIGHT, CHATTER, OPENER, NO, VALUE, DISBELIEF].some((cue) => cue.test(word));
  return /^[a-z_[][^\s./:-]{2,}(?:-[a-z]*)?$/.test(word) && !isCue;
}

function isOrdinary(key: string): boolean {
  const stems = [/s$/, /es$/, /d$/, /ed$/, /ing$/].map((ending) => key.replace(ending, ""));
  return [key, ...stems].some((stem) => DICTIONARY.has(stem));
}

/** A name however it is written. Months and days are values. */
function isProper(key: string): boolean {
  const isEntered = key.length > 3 && DICTIONARY.has(key.replace(/^./, (first) => first.toUpperCase()));
  return isEntered && !isOrdinary(key) && !VALUE.test(key);
}
