// How CPU time grows from a tenth of each dimension of input to all of it, within 512 MB of heap.
import { execFileSync } from "node:child_process";

/** Ten times the input should cost ten times as much, and a cost that is its square a hundred times. */
const MOST_RATIO = 20;

function measure(scale: number): { name: string; cpuMs: number }[] {
  const args = ["--max-old-space-size=512", "test/tenants/run.mjs", "dist", String(scale), ...process.argv.slice(2)];
  const lines = execFileSync(process.execPath, args, { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => JSON.parse(line) as { name: string; cpuMs: number });
}

const [small, large] = [measure(0.1), measure(1)];
const rows = large.map(({ name, cpuMs }, at) => ({
  name,
  cpuMs,
  ratio: Number((cpuMs / Math.max(1, small[at]?.cpuMs ?? 0)).toFixed(1)),
}));
console.table(rows);
if (rows.some(({ ratio }) => ratio > MOST_RATIO)) process.exitCode = 1;
