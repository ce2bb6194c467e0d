// Bundles the console for a browser, with all that it needs inside.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { licencesOf } from "./licences.mjs";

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
  if (stray) throw new Error(`The console imports ${stray.path}, which no browser has. Take no schema from the core.`);
  for (const file of ["index.html", "icon.svg"]) copyFileSync(join(SOURCE, file), join(outdir, file));
  writeFileSync(join(outdir, "licenses.txt"), licencesOf(metafile));
}
