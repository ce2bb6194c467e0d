// onnxruntime-node ships 290 MB of binaries for five systems. After an install, this removes those that cannot be used:
// the folder runs only on the systems for which LMDB's binary was installed, as by `npm install --os … --cpu …`.
// Unless it is given --force, it leaves alone whatever others may rely on.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(import.meta.url);

/** @param {string} runtime the real path of onnxruntime-node */
function isOursAlone(runtime) {
  const { npm_config_user_agent: installer = "", npm_config_local_prefix: project = "" } = process.env;
  // pnpm, Yarn and Bun can share one copy of a package among projects, and so can `npm link`.
  if (!installer.startsWith("npm/") || !import.meta.url.includes("/node_modules/")) return false;
  if (!runtime.startsWith(join(project, "node_modules"))) return false;
  // A project that asks for the runtime itself may pack it for other systems.
  const manifest = join(project, "package.json");
  return !existsSync(manifest) || !readFileSync(manifest, "utf8").includes('"onnxruntime-node"');
}

/** @type {(system: string, arch: string) => boolean} */
function isUsable(system, arch) {
  const folders = createRequire(require.resolve("lmdb")).resolve.paths("@lmdb") ?? [];
  const hasLmdb = folders.some((folder) => existsSync(join(folder, "@lmdb", `lmdb-${system}-${arch}`)));
  return hasLmdb || (system === process.platform && arch === process.arch);
}

try {
  const runtime = join(require.resolve("onnxruntime-node/package.json"), "..");
  const mayTrim = process.argv.includes("--force") || isOursAlone(runtime);
  for (const api of mayTrim ? readdirSync(join(runtime, "bin")) : []) {
    for (const system of readdirSync(join(runtime, "bin", api))) {
      for (const arch of readdirSync(join(runtime, "bin", api, system))) {
        if (!isUsable(system, arch)) rmSync(join(runtime, "bin", api, system, arch), { recursive: true });
      }
    }
  }
} catch {
  // The package is optional, and a larger folder is no reason to fail an install.
}
