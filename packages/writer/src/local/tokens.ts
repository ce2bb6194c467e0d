import { readFileSync } from "node:fs";
import { Tokenizer } from "@huggingface/tokenizers";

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
  readonly #tokenizer: Tokenizer;
  readonly #known = new Map<string, readonly number[]>();
  readonly start: number;
  readonly separator: number;

  constructor(file: string) {
    this.#tokenizer = tokenizerIn(file);
    [this.start = 0, this.separator = 0] = this.#tokenizer.encode("").ids;
  }

  /** The first words of `text`, as many as fit `limit` tokens. */
  words(text: string, limit: number): Word[] {
    const words: Word[] = [];
    let count = 0;
    for (const { 0: word, index } of text.replaceAll("’", "'").matchAll(WORD)) {
      const ids = this.#idsOf(word.slice(0, 40));
      count += ids.length;
      if (count > limit) break;
      if (ids.length > 0) words.push({ text: word, at: index, ids });
    }
    return words;
  }

  ids(text: string, limit: number): number[] {
    return this.words(text, limit).flatMap(({ ids }) => ids);
  }

  #idsOf(word: string): readonly number[] {
    let ids = this.#known.get(word);
    if (!ids) {
      if (this.#known.size >= REMEMBERED_WORDS) this.#known.clear();
      ids = (this.#tokenizer.encode(word).ids as number[]).slice(1, -1).slice(0, MOST_PIECES);
      this.#known.set(word, ids);
    }
    return ids;
  }
}
