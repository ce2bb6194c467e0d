import { readFileSync } from "node:fs";
import { Tokenizer } from "@huggingface/tokenizers";
import { LRUCache } from "lru-cache";

/** A word or a mark of a text, with its tokens. */
export interface Word {
  text: string;
  at: number;
  ids: readonly number[];
}

const WORD = /[\p{L}\p{N}\p{M}]+|[^\s“”*`\p{Cf}]/gu;
const REMEMBERED_WORDS = 50_000;
/** A hash or a blob of base 64 says nothing more after its first pieces. */
const MOST_PIECES = 6;

export function tokenizerIn(file: string): Tokenizer {
  return new Tokenizer(JSON.parse(readFileSync(file, "utf8")), {});
}

/** Cuts text into the encoders' tokens, word by word, so that a token leads back to its place in the text. */
export class Vocabulary {
  readonly #pieces: LRUCache<string, readonly number[]>;
  readonly start: number;
  readonly separator: number;

  constructor(file: string) {
    const tokenizer = tokenizerIn(file);
    [this.start = 0, this.separator = 0] = tokenizer.encode("").ids;
    const memoMethod = (word: string): readonly number[] =>
      tokenizer.encode(word).ids.slice(1, -1).slice(0, MOST_PIECES);
    this.#pieces = new LRUCache({ max: REMEMBERED_WORDS, memoMethod });
  }

  /** The first words of `text`, as many as fit `limit` tokens. */
  words(text: string, limit: number): Word[] {
    const words: Word[] = [];
    let count = 0;
    for (const { 0: word, index } of text.replaceAll("’", "'").matchAll(WORD)) {
      const ids = this.#pieces.memo(word.slice(0, 40));
      count += ids.length;
      if (count > limit) break;
      if (ids.length > 0) words.push({ text: word, at: index, ids });
    }
    return words;
  }

  ids(text: string, limit: number): number[] {
    return this.words(text, limit).flatMap(({ ids }) => ids);
  }
}
