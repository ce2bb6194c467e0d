import { createHash } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { MinutebookError, quote } from "@minutebook/core";
import { type HubFile, hubModel } from "./catalogue.js";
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
  if (isFolder(source)) localFiles(source);
}

/** Finds a model in a folder or in the cache, and downloads what the cache lacks. */
export async function locateModel(source: string, options: LocateOptions): Promise<ModelFiles> {
  if (isFolder(source)) {
    const files = localFiles(source);
    const data = (await externalFilesOf(files.weights)).map((name) => join(dirname(files.weights), name));
    return { name: basename(resolve(source)), sha256: await digestOf(files.weights, ...data), ...files };
  }
  const paths: string[] = [];
  for await (const [file, path] of neededFiles(source, options.hub)) {
    await ensureCached(source, file, path, options);
    paths.push(path);
  }
  const [tokenizer = "", weights = "", ...data] = paths;
  const sha256 = hubModel(source).weights.sha256 ?? (await digestOf(weights, ...data));
  return { name: source, sha256, weights, tokenizer };
}

/** The files of a model that the cache lacks, and those that fail their pinned checksum. A folder has neither. */
export async function inspectCache(source: string, hub: HubSettings): Promise<Record<"missing" | "damaged", string[]>> {
  const faults = { missing: [] as string[], damaged: [] as string[] };
  for await (const [{ sha256 }, path] of isFolder(source) ? [] : neededFiles(source, hub)) {
    if (!existsSync(path)) faults.missing.push(path);
    else if (sha256 && sha256 !== (await digestOf(path))) faults.damaged.push(path);
  }
  return faults;
}

function isFolder(source: string): boolean {
  return existsSync(source) || !/^\w[\w.-]*\/\w[\w.-]*$/.test(source);
}

/** With their places in the cache: the tokenizer, the weights, and once those are there, the files that they name. */
async function* neededFiles(model: string, hub: HubSettings): AsyncGenerator<[HubFile, string]> {
  const pathOf = ({ path }: HubFile): string => resolve(hub.cache, "models", model, path);
  const { tokenizer, weights } = hubModel(model);
  for (const file of [tokenizer, weights]) yield [file, pathOf(file)];
  // Pinned weights are whole.
  if (weights.sha256 || !existsSync(pathOf(weights))) return;
  for (const name of await externalFilesOf(pathOf(weights))) {
    const file = { path: posix.join(posix.dirname(weights.path), name) };
    yield [file, pathOf(file)];
  }
}

function localFiles(folder: string): { weights: string; tokenizer: string } {
  const weights = LOCAL_WEIGHTS.map((path) => resolve(folder, path)).find((path) => existsSync(path));
  const tokenizer = resolve(folder, "tokenizer.json");
  if (weights && existsSync(tokenizer)) return { weights, tokenizer };
  const kinds = `"none", a model's name such as owner/model, nor a folder that holds tokenizer.json and model.onnx`;
  throw new MinutebookError("invalid", `The embedder ${quote(folder)} is neither ${kinds}.`, { field: "embedder" });
}

async function ensureCached(model: string, file: HubFile, path: string, options: LocateOptions): Promise<void> {
  const { hub, signal, onProgress } = options;
  const size = existsSync(path) ? statSync(path).size : 0;
  if (size > 0 && size === (file.bytes ?? size)) return;
  if (hub.offline) throw new MinutebookError("unavailable", "it is not in the cache, and HF_HUB_OFFLINE is set");
  const name = file.path.split("/").map(encodeURIComponent).join("/");
  const url = `${hub.endpoint}/${model}/resolve/${file.revision ?? "main"}/${name}`;
  const onBytes = (receivedBytes: number, totalBytes?: number): void =>
    onProgress?.({ model, file: file.path, receivedBytes, totalBytes });
  await download({ ...hub, url, path, sha256: file.sha256, signal, onBytes });
}

async function digestOf(...paths: string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const path of paths) for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}
