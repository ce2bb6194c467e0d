import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { InferenceSession, Tensor } from "onnxruntime-node";
import type { EncoderSpec, GraphCall, GraphResult, GraphsSpec } from "./protocol.js";

/** Small sentence models are trained on no more than this, and attention costs its square. */
const MOST_TOKENS = 256;
/** Spares the tokenizer text that would be cut anyway. */
const MOST_CHARS = MOST_TOKENS * 16;

/**
 * Loads a model. Each text is run alone: with no padding and no neighbours, its vector cannot depend on a batch,
 * even if the model is dynamically quantised.
 */
export async function loadEncoder(spec: EncoderSpec): Promise<(text: string) => Promise<Float32Array>> {
  const tokenizer = new Tokenizer(JSON.parse(await readFile(spec.tokenizer, "utf8")), {});
  // The process that asked needs a core too, to index what it appends.
  const session = await openSession(spec.weights, availableParallelism() - 1);
  const { inputNames, outputNames } = session;
  const output = outputNames.find((name) => name === "sentence_embedding") ?? outputNames[0] ?? "";

  return async (text) => {
    const all: number[] = tokenizer.encode(text.slice(0, MOST_CHARS)).ids;
    const ids = all.length > MOST_TOKENS ? [...all.slice(0, MOST_TOKENS - 1), ...all.slice(-1)] : all;
    const feeds = inputNames.map((name) => {
      const values = BigInt64Array.from(ids, (id) => BigInt(name === "input_ids" ? id : name === "attention_mask"));
      return [name, new Tensor("int64", values, [1, ids.length])] as const;
    });
    const tensor = (await session.run(Object.fromEntries(feeds), [output]))[output];
    if (!(tensor?.data instanceof Float32Array)) throw new Error("the model does not output 32-bit floats");
    return pool(tensor.data, tensor.dims.at(-1) ?? tensor.data.length, spec.pooling);
  };
}

/** Each file is loaded when it is first called. It takes half of the cores, since the Writer runs two such processes. */
export function loadGraphs({ folder }: GraphsSpec): (call: GraphCall) => Promise<GraphResult> {
  const sessions = new Map<string, InferenceSession>();
  return async ({ file, inputs }) => {
    const session = sessions.get(file) ?? (await openSession(join(folder, file), availableParallelism() >> 1));
    sessions.set(file, session);
    const feeds = Object.entries(inputs).map(([name, { data, dims }]) => [name, new Tensor(data, dims)]);
    const outputs = Object.entries(await session.run(Object.fromEntries(feeds)));
    return Object.fromEntries(outputs.map(([name, { data, dims }]) => [name, { data: data as Float32Array, dims }]));
  };
}

function openSession(path: string, cores: number): Promise<InferenceSession> {
  return InferenceSession.create(path, {
    // One short text cannot keep many cores busy.
    intraOpNumThreads: Math.max(1, Math.min(4, cores)),
    logSeverityLevel: 3,
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
}

function pool(states: Float32Array, width: number, pooling: EncoderSpec["pooling"]): Float32Array {
  const sum = states.slice(0, width);
  for (let row = width; pooling === "mean" && row < states.length; row += width) {
    for (let at = 0; at < width; at++) sum[at] = (sum[at] as number) + (states[row + at] as number);
  }
  const norm = Math.hypot(...sum) || 1;
  return sum.map((value) => value / norm);
}
