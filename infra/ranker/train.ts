// Trains recall's lexicon and weights anew, and writes them into its source.
// Usage: npm run train:recall -- DATA WORK [--python PATH] [--without SET] [--compare]
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string", default: "python3" },
    without: { type: "string", multiple: true, default: [] },
    compare: { type: "boolean" },
  },
});
const [data, work] = positionals.map((path) => resolve(path));
if (!data || !work) throw new Error("Name the folder of the public data sets, and one to keep stores and examples in.");
mkdirSync(work, { recursive: true });

const write = (examples: string): unknown =>
  execFileSync(process.execPath, ["--import", "tsx", "infra/ranker/examples.ts", examples, data, work], {
    stdio: "inherit",
  });
const fit = (step: string): unknown =>
  execFileSync(values.python, ["-m", "ranker", step, work, resolve("packages/recall/src/learnt"), ...values.without], {
    cwd: "infra/trainer",
    stdio: "inherit",
  });

// Each step's examples depend on what the step before it learnt, and on nothing that comes after.
for (const step of ["words", "first", "second"]) {
  write(step === "words" ? "words" : "rankings");
  fit(step);
}
if (values.compare) fit("compare");
