import { cpSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { runNode } from "../support/cli.js";
import { ROOT, scratch } from "../support/needs.js";

const HERE = `${process.platform}/${process.arch}`;
const SYSTEMS = [HERE, "aix/ppc64", "sunos/x64"].sort();

function save(path, text = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** The systems whose binaries are left after the install script has run in a project. */
async function left({ installer = "npm/10.8.2", manifest = {}, lmdbFor = [], isLinked = false, args = [] }) {
  const project = realpathSync(scratch());
  const modules = join(project, "node_modules");
  const runtime = join(isLinked ? scratch() : modules, "onnxruntime-node");
  save(join(project, "package.json"), JSON.stringify(manifest));
  save(join(runtime, "package.json"), "{}");
  save(join(modules, "lmdb/index.js"));
  for (const system of SYSTEMS) save(join(runtime, "bin/napi-v6", system, "binding.node"));
  for (const system of lmdbFor) save(join(modules, `@lmdb/lmdb-${system}/package.json`));
  if (isLinked) symlinkSync(runtime, join(modules, "onnxruntime-node"));
  const script = join(modules, "minutebook/infra/trim.mjs");
  cpSync(join(ROOT, "infra/trim.mjs"), script);
  await runNode([script, ...args], { env: { npm_config_user_agent: installer, npm_config_local_prefix: project } });
  const files = readdirSync(join(runtime, "bin/napi-v6"), { recursive: true });
  return files.flatMap((path) => (path.endsWith(".node") ? dirname(path) : [])).sort();
}

it.each([
  ["keeps this system's", {}, [HERE]],
  ["keeps that of a system which was installed for", { lmdbFor: ["aix-ppc64"] }, [HERE, "aix/ppc64"].sort()],
  ["leaves pnpm's files alone", { installer: "pnpm/10.0.0 npm/? node/v20" }, SYSTEMS],
  ["leaves a linked copy alone", { isLinked: true }, SYSTEMS],
  ["leaves the project's own copy alone", { manifest: { dependencies: { "onnxruntime-node": "1" } } }, SYSTEMS],
  ["trims anyway when told to", { installer: "pnpm/10.0.0", args: ["--force"] }, [HERE]],
])("the install script %s", async (_, project, systems) => {
  expect(await left(project)).toEqual(systems);
});
