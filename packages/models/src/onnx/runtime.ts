import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** Why no model can run here, if none can. */
export function missingRuntime({
  platform,
  arch,
}: Pick<NodeJS.Process, "platform" | "arch"> = process): { cause: string; remedy: string } | undefined {
  let binaries: string;
  try {
    binaries = join(createRequire(import.meta.url).resolve("onnxruntime-node/package.json"), "../bin");
  } catch {
    const remedy = "Run: ONNXRUNTIME_NODE_INSTALL=skip npm i onnxruntime-node";
    return { cause: "onnxruntime-node is not installed", remedy };
  }
  const apis = existsSync(binaries) ? readdirSync(binaries) : [];
  if (apis.some((api) => existsSync(join(binaries, api, platform, arch)))) return undefined;
  const isIntelMac = platform === "darwin" && arch === "x64";
  return {
    cause: `onnxruntime-node has no binary for ${isIntelMac ? "Intel Macs" : `${platform} on ${arch}`}`,
    remedy: `${isIntelMac ? "On Apple silicon, use an arm64 Node. Otherwise run" : "Run"} Minutebook in a Linux container, or choose the embedder "none" and the Writer "rules".`,
  };
}
