// Bundles the workspaces into dist/, the package that users install. Outside dependencies stay outside, but for the indexer's.
import { execSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleConsole } from "./console.mjs";
import { commentOperations, keepReached } from "./declarations.mjs";
import { licencesOf } from "./licences.mjs";

const ENTRY_POINTS = {
  index: "packages/engine/src/index.ts",
  client: "packages/client/src/index.ts",
  "ai-sdk": "packages/adapters/src/ai-sdk/index.ts",
  langgraph: "packages/adapters/src/langgraph/index.ts",
  "openai-agents": "packages/adapters/src/openai-agents/index.ts",
  cli: "packages/cli/src/main.ts",
  start: "packages/cli/src/start.ts",
  demo: "packages/cli/src/demo.ts",
  worker: "packages/engine/src/threads/worker.ts",
  inference: "packages/models/src/onnx/inference.ts",
};

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
rmSync("dist", { recursive: true, force: true });
const external = Object.keys({
  ...manifest.dependencies,
  ...manifest.optionalDependencies,
  ...manifest.peerDependencies,
});
/** @satisfies {import("esbuild").BuildOptions} */
const forNode = {
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
};
await build({ ...forNode, entryPoints: ENTRY_POINTS, splitting: true, external });
// Appends wait while the indexer's thread loads. With these two inside its one file, that takes half the time.
const { metafile } = await build({
  ...forNode,
  entryPoints: ["packages/engine/src/threads/indexer-service.ts"],
  external: external.filter((name) => name !== "zod" && name !== "semver"),
  metafile: true,
});
writeFileSync("dist/licenses.txt", licencesOf(metafile));
chmodSync("dist/cli.js", 0o755);
await bundleConsole("dist/console");

execSync("npx --no-install tsc -p tsconfig.types.json --outDir dist/all-types", { stdio: "inherit" });
commentOperations("packages/core/src/operations", "dist/all-types/core/src/operations");
const entries = Object.values(manifest.exports).flatMap(({ types }) => types?.replace("./dist/types/", "") ?? []);
keepReached("dist/all-types", "dist/types", entries);
rmSync("dist/all-types", { recursive: true });
