import { existsSync } from "node:fs";
import { hubModel } from "./catalogue.js";
import { cachePath, dataFilesOf, digestOf } from "./locate.js";
import type { HubSettings } from "./settings.js";

/** The files of a model that the cache lacks, and those that fail their pinned checksum. A folder has neither. */
export async function inspectCache(
  source: string,
  hub: HubSettings,
): Promise<{ missing: string[]; damaged: string[] }> {
  const faults = { missing: [] as string[], damaged: [] as string[] };
  if (existsSync(source)) return faults;
  const { tokenizer, weights } = hubModel(source);
  const graph = cachePath(hub, source, weights);
  for (const file of [tokenizer, weights, ...(existsSync(graph) ? await dataFilesOf(weights, graph) : [])]) {
    const path = cachePath(hub, source, file);
    if (!existsSync(path)) faults.missing.push(path);
    else if (file.sha256 && file.sha256 !== (await digestOf(path))) faults.damaged.push(path);
  }
  return faults;
}
