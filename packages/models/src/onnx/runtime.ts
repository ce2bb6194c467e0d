import { createRequire } from "node:module";

/** Why no model can run here, if none can. */
export function missingRuntime(): { cause: string; remedy: string } | undefined {
  try {
    createRequire(import.meta.url).resolve("onnxruntime-node");
    return undefined;
  } catch {
    const remedy = "Run: ONNXRUNTIME_NODE_INSTALL=skip npm i onnxruntime-node";
    return { cause: "onnxruntime-node is not installed", remedy };
  }
}
