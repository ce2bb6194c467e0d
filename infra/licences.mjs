import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The licences of the packages that are inside a bundle.
 * @param {import("esbuild").Metafile} metafile
 */
export function licencesOf(metafile) {
  const outputs = Object.values(metafile.outputs);
  const used = outputs.flatMap(({ inputs }) => Object.keys(inputs).filter((path) => inputs[path]?.bytesInOutput));
  const packages = new Set(used.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...packages].sort().map(licenceOf).join("\n\n");
}

/** @param {string} folder */
function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file, so it cannot be bundled.`);
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, file), "utf8")}`;
}
