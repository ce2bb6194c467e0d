import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Tokenizer } from "@huggingface/tokenizers";
import { type GraphCall, type GraphResult, InferenceProcess, type Values } from "@minutebook/models";
import { LRUCache } from "lru-cache";
import { RELATIONS, type RelationChances, recordTokens, recordWords } from "./pairs.js";
import type { Passage } from "./passages.js";
import { tokenizerIn, Vocabulary } from "./tokens.js";
import type { Thresholds, Weights } from "./weights.js";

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

type Graphs = InferenceProcess<GraphCall, GraphResult>;

/** The ONNX graphs of the `local` Writer. They run in two processes, so that one reads ahead while the other compares. */
export class WriterModels {
  readonly vocabulary: Vocabulary;
  readonly thresholds: Thresholds;
  readonly #folder: string;
  #verifierTokenizer: Tokenizer | undefined;
  readonly #reading: Graphs;
  readonly #comparing: Graphs;
  /** Under hashes. A record is compared with many later statements, and its reading depends on its text alone. */
  readonly #readings = new LRUCache<string, Promise<Reading>>({ max: REMEMBERED_RECORDS });

  constructor({ folder, thresholds }: Weights) {
    this.thresholds = thresholds;
    this.#folder = folder;
    this.vocabulary = new Vocabulary(join(folder, "tokenizer.json"));
    this.#reading = new InferenceProcess({ folder });
    this.#comparing = new InferenceProcess({ folder });
  }

  async select({ tokens }: Passage): Promise<Heads> {
    const inputs = Object.fromEntries(Object.entries(tokens).map(([name, row]) => [name, whole([row])]));
    const result = await run(this.#reading, "selector.onnx", inputs);
    return (head, sentence) => rowOf(result[head], sentence);
  }

  /** Each text is run alone, so that its reading does not depend on the others. It may be asked for ahead of its use. */
  read(text: string): Promise<Reading> {
    const key = createHash("sha256").update(text).digest("base64");
    let reading = this.#readings.get(key);
    if (!reading) {
      reading = this.#read(text);
      reading.catch(() => this.#readings.delete(key));
      this.#readings.set(key, reading);
    }
    return reading;
  }

  async #read(text: string): Promise<Reading> {
    const { ids, segments } = recordTokens(text, this.vocabulary);
    const result = await run(this.#reading, "reader.onnx", { ids: whole([ids]), segments: whole([segments]) });
    // Copied, since replies share one buffer, which one remembered record would hold on to.
    const copy = (name: string): Float32Array => new Float32Array(result[name]?.data ?? []);
    return { ids, states: copy("states"), vector: copy("vector") };
  }

  /** The chance of each relation, for each older record. */
  async judge(newer: Reading, olders: readonly { reading: Reading; features: number[] }[]): Promise<RelationChances[]> {
    if (olders.length === 0) return [];
    const width = newer.states.length / newer.ids.length;
    const oldIds = whole(olders.map(({ reading }) => reading.ids));
    const old = new Float32Array(oldIds.data.length * width);
    for (const [at, { reading }] of olders.entries()) old.set(reading.states, (at * old.length) / olders.length);
    const features = Float32Array.from(olders.flatMap((each) => each.features));
    const result = await run(this.#comparing, "judge.onnx", {
      new: { data: newer.states, dims: [1, newer.ids.length, width] },
      newIds: whole([newer.ids]),
      old: { data: old, dims: [...oldIds.dims, width] },
      oldIds,
      features: { data: features, dims: [olders.length, features.length / olders.length] },
    });
    return olders.map((_, at) => chancesOf(result, at));
  }

  /** The chances again, with a second opinion from a slower model that reads both records together. */
  async verify(
    newer: string,
    older: string,
    isJustSaid: boolean,
    firstOpinion: RelationChances,
  ): Promise<RelationChances> {
    this.#verifierTokenizer ??= tokenizerIn(join(this.#folder, "verifier-tokenizer.json"));
    const idsOf = (text: string): number[] => this.#verifierTokenizer?.encode(text).ids ?? [];
    const [first, second] = [
      idsOf(`${isJustSaid ? "Just now, " : ""}${recordWords(older)}`),
      idsOf(recordWords(newer)),
    ];
    const [start = 0, end = 0] = idsOf("");
    const ids = [start, ...[first, second].flatMap((side) => [...side.slice(1, -1).slice(0, SIDE_TOKENS), end])];
    const chances = { data: Float32Array.from(RELATIONS, (name) => firstOpinion[name]), dims: [1, RELATIONS.length] };
    return chancesOf(await run(this.#comparing, "verifier.onnx", { ids: whole([ids]), firstOpinion: chances }), 0);
  }

  /** Its first use takes most of a second. A failure shows at the next. */
  loadVerifier(): void {
    const none = { unrelated: 1, repeat: 0, replaces: 0, done: 0, dropped: 0 };
    if (!this.#verifierTokenizer) this.verify("", "", false, none).catch(() => undefined);
  }

  async close(): Promise<void> {
    await Promise.all([this.#reading.close(), this.#comparing.close()]);
  }
}

async function run(graphs: Graphs, file: string, inputs: GraphCall["inputs"]): Promise<GraphResult> {
  // Linking waits for a record's reading, and not for the passages that are queued.
  const [result = {}] = await graphs.run([{ file, inputs }], file === "reader.onnx");
  return result;
}

/** Rows of whole numbers, padded with zeros. */
function whole(rows: readonly (readonly number[])[]): Values<Int32Array> {
  const width = Math.max(...rows.map(({ length }) => length));
  const data = new Int32Array(rows.length * width);
  for (const [at, row] of rows.entries()) data.set(row, at * width);
  return { data, dims: [rows.length, width] };
}

function chancesOf(result: GraphResult, row: number): RelationChances {
  const chances = rowOf(result.relations, row);
  return Object.fromEntries(RELATIONS.map((name, index) => [name, chances[index]])) as RelationChances;
}

function rowOf(values: Values<Float32Array> | undefined, row: number): number[] {
  const width = values?.dims.at(-1) ?? 0;
  return [...(values?.data.subarray(row * width, (row + 1) * width) ?? [])];
}
