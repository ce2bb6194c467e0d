// Minutebook beside its peers.
//
//   npm run bench [-- NAME… --data FOLDER]
//
// FOLDER holds `qmsum` and `locomo`. Each benchmark runs in a process of its own, so that its memory is its own.
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { type Corpus, loadCorpus } from "./corpus.js";
import { inScratch } from "./measure.js";

type Benchmark = (corpus: Corpus, folder: string, data: string | undefined) => Promise<void>;

const BENCHMARKS: Readonly<Record<string, () => Promise<Benchmark>>> = {
  appends: async () => (await import("./appends.js")).appends,
  stalls: async () => (await import("./stalls.js")).stalls,
  words: async () => (await import("./words.js")).words,
  hybrid: async () => (await import("./meaning.js")).hybrid,
  embedding: async () => (await import("./meaning.js")).embedding,
  coarse: async () => (await import("./meaning.js")).coarse,
  evidence: async () => (await import("./meaning.js")).evidence,
  million: async () => (await import("./million.js")).million,
  spaces: async () => (await import("./spaces.js")).spaces,
  soak: async () => (await import("./soak.js")).soak,
};

const { values, positionals } = parseArgs({ options: { data: { type: "string" } }, allowPositionals: true });
const [only, ...others] = positionals;
if (only === undefined || others.length > 0) {
  const flags = values.data === undefined ? [] : ["--data", values.data];
  for (const name of only === undefined ? Object.keys(BENCHMARKS) : positionals) {
    const script = [...process.execArgv, process.argv[1] as string, name, ...flags];
    if (spawnSync(process.execPath, script, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
  }
} else if (!Object.hasOwn(BENCHMARKS, only)) {
  console.error(`There is no benchmark "${only}". Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exitCode = 2;
} else {
  const corpus = loadCorpus(values.data);
  console.log(`\n${only}, on ${corpus.name}; ${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}`);
  const run = await (BENCHMARKS[only] as () => Promise<Benchmark>)();
  await inScratch((folder) => run(corpus, folder, values.data));
}
