// Trains recall's lexicon and weights anew, and writes them into its source.
// Usage: npm run train:recall -- DATA WORK [--python PATH] [--without SET] [--measure SET] [--compare]
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { TRAINING_SETS } from "./sets.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string", default: "python3" },
    without: { type: "string", multiple: true, default: [] },
    measure: { type: "string", multiple: true, default: [] },
    compare: { type: "boolean" },
  },
});
const [data, work] = positionals.map((path) => resolve(path));
if (!data || !work) throw new Error("Name the folder of the public data sets, and one to keep stores and examples in.");
mkdirSync(work, { recursive: true });

const sets = TRAINING_SETS.filter((name) => !values.without.includes(name));
const ask = (step: string, names: string[]): unknown =>
  execFileSync(process.execPath, ["--import", "tsx", "infra/ranker/examples.ts", step, data, work, ...names], {
    stdio: "inherit",
  });
const fit = (step: string): unknown =>
  execFileSync(values.python, ["-m", "ranker", step, work, resolve("packages/recall/src/learnt"), ...sets], {
    cwd: "infra/trainer",
    stdio: "inherit",
  });

// Each step's examples depend on what the step before it learnt, and on nothing that comes after.
for (const step of ["words", "first", "second"]) {
  ask(step, sets);
  fit(step);
}
if (values.compare) fit("compare");
ask("measure", [...values.without, ...values.measure]);
