import { CHATTER, DEPENDENT, DISBELIEF, LIGHT, NO, OPENER, PROVISO, VALUE } from "./cues.js";

/** A sentence, or a clause that can stand as one. */
export interface Piece {
  text: string;
  /** What stood between it and the piece before it. */
  gap: string;
  /** The number of its sentence in the message. */
  sentence: number;
}

/** A line break is written `\n` in a transcript. */
const SENTENCE_END =
  /(\s*(?:\\[nr]\s*)+|(?<=[.!?。]["”)*]?)(?<!\b(?:[A-Z]|[DM]r|Mr?s|St|Prof|[Hh]on|e\.g|i\.e|vs|etc|approx)\.|(?:^|\\n|: )\d\d?\.) +(?![.!?"”)\]](?: |$)))/g;
const SUBJECT = "(?:I|i|we|he|she|they|it|you|there|that['’]s|then)\\b";
const CLAUSE_END = new RegExp(
  `(?:[,;]| [-–—]+)? (?=(?:[Aa]nd|[Ss]o|because|but),? ${SUBJECT})|, (?<=(?:[^ ,]+ ){3}[^ ,]+, )(?=which |but |${SUBJECT})|(?:;| [–—]| --?) (?=${SUBJECT}|\\p{Lu})|(?<=[a-z]{2})\\.{2,}(?=[a-z]+ )`,
  "gu",
);
const LONG_SENTENCE = 60;
/** More are pasted data, which is kept or left whole: choosing among them would cost their cube. */
const MOST_SENTENCES = 200;
const HESITATION = "(?<!\\S)(?:[Uu]+[hm]+|[Ee]rm?|(?:[Mm]m|[Uu]h) ?- ?(?:hmm|huh)|[Hh]m+|[Mm]m+|\\{[a-z]+\\})";
const OPENING =
  /^(?:(?:oh|ah|wow|well|okay|ok|all ?right|so|and|anyways?|like|look|listen|haha|lol|hey|hi|i mean|y(?:ou |')know|(?:oh )?my god), )+(?=\S)/i;

export function piecesOf(message: string): Piece[] {
  const sentences = split(withoutNoise(message), SENTENCE_END);
  if (sentences.length > MOST_SENTENCES) return [{ text: message, gap: "", sentence: 0 }];
  return sentences.flatMap(({ text, gap }, sentence) => {
    // A condition or a question mark governs the whole of its sentence, and a quotation or an aside is not to be cut.
    const isBound = PROVISO.test(text) || DEPENDENT.test(text) || (/\bwhen\b/.test(text) && VALUE.test(text));
    const isWhole = text.length < LONG_SENTENCE || isBound || /[?]/.test(text);
    const parts = isWhole ? [{ text, gap }] : split(text, CLAUSE_END, text.search(/["“(`]/));
    return parts.map((part, at) => ({ sentence, ...(at > 0 ? part : { text: part.text.replace(OPENING, ""), gap }) }));
  });
}

/** Cuts at each match, but not past `end` if that is a place. */
function split(whole: string, at: RegExp, end = -1): { text: string; gap: string }[] {
  const parts: { text: string; gap: string }[] = [];
  let [from, gap] = [0, ""];
  for (const { 0: found, index } of [
    ...[...whole.matchAll(at)].filter(({ index }) => end < 0 || index < end),
    { 0: "", index: whole.length },
  ]) {
    if (index > from) parts.push({ text: whole.slice(from, index), gap });
    [from, gap] = [index + found.length, found];
  }
  return parts;
}

/** Without the hesitations and stammers of speech, and the spaces that transcribers put before "n't" and commas. */
function withoutNoise(message: string): string {
  return message
    .replace(/\s+/g, " ")
    .replace(/ (?=(?:['’](?:s|ll|re|ve|d|m)|n['’]t)\b|, )/g, "")
    .replace(new RegExp(`(?<=\\b[Nn]o) ${HESITATION},|,? ${HESITATION},(?= \\w+n't \\w+\\?)`, "g"), ",")
    .replace(new RegExp(`${HESITATION}(?:, ?| |(?=[.?!]?(?: |$)))`, "g"), "")
    .replace(/, (?:y(?:ou |')know|I mean|like),/g, ",")
    .replace(/\b(the|a|an|and|of), (?=[a-z]{2})/g, "$1 ")
    .replace(/\b(I,?|the|an?|we|and|of|if|but)(?: \1(?= ))+/g, "$1")
    .replace(/^[\s.,]+(?=\s|$)\s*/, "")
    .trim();
}

export function isQuestion({ text }: Piece): boolean {
  return /\?\W{0,9}$/.test(text);
}

/** Whether a word in lower case that opens a message could be someone's handle. */
export function isHandle(word: string): boolean {
  const isOrdinary = [LIGHT, CHATTER, OPENER, NO, VALUE, DISBELIEF].some((cue) => cue.test(word));
  return /^[a-z_[][^\s./:-]{2,}(?:-[a-z]*)?$/.test(word) && !isOrdinary;
}

/** The words of a text that carry meaning, without their endings. */
export function termsOf(text: string): string[] {
  const plain = text.replace(/\\[nrt]/g, " ").replaceAll("’", "'");
  const telling = (plain.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}'_]*/gu) ?? [])
    .map((word) => word.replace(/'(?:s|ll|re|ve|d|m)?$/, ""))
    .filter((word) => /\d/.test(word) || !(LIGHT.test(word) || CHATTER.test(word)));
  return [...new Set(telling.map((word) => word.replace(/(?<=\p{L}{3})(?:ing|e?d|e?s|e)$/u, "")))];
}

const CODE =
  /^[@#~/]\w|^\.+\/|^--\w|\w_|_\w|\w@|:\/\/|^[a-z]+[A-Z]|[A-Za-z]-?\d|\w[>:|\\]+[A-Z]|^~\/|[\w-]{2}\.[a-z]{2}/;
const SHORTHAND = /^(?:IIRC|AFAIK|IMH?O|TBH|FYI|BTW|FWIW|LOL|OMG|OK|God|Dr|Mrs?|[oO0]_+[oO0]|[xX]D)$/;
const AFTER_A_NAME =
  /^(?:$|[.?]|['’]s|,| ?[–—]| (?:\p{Lu}|(?:is|was|has|had|said|says|will|can|and|have|told|[a-z]+(?:ed|s))\b))/u;

/** The names and codes of a text, as written. `speakers` are in lower case. Whom it only addresses is left out. */
export function namesOf(text: string, speakers: readonly string[]): string[] {
  const plain = text.replace(/\\t/g, "  ");
  return [...plain.matchAll(/[^\s"“”—–…]+/g)].flatMap(({ 0: raw, index }) => {
    const word = raw.replace(/^[(['‘*`]+/, "").replace(/(?:['’](?:s|ll|re|ve|d))?[)\]'’*`.,;:!?]{0,12}$/, "");
    const key = word.toLowerCase().replaceAll("’", "'");
    const end = index + raw.indexOf(word) + word.length;
    const [before, after] = [plain.slice(Math.max(0, index - 12), index), plain.slice(end, end + 16)];
    const isSpeaker = speakers.some((speaker) => speaker === key || speaker.startsWith(`${key} `));
    const isCalled =
      /(?:^|, |\| ?|\b(?:hi|hey|hello|thanks|thx|thank you|wow|oh),? )$/i.test(before) &&
      /^ ?(?:[,.!?:;]|$)/.test(after);
    if (isCalled && speakers.some((speaker) => speaker.startsWith(key))) return [];
    if (SHORTHAND.test(word)) return [];
    if (CODE.test(word)) return [word];
    if (LIGHT.test(key.replace(/'m$/, ""))) return /^(?:US|Will)$/.test(word) ? [word] : [];
    if (isSpeaker) return [word];
    if (!/(?:^|[^\p{L}])\p{Lu}\p{L}/u.test(word)) return [];
    const opens = !/[\p{L}\d][^.!?]*$|\b(?:\p{Lu}|[DM]r|Mr?s)\. ?$/u.test(before);
    return opens && (CHATTER.test(key) || OPENER.test(key) || !AFTER_A_NAME.test(after)) ? [] : [word];
  });
}
