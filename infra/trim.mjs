// onnxruntime-node ships 290 MB of binaries for five systems. After an install, this removes those of the other systems.
// LMDB's binary is installed for one system alone, so the folder could not have been moved to another anyway.
// In a clone it does nothing, unless it is given --force.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

// `npm install --os … --cpu …` installs for another system.
const { npm_config_os: os = process.platform, npm_config_cpu: cpu = process.arch } = process.env;

if (import.meta.url.includes("/node_modules/") || process.argv.includes("--force")) {
  try {
    const binaries = join(createRequire(import.meta.url).resolve("onnxruntime-node/package.json"), "../bin");
    for (const api of readdirSync(binaries).map((name) => join(binaries, name))) {
      if (!existsSync(join(api, os, cpu))) continue;
      for (const system of readdirSync(api)) {
        for (const arch of readdirSync(join(api, system)))
          if (system !== os || arch !== cpu) rmSync(join(api, system, arch), { recursive: true });
      }
    }
  } catch {
    // The package is optional, and a larger folder is no reason to fail an install.
  }
}
