// Runs shapes in one process, and prints the CPU time of each: run.mjs DIST SCALE [SHAPE…]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { SHAPES, SILENT } from "./shapes.mjs";

const [dist, scale, ...names] = process.argv.slice(2);
const { open } = await import(pathToFileURL(resolve(dist, "index.js")).href);

for (const name of names.length > 0 ? names : Object.keys(SHAPES)) {
  const { size, writer, run } = SHAPES[name];
  const data = mkdtempSync(join(tmpdir(), "minutebook-"));
  const book = await open({ data, embedder: "none", writer: writer ? SILENT : "none" });
  try {
    const before = process.cpuUsage();
    await run(book.space("tenant"), Math.round(size * Number(scale)));
    console.log(JSON.stringify({ name, cpuMs: Math.round(process.cpuUsage(before).user / 1000) }));
  } finally {
    await book.close();
    rmSync(data, { recursive: true });
  }
}
