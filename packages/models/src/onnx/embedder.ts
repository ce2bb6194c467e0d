import { hasCode, MinutebookError, messageOf, quote } from "@minutebook/core";
import type { Embedder, EmbeddingPurpose } from "../embedder.js";
import { type LocateOptions, locateModel } from "../hub/locate.js";
import { hubSettings } from "../hub/settings.js";
import { InferenceProcess } from "./process.js";
import type { EncoderSpec } from "./protocol.js";
import { missingRuntime } from "./runtime.js";

export interface OnnxEmbedder extends Embedder {
  /** Of the inference process, while it runs. */
  readonly pid: number | undefined;
  embed(texts: readonly string[], purpose: EmbeddingPurpose): Promise<Float32Array[]>;
  close(): Promise<void>;
}

type Usage = Record<EmbeddingPurpose, string> & Pick<EncoderSpec, "pooling">;

/** An ONNX file does not say how its model was trained to be used, so the well-known families are told by name. */
function usageOf(name: string): Usage {
  if (/\be5-/i.test(name)) return { pooling: "mean", query: "query: ", passage: "passage: " };
  if (/\bbge-.*\ben\b|arctic-embed/i.test(name)) {
    return { pooling: "first", query: "Represent this sentence for searching relevant passages: ", passage: "" };
  }
  return { pooling: "mean", query: "", passage: "" };
}

/** Finds or downloads a model, and proves that it runs. Throws `unavailable`, with the remedy, if it cannot be had. */
export async function loadOnnxEmbedder(source: string, options: Partial<LocateOptions> = {}): Promise<OnnxEmbedder> {
  const unavailable = (cause: unknown, remedy: string): MinutebookError => {
    const message = `The model ${quote(source)} cannot be used: ${messageOf(cause)}. ${remedy}`;
    return new MinutebookError("unavailable", message, { cause });
  };
  const missing = missingRuntime();
  if (missing) throw unavailable(missing.cause, missing.remedy);
  const located = locateModel(source, { ...options, hub: options.hub ?? hubSettings() });
  const { name, sha256, weights, tokenizer } = await located.catch((error: unknown) => {
    if (hasCode(error, "invalid")) throw error;
    throw unavailable(error, 'Set HF_ENDPOINT to a mirror, or the embedder to a model\'s folder or to "none".');
  });
  const usage = usageOf(name);
  const child = new InferenceProcess<string, Float32Array>({ weights, tokenizer, pooling: usage.pooling });
  try {
    await child.run(["ready"], true);
  } catch (error) {
    await child.close();
    throw unavailable(error, `If ${weights} is damaged, delete it.`);
  }
  return {
    model: `${name}@${sha256.slice(0, 12)}`,
    get pid(): number | undefined {
      return child.pid;
    },
    embed(texts, purpose) {
      const inputs = texts.map((text) => usage[purpose] + text);
      return child.run(inputs, purpose === "query");
    },
    close: () => child.close(),
  };
}
