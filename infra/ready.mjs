// Installs and builds whatever is missing or stale, so that `npm start`, `npm test` and `npm pack` work in a fresh
// clone. It runs before any dependency exists, and so uses Node alone.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** @param {string} command */
function run(command) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1", ONNXRUNTIME_NODE_INSTALL: "skip" };
  const { status, stdout, stderr } = spawnSync(command, { shell: true, env, encoding: "utf8" });
  if (status === 0) return;
  process.stderr.write(`${stdout}${stderr}\n"${command}" failed.\n`);
  process.exit(status ?? 1);
}

/** @param {string} path */
function modifiedMs(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

if (modifiedMs("node_modules/.package-lock.json") < modifiedMs("package-lock.json")) {
  process.stderr.write("Installing dependencies…\n");
  // npm hands its flags on to scripts, and `npm pack --dry-run` needs a real build too.
  run("npm ci --include=dev --no-dry-run");
}
run("npx --no-install turbo run bundle");
