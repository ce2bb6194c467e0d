import { CHATTER, DEPENDENT, LIGHT, OPENER, PROVISO, VALUE } from "./cues.js";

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
/** Never before "but", which takes back part of what came first. */
const CLAUSE_END = new RegExp(
  `(?:[,;]| [-–—]+)? (?=(?:[Aa]nd|[Ss]o|because),? ${SUBJECT})|, (?<=(?:[^ ,]+ ){4}[^ ,]+, )(?=which |${SUBJECT})|(?:;| [–—]| --?) (?=${SUBJECT}|\\p{Lu})`,
  "gu",
);
const LONG_SENTENCE = 70;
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
    const isWhole = text.length < LONG_SENTENCE || isBound || /[?"“(`]/.test(text);
    const parts = isWhole ? [{ text, gap }] : split(text, CLAUSE_END);
    return parts.map((part, at) => ({ sentence, ...(at > 0 ? part : { text: part.text.replace(OPENING, ""), gap }) }));
  });
}

function split(whole: string, at: RegExp): { text: string; gap: string }[] {
  const parts: { text: string; gap: string }[] = [];
  let [from, gap] = [0, ""];
  for (const { 0: found, index } of [...whole.matchAll(at), { 0: "", index: whole.length }]) {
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
    .replace(new RegExp(`${HESITATION}(?:, ?| |(?=[.?!]?(?: |$)))`, "g"), "")
    .replace(/, (?:y(?:ou |')know|I mean|like),/g, ",")
    .replace(/\b(the|a|an|and|of), (?=[a-z]{2})/g, "$1 ")
    .replace(/\b(I,?|the|an?|we|and|of|if|but)(?: \1(?= ))+/g, "$1")
    .replace(/^[\s.,]+(?=\s|$)\s*/, "")
    .trim();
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
const AFTER_A_NAME =
  /^(?:['’]s|,| ?[–—]| (?:\p{Lu}|(?:is|was|has|had|said|says|will|can|and|[a-z]+ed|wants|told|owes|needs|likes)\b))/u;

/** The names and codes of a text, as written. `speakers` are in lower case. Whom it only addresses is left out. */
export function namesOf(text: string, speakers: readonly string[]): string[] {
  const plain = text.replace(/\\t/g, "  ");
  return [...plain.matchAll(/[^\s"“”—–…]+/g)].flatMap(({ 0: raw, index }) => {
    const word = raw.replace(/^[(['‘*`]+/, "").replace(/(?:['’](?:s|ll|re|ve|d))?[)\]'’*`.,;:!?]{0,12}$/, "");
    if (CODE.test(word)) return [word];
    const key = word.toLowerCase().replaceAll("’", "'");
    const end = index + raw.indexOf(word) + word.length;
    const [before, after] = [plain.slice(Math.max(0, index - 12), index), plain.slice(end, end + 16)];
    const isSpeaker = speakers.some((speaker) => speaker === key || speaker.startsWith(`${key} `));
    const isCalled = /(?:^|, |(?:hi|hey|hello|thanks|you|wow|oh),? )$/i.test(before) && /^ ?(?:[,.!?]|$)/.test(after);
    if (isCalled && speakers.some((speaker) => speaker.startsWith(key))) return [];
    if (LIGHT.test(key.replace(/'m$/, ""))) return /^(?:US|Will)$/.test(word) ? [word] : [];
    if (isSpeaker) return [word];
    if (!/(?:^|[^\p{L}])\p{Lu}\p{L}/u.test(word)) return [];
    const opens = !/[\p{L}\d][^.!?]*$|\b(?:\p{Lu}|[DM]r|Mr?s)\. ?$/u.test(before);
    return opens && (CHATTER.test(key) || OPENER.test(key) || !AFTER_A_NAME.test(after)) ? [] : [word];
  });
}
