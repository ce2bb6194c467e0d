import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { MinutebookError, quote } from "@minutebook/core";
import { type HubFile, hubModel, isHubName } from "./catalogue.js";
import { download } from "./download.js";
import { externalFilesOf } from "./external.js";
import type { HubSettings } from "./settings.js";

export interface ModelFiles {
  name: string;
  /** Of the weights, so that a folder whose model is replaced does not inherit the old one's vectors. */
  sha256: string;
  weights: string;
  tokenizer: string;
}

export interface DownloadProgress {
  model: string;
  file: string;
  receivedBytes: number;
  totalBytes?: number;
}

export interface LocateOptions {
  hub: HubSettings;
  signal?: AbortSignal;
  onProgress?(progress: DownloadProgress): void;
}

const LOCAL_WEIGHTS = ["onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx"];

/** Throws `invalid` unless this is a folder that holds a model, or could be the name of one. It costs no download. */
export function checkModelSource(source: string): void {
  if (existsSync(source) || !isHubName(source)) localFiles(source);
}

/** Finds a model in a folder or in the cache, and downloads what the cache lacks. */
export async function locateModel(source: string, options: LocateOptions): Promise<ModelFiles> {
  if (existsSync(source) || !isHubName(source)) {
    const files = localFiles(source);
    const data = (await externalFilesOf(files.weights)).map((name) => join(dirname(files.weights), name));
    return { name: basename(resolve(source)), sha256: await digestOf(files.weights, ...data), ...files };
  }
  const model = hubModel(source);
  const tokenizer = await cached(source, model.revision, model.tokenizer, options);
  const weights = await cached(source, model.revision, model.weights, options);
  const data: string[] = [];
  for (const file of await dataFilesOf(model.weights, weights))
    data.push(await cached(source, model.revision, file, options));
  return { name: source, sha256: model.weights.sha256 ?? (await digestOf(weights, ...data)), weights, tokenizer };
}

/** The other files of the hub that the weights at `path` need. Pinned weights are whole. */
export async function dataFilesOf(weights: HubFile, path: string): Promise<HubFile[]> {
  const names = weights.sha256 ? [] : await externalFilesOf(path);
  return names.map((name) => ({ path: posix.join(posix.dirname(weights.path), name) }));
}

function localFiles(folder: string): { weights: string; tokenizer: string } {
  const weights = LOCAL_WEIGHTS.map((path) => resolve(folder, path)).find((path) => existsSync(path));
  const tokenizer = resolve(folder, "tokenizer.json");
  if (weights && existsSync(tokenizer)) return { weights, tokenizer };
  throw new MinutebookError(
    "invalid",
    `The embedder ${quote(folder)} is neither "none", a model's name such as owner/model, ` +
      "nor a folder that holds tokenizer.json and model.onnx.",
    { field: "embedder" },
  );
}

export function cachePath(hub: HubSettings, model: string, file: HubFile): string {
  return resolve(join(hub.cache, "models", model, file.path));
}

async function cached(model: string, revision: string, file: HubFile, options: LocateOptions): Promise<string> {
  const { hub, signal, onProgress } = options;
  const path = cachePath(hub, model, file);
  const size = existsSync(path) ? statSync(path).size : 0;
  if (size > 0 && size === (file.bytes ?? size)) return path;
  if (hub.offline) throw new MinutebookError("unavailable", "it is not in the cache, and HF_HUB_OFFLINE is set");
  await download({
    url: `${hub.endpoint}/${model}/resolve/${revision}/${file.path.split("/").map(encodeURIComponent).join("/")}`,
    path,
    sha256: file.sha256,
    silenceMs: hub.silenceMs,
    token: hub.token,
    proxies: hub.proxies,
    signal,
    onBytes: (receivedBytes, totalBytes) => onProgress?.({ model, file: file.path, receivedBytes, totalBytes }),
  });
  return path;
}

export async function digestOf(...paths: string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const path of paths) for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}
