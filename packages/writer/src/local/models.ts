import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Tokenizer } from "@huggingface/tokenizers";
import { type GraphCall, type GraphResult, InferenceProcess, type Values } from "@minutebook/models";
import { type Chances, RELATIONS, recordTokens, recordWords } from "./pairs.js";
import type { Passage } from "./passages.js";
import { tokenizerIn, Vocabulary } from "./tokens.js";

/** About 30 MB. */
const REMEMBERED_RECORDS = 1500;
/** Of each record, for the verifier. */
const SIDE_TOKENS = 62;

/** A record as the linker has read it. */
export interface Reading {
  ids: number[];
  states: Float32Array;
  vector: Float32Array;
}

/** One head's chances for one sentence of a passage. */
export type Heads = (head: string, sentence: number) => number[];

/** The ONNX graphs of the `local` Writer, in a process of their own. */
export class WriterModels {
  readonly vocabulary: Vocabulary;
  readonly #folder: string;
  #verifierTokenizer: Tokenizer | undefined;
  readonly #process: InferenceProcess<GraphCall, GraphResult>;
  /** Under hashes. A record is compared with many later statements, and its reading depends on its text alone. */
  readonly #readings = new Map<string, Reading>();

  constructor(folder: string) {
    this.#folder = folder;
    this.vocabulary = new Vocabulary(join(folder, "tokenizer.json"));
    this.#process = new InferenceProcess({ folder });
  }

  async select(passages: readonly Passage[]): Promise<Heads[]> {
    const results = await this.#run(
      "selector.onnx",
      passages.map(({ tokens }) =>
        Object.fromEntries(Object.entries(tokens).map(([name, row]) => [name, whole([row])])),
      ),
    );
    return results.map((result) => (head, sentence) => rowOf(result[head], sentence));
  }

  /** Each text is run alone, so that its reading does not depend on the others. */
  async read(texts: readonly string[]): Promise<Reading[]> {
    const keys = texts.map((text) => createHash("sha256").update(text).digest("base64"));
    const found = new Map(keys.map((key) => [key, this.#readings.get(key)]));
    const missing = [...found].flatMap(([key, known]) =>
      known ? [] : [{ key, ...recordTokens(texts[keys.indexOf(key)] ?? "", this.vocabulary) }],
    );
    const results = await this.#run(
      "reader.onnx",
      missing.map(({ ids, segments }) => ({ ids: whole([ids]), segments: whole([segments]) })),
    );
    for (const [at, { key, ids }] of missing.entries()) {
      // Copied, since a reply's arrays share one buffer, which one remembered record would hold on to.
      const [states, vector] = [results[at]?.states, results[at]?.vector].map(
        (each) => new Float32Array(each?.data ?? []),
      );
      if (states && vector) found.set(key, { ids, states, vector });
    }
    for (const [key, reading] of found) {
      this.#readings.delete(key);
      if (reading) this.#readings.set(key, reading);
    }
    for (const key of this.#readings.keys()) {
      if (this.#readings.size <= REMEMBERED_RECORDS) break;
      this.#readings.delete(key);
    }
    return keys.flatMap((key) => found.get(key) ?? []);
  }

  /** The chance of each relation, for each older record. */
  async judge(newer: Reading, olders: readonly { reading: Reading; features: number[] }[]): Promise<Chances[]> {
    if (olders.length === 0) return [];
    const width = newer.states.length / newer.ids.length;
    const oldIds = whole(olders.map(({ reading }) => reading.ids));
    const old = new Float32Array(oldIds.data.length * width);
    for (const [at, { reading }] of olders.entries()) old.set(reading.states, (at * old.length) / olders.length);
    const features = Float32Array.from(olders.flatMap((each) => each.features));
    const [result] = await this.#run("judge.onnx", [
      {
        new: { data: newer.states, dims: [1, newer.ids.length, width] },
        newIds: whole([newer.ids]),
        old: { data: old, dims: [...oldIds.dims, width] },
        oldIds,
        features: { data: features, dims: [olders.length, features.length / olders.length] },
      },
    ]);
    return olders.map((_, at) => chancesOf(result, at));
  }

  /** The chances again, with a second opinion from a slower model that reads both records together. */
  async verify(newer: string, older: string, isJustSaid: boolean, firstOpinion: Chances): Promise<Chances> {
    this.#verifierTokenizer ??= tokenizerIn(join(this.#folder, "verifier-tokenizer.json"));
    const idsOf = (text: string): number[] => this.#verifierTokenizer?.encode(text).ids ?? [];
    const [first, second] = [
      idsOf(`${isJustSaid ? "Just now, " : ""}${recordWords(older)}`),
      idsOf(recordWords(newer)),
    ];
    const [start = 0, end = 0] = idsOf("");
    const ids = [start, ...[first, second].flatMap((side) => [...side.slice(1, -1).slice(0, SIDE_TOKENS), end])];
    const chances = { data: Float32Array.from(RELATIONS, (name) => firstOpinion[name]), dims: [1, RELATIONS.length] };
    const [result] = await this.#run("verifier.onnx", [{ ids: whole([ids]), firstOpinion: chances }]);
    return chancesOf(result, 0);
  }

  close(): Promise<void> {
    return this.#process.close();
  }

  async #run(file: string, calls: readonly GraphCall["inputs"][]): Promise<GraphResult[]> {
    if (calls.length === 0) return [];
    return this.#process.run(
      calls.map((inputs) => ({ file, inputs })),
      false,
    );
  }
}

/** Rows of whole numbers, padded with zeros. */
function whole(rows: readonly (readonly number[])[]): Values<Int32Array> {
  const width = Math.max(...rows.map(({ length }) => length));
  const data = new Int32Array(rows.length * width);
  for (const [at, row] of rows.entries()) data.set(row, at * width);
  return { data, dims: [rows.length, width] };
}

function chancesOf(result: GraphResult | undefined, row: number): Chances {
  const chances = rowOf(result?.relations, row);
  return Object.fromEntries(RELATIONS.map((name, index) => [name, chances[index]])) as Chances;
}

function rowOf(values: Values<Float32Array> | undefined, row: number): number[] {
  const width = values?.dims.at(-1) ?? 0;
  return [...(values?.data.subarray(row * width, (row + 1) * width) ?? [])];
}
