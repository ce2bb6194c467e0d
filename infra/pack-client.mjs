// Packs the client and the adapters without the engine, under the same name, so that a program's imports stay the same.
// Usage: npm run pack:client [-- FOLDER]
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const ENTRY_POINTS = ["client", "ai-sdk", "langgraph", "openai-agents"];

const whole = JSON.parse(readFileSync("package.json", "utf8"));
const folder = mkdtempSync(join(tmpdir(), "minutebook-client-"));
try {
  const { metafile } = await build({
    entryPoints: ENTRY_POINTS.map((name) => `dist/${name}.js`),
    outdir: join(folder, "dist"),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
    metafile: true,
    logLevel: "error",
  });
  const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => `${path}/`));
  const needed = Object.entries(whole.dependencies).filter(([name]) =>
    imported.some((path) => path.startsWith(`${name}/`)),
  );
  const { name, version, description, license, type, engines, peerDependencies, peerDependenciesMeta } = whole;
  const manifest = {
    ...{ name, version: `${version}-client`, description, license, type, engines },
    exports: Object.fromEntries(ENTRY_POINTS.map((entry) => [`./${entry}`, whole.exports[`./${entry}`]])),
    dependencies: Object.fromEntries(needed),
    ...{ peerDependencies, peerDependenciesMeta },
  };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  for (const path of ["dist/types", "LICENSE"]) cpSync(path, join(folder, path), { recursive: true });
  const env = { ...process.env, npm_config_pack_destination: resolve(process.argv[2] ?? ".") };
  execSync("npm pack --loglevel=error", { cwd: folder, env, stdio: "inherit" });
} finally {
  rmSync(folder, { recursive: true });
}
