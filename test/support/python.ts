import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { available, ROOT } from "./needs.js";

export const PYTHON = join(ROOT, ".venv/bin/python");

export function hasPython(suite) {
  const isInstalled = existsSync(join(ROOT, ".venv/installed.txt"));
  return available(suite, isInstalled, "Python's packages are absent (run infra/python/install.sh)");
}

/** A script that answers each line of JSON with another. It keeps running, since the frameworks are slow to import. */
export function pythonScript(path) {
  const env = { ...process.env, PYTHONPATH: join(ROOT, "clients/python/src"), no_proxy: "127.0.0.1" };
  const child = spawn(PYTHON, [path], { env, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async call(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { done, value } = await answers.next();
      if (done) throw new Error(`${path} has ended.`);
      return JSON.parse(value);
    },
    close: () => void child.stdin.end(),
  };
}
