import { CHATTER, DEPENDENT, LIGHT, PROVISO, VALUE } from "./cues.js";

/** A sentence, or a clause that can stand as one. */
export interface Piece {
  text: string;
  /** What stood between it and the piece before it. */
  gap: string;
  /** The number of its sentence in the message. */
  sentence: number;
  /** It began its sentence, so its first capital need not be a name's. */
  opens: boolean;
}

/** A line break is written `\n` in a transcript. */
const SENTENCE_END =
  /(\s*(?:\\[nr]\s*)+|(?<=[.!?。]["”)*]?)(?<!\b(?:[A-Z]|[DM]r|Mr?s|St|Prof|[Hh]on|e\.g|i\.e|vs|etc|approx)\.|(?:^|\\n|: )\d\d?\.) +(?![.!?"”)\]](?: |$))(?!(?<=\.\. )\p{Ll})(?:(?:\p{Extended_Pictographic}\P{ASCII}* |:\) )+(?=\w))?)/gu;
const SUBJECT = "(?:I|i|we|he|she|they|it|you|there|that['’]s|then)\\b";
/** In a chat it often stands for a full stop. */
const EMOJI = "[\\p{Extended_Pictographic}\\p{Emoji_Modifier}\\uFE0F]";
const CLAUSE_END = new RegExp(
  `(?:[,;]| [-–—]+)?(?<! (?:just|only|and|or|not)) (?=(?:[Aa]nd|[Ss]o|because|but),? ${SUBJECT})|, (?<=(?:[^ ,]+ ){3}[^ ,]+, )(?=which |but |${SUBJECT})|(?:;| [–—]| --?) (?=${SUBJECT}|\\p{Lu})|(?<=[a-z]{2})\\.{2,}(?=[a-z]+ )|(?<=(?:\\S+ ){2}${EMOJI}+) (?=(?:\\p{L}\\S* ){2})`,
  "gu",
);
/** Code, JSON or a table, which says nothing true in part. */
const BLOCK = /```.*?```|[{[]\\n.*?\\n[}\]]|(?:\|[^\\]*\| ?(?:\\n|$)){2,}/g;
const LONG_SENTENCE = 60;
/** More are pasted data, which is kept or left whole: choosing among them would cost their cube. */
const MOST_SENTENCES = 200;
const HESITATION = "(?<!\\S)(?:[Uu]+[hm]+|[Ee]rm?|(?:[Mm]m|[Uu]h) ?- ?(?:hmm|huh)|[Hh]m+|[Mm]m+|\\{[a-z]+\\})";
const OPENING =
  /^(?:(?:oh|ah|wow|well|okay|ok|all ?right|so|and|anyways?|like|look|listen|haha|lol|hey|hi|i mean|y(?:ou |')know|(?:oh )?my god), )+(?=\S)/i;

export function piecesOf(message: string): Piece[] {
  const whole = withoutNoise(message);
  const blocks = [...whole.matchAll(BLOCK)].map(({ 0: block, index }) => [index, index + block.length - 2] as const);
  const sentences = split(whole, SENTENCE_END, (cut) => !blocks.some(([from, to]) => cut > from && cut < to));
  if (sentences.length > MOST_SENTENCES) return [{ text: message, gap: "", sentence: 0, opens: true }];
  return sentences.flatMap(({ text, gap }, sentence) => {
    // A condition or a question mark governs the whole of its sentence, and a quotation or an aside is not to be cut.
    const isBound = PROVISO.test(text) || DEPENDENT.test(text) || (/\bwhen\b/.test(text) && VALUE.test(text));
    const isWhole = text.length < LONG_SENTENCE || isBound || /[?]/.test(text);
    const quoted = text.search(/["“(`|]/);
    const parts = isWhole ? [{ text, gap }] : split(text, CLAUSE_END, (cut) => quoted < 0 || cut < quoted);
    return parts.map((part, at) => {
      const words = at > 0 ? part.text : part.text.replace(OPENING, "");
      return { text: words, gap: at > 0 ? part.gap : gap, sentence, opens: at === 0 && words === part.text };
    });
  });
}

export function sentencesOf<T extends Piece>(pieces: readonly T[]): T[][] {
  const sentences: T[][] = [];
  for (const piece of pieces) sentences[piece.sentence] = [...(sentences[piece.sentence] ?? []), piece];
  return sentences.filter(Boolean);
}

/** Cuts at each match that `mayCut`. */
function split(whole: string, at: RegExp, mayCut: (index: number) => boolean): { text: string; gap: string }[] {
  const parts: { text: string; gap: string }[] = [];
  let [from, gap] = [0, ""];
  for (const { 0: found, index } of [
    ...[...whole.matchAll(at)].filter(({ index }) => mayCut(index)),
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

/** The words of a text that carry meaning, without their endings. */
export function termsOf(text: string): string[] {
  const plain = text.replace(/\\[nrt]/g, " ").replaceAll("’", "'");
  const telling = (plain.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}'_]*/gu) ?? [])
    .map((word) => word.replace(/'(?:s|ll|re|ve|d|m)?$/, ""))
    .filter((word) => /\d/.test(word) || !(LIGHT.test(word) || CHATTER.test(word)));
  return [...new Set(telling.map((word) => word.replace(/(?<=\p{L}{3})(?:ing|e?d|e?s|e)$/u, "")))];
}
