// What this machine can run: Node, the two native libraries and the model.
import { createRequire } from "node:module";
import { messageOf, quote } from "@minutebook/core";
import * as models from "@minutebook/models";
import { type Finding, ofModel, ofRuntime } from "./finding.js";

const LEAST_NODE = 20;

/** It loads the libraries, since one that was built for another platform resolves just as well. */
export async function checkMachine(source: string | undefined, download: boolean): Promise<Finding[]> {
  const node = `Node ${process.versions.node} on ${process.platform} ${process.arch}`;
  const lmdb = faultOf("lmdb");
  const findings = [
    Number.parseInt(process.versions.node, 10) >= LEAST_NODE
      ? ofRuntime("ok", `${node}.`)
      : ofRuntime("failed", `${node} is too old.`, `Install Node ${LEAST_NODE} or later.`),
    lmdb
      ? ofRuntime("failed", lmdb, "Delete node_modules and install again on this machine, with optional dependencies.")
      : ofRuntime("ok", "LMDB loads."),
  ];
  if (source === "none")
    return [...findings, ofModel("skipped", 'The embedder is "none", so recall goes by words alone.')];
  const onnx = checkOnnx();
  return [...findings, onnx, await checkModel(source ?? models.DEFAULT_MODEL, onnx.status === "ok", download)];
}

function checkOnnx(): Finding {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const missing = models.missingRuntime();
  const fault = missing ? `${missing.cause}.` : faultOf("onnxruntime-node");
  const remedy = "Install onnxruntime-node again on this machine, with ONNXRUNTIME_NODE_INSTALL=skip.";
  if (!fault) return ofRuntime("ok", "ONNX Runtime loads.");
  return ofRuntime("warning", `${fault} Recall goes by words alone.`, missing?.remedy ?? remedy);
}

/** Why a native library cannot be used, if it cannot. */
export function faultOf(name: string): string | undefined {
  const require = createRequire(import.meta.url);
  try {
    require.resolve(name);
  } catch {
    return `${name} is not installed.`;
  }
  try {
    require(name);
    return undefined;
  } catch (error) {
    return `${name} does not load (${messageOf(error).split("\n")[0]}).`;
  }
}

/** Proves that the model runs. Nothing is fetched unless `download` is set. */
async function checkModel(source: string, hasOnnx: boolean, download: boolean): Promise<Finding> {
  try {
    models.checkModelSource(source);
    if (!hasOnnx) return ofModel("skipped", `${quote(source)} needs ONNX Runtime.`);
    const hub = models.hubSettings();
    const { missing, damaged } = await models.inspectCache(source, hub);
    if (damaged.length > 0) {
      const remedy = `Delete ${damaged.join(" and ")}, then run "minutebook doctor --download".`;
      return ofModel("failed", `The cached copy of ${quote(source)} does not match its checksum.`, remedy);
    }
    if (missing.length > 0 && !download) {
      const remedy = 'The first import or recall downloads it. To do so now, run "minutebook doctor --download".';
      return ofModel("warning", `${quote(source)} is not in ${hub.cache}.`, remedy);
    }
    const embedder = await models.loadOnnxEmbedder(source, { hub });
    const [vector] = await embedder.embed(["Does it run?"], "query").finally(() => embedder.close());
    return ofModel("ok", `${embedder.model} runs, with ${vector?.length} dimensions.`);
  } catch (error) {
    return ofModel("failed", messageOf(error));
  }
}
