// Bundles the console for a browser, with all that it needs inside.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const SOURCE = "packages/console/src";

/** @param {string} outdir */
export async function bundleConsole(outdir) {
  const { metafile } = await build({
    entryPoints: [`${SOURCE}/main.tsx`, `${SOURCE}/style.css`],
    outdir,
    bundle: true,
    minify: true,
    metafile: true,
    format: "esm",
    target: ["chrome123", "firefox121", "safari17.5"],
    // The core names these, in parts that the console leaves out.
    external: ["node:*"],
    logLevel: "warning",
  });
  const outputs = Object.values(metafile.outputs);
  const [stray] = outputs.flatMap(({ imports }) => imports);
  if (stray) throw new Error(`The console imports ${stray.path}, which no browser has. Take only types from the core.`);
  for (const file of ["index.html", "icon.svg"]) copyFileSync(join(SOURCE, file), join(outdir, file));

  const used = outputs.flatMap(({ inputs }) => Object.keys(inputs).filter((path) => inputs[path]?.bytesInOutput));
  const packages = new Set(used.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  writeFileSync(join(outdir, "licenses.txt"), [...packages].sort().map(licenceOf).join("\n\n"));
}

/** @param {string} folder */
function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file, so it cannot be bundled.`);
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, file), "utf8")}`;
}
