/*
 * The as-of index. A series is an append-only list of (seq, value) pairs in seq order, kept in blocks:
 *
 *   block 0 │ block 1 │ … │ tail (the number of full blocks, then the newest pairs)
 *
 * Postings, status histories, graph edges and every listing are series. Since pairs are only ever added, the series
 * as it was at position n is a prefix of the series now, and a binary search finds where that prefix ends. So history
 * is a filter, a read at an old position costs what one at the head does, and no read needs a long snapshot.
 */
import { present } from "@minutebook/core";
import type { Key } from "@minutebook/store";
import { type Changes, type Codec, type Table, table, type View } from "./table.js";

/** Two blocks fit one LMDB page. */
const BLOCK_PAIRS = 224;
const LAST_SEQ = 2 * (BLOCK_PAIRS - 1);
const SPARE_PAIRS = 4;

export interface Pair {
  seq: number;
  /** An unsigned 32-bit number. */
  value: number;
}

export interface Window {
  /** Pairs with a greater seq than this. */
  after?: number;
  /** Pairs up to and including this seq. */
  through: number;
}

interface Tail {
  blocks: number;
  /** Has at least one word to spare. */
  words: Uint32Array;
  pairs: number;
}

const EMPTY: Tail = { blocks: 0, words: new Uint32Array(0), pairs: 0 };

const SLAB_WORDS = 16_384;
let slab = new ArrayBuffer(0);
let slabUsed = SLAB_WORDS;

/** Cut from a shared slab: a buffer of its own for each of thousands of small arrays costs more than filling it. */
function newWords(count: number): Uint32Array {
  if (slabUsed + count > SLAB_WORDS) {
    slab = new ArrayBuffer(4 * SLAB_WORDS);
    slabUsed = 0;
  }
  slabUsed += count;
  return new Uint32Array(slab, 4 * (slabUsed - count), count);
}

function toWords(bytes: Buffer, spare = 0): Uint32Array {
  const words = newWords(bytes.length / 4 + spare);
  new Uint8Array(words.buffer, words.byteOffset, bytes.length).set(bytes);
  return words;
}

const blockCodec: Codec<Uint32Array> = {
  encode: (words) => Buffer.from(words.buffer, words.byteOffset, words.byteLength),
  decode: (bytes) => toWords(bytes),
};

/** The pairs, then the number of full blocks. */
const tailCodec: Codec<Tail> = {
  encode({ blocks, words, pairs }) {
    words[pairs * 2] = blocks;
    return Buffer.from(words.buffer, words.byteOffset, pairs * 8 + 4);
  },
  decode(bytes) {
    const pairs = (bytes.length - 4) / 8;
    const words = toWords(bytes, 2 * SPARE_PAIRS);
    return { blocks: words[pairs * 2] as number, words, pairs };
  },
};

/** The earliest seq at which two stored rows of a series differ. */
export function differingPair(a: Buffer | undefined, b: Buffer | undefined): number | undefined {
  for (let at = 0; ; at += 8) {
    const pairs = [a, b].flatMap((row) => (row && at + 8 <= row.length ? [row.subarray(at, at + 8)] : []));
    const [one, other] = pairs;
    if (!one) return undefined;
    if (!other?.equals(one)) return Math.min(...pairs.map((pair) => pair.readUInt32LE()));
  }
}

export class Series<K extends Key> {
  readonly tables: number[];
  readonly #tails: Table<K, Tail>;
  readonly #blocks: Table<Key, Uint32Array>;

  /** Takes the table ids `id` and `id + 1`. */
  constructor(id: number) {
    this.#tails = table(id, tailCodec, "series");
    this.#blocks = table(id + 1, blockCodec, "series");
    this.tables = [id, id + 1];
  }

  /** `seq` is never less than that of the pair before. */
  add(changes: Changes, key: K, seq: number, value = 0): void {
    this.#add(changes, key, changes.own(this.#tails, key), seq, value);
  }

  #add(changes: Changes, key: K, own: Tail | undefined, seq: number, value: number): void {
    if (own && own.pairs < BLOCK_PAIRS && own.pairs * 2 + 3 <= own.words.length) {
      own.words[own.pairs * 2] = seq;
      own.words[own.pairs++ * 2 + 1] = value;
      return;
    }
    let { blocks, words, pairs } = own ?? changes.get(this.#tails, key) ?? EMPTY;
    if (pairs === BLOCK_PAIRS) {
      changes.put(this.#blocks, [...key, blocks++], words.subarray(0, BLOCK_PAIRS * 2));
      words = EMPTY.words;
      pairs = 0;
    }
    if (pairs * 2 + 3 > words.length) {
      const grown = newWords(2 * Math.min(BLOCK_PAIRS, 2 * pairs + 1) + 1);
      grown.set(words.subarray(0, pairs * 2));
      words = grown;
    }
    words[pairs * 2] = seq;
    words[pairs * 2 + 1] = value;
    changes.put(this.#tails, key, { blocks, words, pairs: pairs + 1 });
  }

  /** Adds a pair, unless the newest has the same seq and `merge` makes one value of the two. */
  addOrMerge(
    changes: Changes,
    key: K,
    seq: number,
    value: number,
    merge: (newest: number, value: number) => number | undefined,
  ): void {
    const own = changes.own(this.#tails, key);
    const at = own?.words[own.pairs * 2 - 2] === seq ? own.pairs * 2 - 1 : undefined;
    const merged = own && at !== undefined ? merge(own.words[at] as number, value) : undefined;
    if (merged === undefined) this.#add(changes, key, own, seq, value);
    else (own as Tail).words[at as number] = merged;
  }

  /** How many pairs there were at a position. */
  count(view: View, key: K, position: number): number {
    return this.reader(view, key, position).length;
  }

  /** The newest pair at a position. */
  last(view: View, key: K, position: number): Pair | undefined {
    const tail = view.get(this.#tails, key);
    if (!tail) return undefined;
    const seq = tail.words[tail.pairs * 2 - 2] as number;
    if (seq <= position) return { seq, value: tail.words[tail.pairs * 2 - 1] as number };
    const reader = this.reader(view, key, position);
    return reader.length > 0 ? reader.pair(reader.length - 1) : undefined;
  }

  *forwards(view: View, key: K, { after = 0, through }: Window): Generator<Pair> {
    const reader = this.reader(view, key, through);
    for (let at = reader.rank(after); at < reader.length; at++) yield reader.pair(at);
  }

  /** The values of all pairs at a position. */
  values(view: View, key: K, position: number): number[] {
    const reader = this.reader(view, key, position);
    const values: number[] = [];
    for (let at = 0; at < reader.length; at++) values.push(reader.valueAt(at) as number);
    return values;
  }

  *backwards(view: View, key: K, { after = 0, through }: Window): Generator<Pair> {
    const reader = this.reader(view, key, through);
    for (let end = reader.rank(after), at = reader.length; at > end; at--) yield reader.pair(at - 1);
  }

  /** All pairs at a position, as runs of seq, value, seq, value…, for loops that must not allocate. */
  runs(view: View, key: K, position: number): Uint32Array[] {
    const reader = this.reader(view, key, position);
    const runs: Uint32Array[] = [];
    for (let left = reader.length; left > 0; left -= BLOCK_PAIRS) {
      const [block, words] = [reader.block(runs.length), Math.min(left, BLOCK_PAIRS) * 2];
      runs.push(block.length === words ? block : block.subarray(0, words));
    }
    return runs;
  }

  reader(view: View, key: K, position: number): SeriesReader {
    const load = (index: number): Uint32Array =>
      present(view.get(this.#blocks, [...key, index]), "a block of an index");
    return new SeriesReader(view.get(this.#tails, key) ?? EMPTY, load, position);
  }
}

/** A series at one position. It keeps each block that it has read. */
export class SeriesReader {
  readonly length: number;
  readonly #tail: Tail;
  readonly #load: (index: number) => Uint32Array;
  #loaded: Map<number, Uint32Array> | undefined;

  constructor(tail: Tail, load: (index: number) => Uint32Array, position: number) {
    this.#tail = tail;
    this.#load = load;
    this.length = this.#search(Math.max(0, position), tail.blocks * BLOCK_PAIRS + tail.pairs);
  }

  /** How many pairs have a seq of at most this. */
  rank(seq: number): number {
    return seq > 0 ? this.#search(seq, this.length) : 0;
  }

  /** Undefined outside the series. */
  seqAt(index: number): number | undefined {
    return index >= 0 && index < this.length ? this.#word(index, 0) : undefined;
  }

  valueAt(index: number): number | undefined {
    return index >= 0 && index < this.length ? this.#word(index, 1) : undefined;
  }

  pair(index: number): Pair {
    return { seq: this.#word(index, 0), value: this.#word(index, 1) };
  }

  block(index: number): Uint32Array {
    if (index === this.#tail.blocks) return this.#tail.words;
    this.#loaded ??= new Map();
    let block = this.#loaded.get(index);
    if (!block) {
      block = this.#load(index);
      this.#loaded.set(index, block);
    }
    return block;
  }

  #word(index: number, half: 0 | 1): number {
    return this.block(Math.floor(index / BLOCK_PAIRS))[(index % BLOCK_PAIRS) * 2 + half] as number;
  }

  /** Each block costs a read. Seqs mostly lie evenly, so a few guesses find the right one sooner than halving does. */
  #search(seq: number, length: number): number {
    let [low, high] = [0, Math.max(0, Math.ceil(length / BLOCK_PAIRS) - 1)];
    let [lowSeq, highSeq] = [0, Infinity];
    // Most reads are at the head, and end in the last block.
    for (let index = high, guesses = 0; ; guesses++) {
      const words = this.block(index);
      if (index > low && (words[0] as number) > seq) {
        high = index - 1;
        highSeq = words[0] as number;
      } else if (index < high && (words[LAST_SEQ] as number) <= seq) {
        low = index + 1;
        lowSeq = words[LAST_SEQ] as number;
      } else return index * BLOCK_PAIRS + rankIn(words, seq, Math.min(BLOCK_PAIRS, length - index * BLOCK_PAIRS));
      index = low + Math.floor((high + 1 - low) * (guesses < 3 ? (seq - lowSeq) / (highSeq - lowSeq) : 0.5));
    }
  }
}

/** How many of the first `pairs` of a run have a seq of at most this. */
export function rankIn(run: Uint32Array, seq: number, pairs: number): number {
  let low = 0;
  for (let high = pairs; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((run[2 * middle] as number) <= seq) low = middle + 1;
    else high = middle;
  }
  return low;
}
