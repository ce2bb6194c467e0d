import { hasCode, MinutebookError, messageOf, quote } from "@minutebook/core";
import type { Embedder, EmbeddingPurpose } from "../embedder.js";
import { type LocateOptions, locateModel, type ModelFiles } from "../hub/locate.js";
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
  const unavailable = (error: unknown, remedy: string): MinutebookError =>
    new MinutebookError("unavailable", `The model ${quote(source)} cannot be used: ${messageOf(error)}. ${remedy}`, {
      cause: error,
    });
  const missing = missingRuntime();
  if (missing) throw unavailable(missing.cause, missing.remedy);
  let files: ModelFiles;
  try {
    files = await locateModel(source, { ...options, hub: options.hub ?? hubSettings() });
  } catch (error) {
    if (hasCode(error, "invalid")) throw error;
    throw unavailable(error, 'Set HF_ENDPOINT to a mirror, or the embedder to a model\'s folder or to "none".');
  }
  const usage = usageOf(files.name);
  const child = new InferenceProcess<string, Float32Array>({
    weights: files.weights,
    tokenizer: files.tokenizer,
    pooling: usage.pooling,
  });
  try {
    await child.run(["ready"], true);
  } catch (error) {
    await child.close();
    throw unavailable(error, `If ${files.weights} is damaged, delete it.`);
  }
  return {
    model: `${files.name}@${files.sha256.slice(0, 12)}`,
    get pid(): number | undefined {
      return child.pid;
    },
    embed: (texts, purpose) =>
      child.run(
        texts.map((text) => usage[purpose] + text),
        purpose === "query",
      ),
    close: () => child.close(),
  };
}
