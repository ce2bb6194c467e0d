/** A part of a text, in UTF-16 units; `end` is exclusive. */
export interface Passage {
  start: number;
  end: number;
}

// Size is counted in ASCII characters, so that no text need be analysed to be cut. 1,200 are about 200 words, and
// about what a small embedding model reads. A character of an unspaced script gives two terms, so it counts for more.
const PASSAGE_SIZE = 1200;
const UNSPACED_SIZE = 10;

/** Best first: a paragraph, a line, a sentence, a clause, a word. */
const BOUNDARIES = [/\n\s*\n/g, /\n/g, /[.!?]["')]?\s|[。！？؟।]/g, /[,;:]\s|[，、；]|[}\]],/g, /[\s,]/g];

/** Cuts a text into passages that cover it without overlap. An ordinary message is one passage. */
export function passagesOf(text: string): Passage[] {
  if (text.length * UNSPACED_SIZE <= PASSAGE_SIZE) return [{ start: 0, end: text.length }];
  if (text.length < PASSAGE_SIZE && !/[\u0e00-\uffff]/.test(text)) return [{ start: 0, end: text.length }];
  const passages: Passage[] = [];
  for (let start = 0; start < text.length; ) {
    const limit = reach(text, start);
    const end = limit === text.length ? limit : boundary(text, start, limit);
    passages.push({ start, end });
    start = end;
  }
  return passages;
}

function reach(text: string, start: number): number {
  let at = start;
  for (let size = 0; at < text.length && size < PASSAGE_SIZE; at++) {
    const unit = text.charCodeAt(at);
    size += (unit >= 0x3000 && unit < 0xfe00) || (unit >= 0xe00 && unit < 0x10a0) ? UNSPACED_SIZE : 1;
  }
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
}

/** The last boundary of the best kind in the second half of the stretch. */
function boundary(text: string, start: number, limit: number): number {
  const from = (start + limit) >> 1;
  const stretch = text.slice(from, limit);
  for (const pattern of BOUNDARIES) {
    const last = [...stretch.matchAll(pattern)].at(-1);
    if (last) return from + last.index + last[0].length;
  }
  return limit;
}
