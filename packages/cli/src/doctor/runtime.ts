import { createRequire } from "node:module";
import { messageOf } from "@minutebook/core";
import { missingRuntime } from "@minutebook/models";
import { type Finding, finder } from "./finding.js";

const LEAST_NODE = 20;
const found = finder("runtime");

export interface Runtime {
  findings: Finding[];
  hasLmdb: boolean;
  hasOnnx: boolean;
}

/** Node, and the two native libraries. It loads them: one built for another platform resolves just as well. */
export function checkRuntime(wantsModel: boolean): Runtime {
  const node = `Node ${process.versions.node} on ${process.platform} ${process.arch}`;
  const lmdb = faultOf("lmdb");
  const missing = missingRuntime();
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const onnx = wantsModel && (missing ? `${missing.cause}.` : faultOf("onnxruntime-node"));
  const findings = [
    Number.parseInt(process.versions.node, 10) >= LEAST_NODE
      ? found("ok", `${node}.`)
      : found("failed", `${node} is too old.`, `Install Node ${LEAST_NODE} or later.`),
    lmdb
      ? found("failed", lmdb, "Delete node_modules and install again on this machine, with optional dependencies.")
      : found("ok", "LMDB loads."),
  ];
  if (wantsModel) {
    const remedy =
      missing?.remedy ?? "Install onnxruntime-node again on this machine, with ONNXRUNTIME_NODE_INSTALL=skip.";
    findings.push(
      onnx ? found("warning", `${onnx} Recall goes by words alone.`, remedy) : found("ok", "ONNX Runtime loads."),
    );
  }
  return { findings, hasLmdb: !lmdb, hasOnnx: wantsModel && !onnx };
}

function faultOf(name: string): string | undefined {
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
