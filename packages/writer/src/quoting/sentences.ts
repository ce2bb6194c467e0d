/** A stretch of a message's text. */
export interface Sentence {
  text: string;
  /** Where it starts in the message. */
  at: number;
}

/** Of one message. What follows is stored and found like the rest, but gives no record. */
const MOST_SENTENCES = 200;
/** A longer run of words is pasted data, and too long to quote. */
const MOST_CHARS = 1200;

const FENCE = /^\s*(?:```|~~~)/;
/** Quoted words and the rows of a table are not the speaker's own sentences. */
const NOT_SPOKEN = /^\s*(?:>|\|)/;
const LIST_MARK = /^\s*(?:(?:[-*•]|\d{1,2}[.)]|#{1,6})\s+)?/;
/** `Intl.Segmenter` does not end a sentence before a lower-case letter, which is how chat is typed. */
const END =
  /(?<!\b(?:[A-Z]|[DMS]r|Mr?s|St|Prof|[dm]r|e\.g|i\.e|vs|approx|incl|a\.m|p\.m)|[.!?])(?:\.|[!?]{1,9})["”’)*]{0,3}(?: ?[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Variation_Selector}\p{Join_Control}]){0,9} +(?=\S)/gu;

/** The sentences that a message's speaker says, without code, quoted lines and list marks. */
export function sentencesOf(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let inCode = false;
  for (const { 0: line, index } of text.matchAll(/.+/g)) {
    const isFence = FENCE.test(line);
    // Code that opens and closes on one line leaves the lines after it as they were.
    if (isFence && line.split("```").length !== 3) inCode = !inCode;
    if (isFence || inCode || NOT_SPOKEN.test(line)) continue;
    let start = LIST_MARK.exec(line)?.[0].length ?? 0;
    const ends = [...line.matchAll(END)].map((end) => end.index + end[0].length);
    for (const end of [...ends.filter((each) => each > start), line.length]) {
      const said = line.slice(start, end).trimEnd();
      if (said.length <= MOST_CHARS && /[\p{L}\p{N}]/u.test(said)) sentences.push({ text: said, at: index + start });
      if (sentences.length === MOST_SENTENCES) return sentences;
      start = end;
    }
  }
  return sentences;
}
