// Release 1 itself, built from its commit: the older node of a cluster, and the writer of old stores.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";
import { onTestFinished } from "vitest";
import { available, ROOT, scratch } from "./needs.js";

const COMMIT = "1e9e97e";
const CACHE = join(ROOT, "node_modules/.cache/minutebook");
const ENTRY_POINTS = { index: "packages/engine/src/index.ts", cli: "packages/cli/src/main.ts" };

export function hasRelease1(suite: string): boolean {
  const { status } = spawnSync("git", ["cat-file", "-e", `${COMMIT}^{commit}`], { cwd: ROOT });
  return available(suite, status === 0, `this copy lacks the commit ${COMMIT} (clone with the whole history)`);
}

/** The folder of its `index.js` and `cli.js`. They run against the dependencies that are installed now. */
export async function release1(): Promise<string> {
  const inputs = ["package-lock.json", "test/support/release-1.ts"].map((file) => readFileSync(join(ROOT, file)));
  const folder = join(CACHE, `release-1-${createHash("sha256").update(inputs.join()).digest("hex").slice(0, 12)}`);
  if (existsSync(folder)) return join(folder, "dist");
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(join(CACHE, "unfinished-"));
  const input = execFileSync("git", ["archive", COMMIT, "packages", "package.json"], { cwd: ROOT, maxBuffer: 2 ** 28 });
  execFileSync("tar", ["-x", "-C", work], { input });
  await build({
    absWorkingDir: work,
    entryPoints: ENTRY_POINTS,
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    logLevel: "error",
    plugins: [importsOf(work)],
  });
  rmSync(join(work, "packages"), { recursive: true });
  try {
    renameSync(work, folder);
  } catch (error) {
    // Another test file has built it meanwhile.
    if (!existsSync(folder)) throw error;
    rmSync(work, { recursive: true });
  }
  return join(folder, "dist");
}

/** As `newBook`, with release 1. */
export async function oldBook(options = {}) {
  const { open } = await import(pathToFileURL(join(await release1(), "index.js")).href);
  const data = options.data ?? scratch();
  const book = await open({ embedder: "none", writer: "none", onNotice() {}, ...options, data });
  onTestFinished(() => book.close());
  return { book, data, space: book.space("team") };
}

/** Its workspaces are its own, not today's. A dependency that is no longer installed fails when it is called. */
function importsOf(work: string): Plugin {
  return {
    name: "release-1",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^@minutebook\// }, ({ path }) => {
        const [, name, ...rest] = path.split("/");
        const { exports } = JSON.parse(readFileSync(join(work, "packages", name, "package.json"), "utf8"));
        return { path: join(work, "packages", name, exports[[".", ...rest].join("/")]) };
      });
      onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
        if (kind === "entry-point") return undefined;
        const name = path.split("/", path.startsWith("@") ? 2 : 1).join("/");
        const isThere = path.startsWith("node:") || existsSync(join(ROOT, "node_modules", name));
        return isThere ? { path, external: true } : { path, namespace: "gone" };
      });
      onLoad({ filter: /./, namespace: "gone" }, ({ path }) => ({
        contents: `module.exports = () => { throw new Error("Release 1 needs ${path} for this."); };`,
      }));
    },
  };
}
