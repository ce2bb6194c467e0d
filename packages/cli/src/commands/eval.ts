import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { answerOptionsSchema, hasCode, MinutebookError, messageOf, quote } from "@minutebook/core";
import type * as Evaluation from "@minutebook/eval";
import { z } from "zod";
import { command, group } from "../command.js";
import { name, parsed, text, texts, whole, word, words } from "../flags.js";
import type { Session } from "../session.js";
import { notice, showProgress } from "../terminal/output.js";
import { MEASURING, OWN_COMPRESSOR } from "./compression.js";
import { followUp } from "./recall.js";

const LAYOUTS = "LoCoMo, QMSum, SocialMemBench, GroupMemBench, EverMemBench, LongMemEval or BEAM";

const { k, budget, assist } = answerOptionsSchema.shape;
const path = word(`A file or folder of ${LAYOUTS}, or a folder with your own messages.jsonl and questions.jsonl.`);
const html = text("file", "Write the report as one page.");
const credit = z
  .enum(["grouped", "flat"])
  .default("grouped")
  .describe("Credit each gold message once, or every item of the target.");
const DATA_SET = {
  layout: text("name", "Read the files in this layout. Told from the files if absent."),
  keep: text("folder", "Keep the store there, and use it again if it is there. That of --data is never touched."),
  k,
  html,
};

const counting = (what: string) => (done: number, total: number) => showProgress(`${what}: ${done} of ${total}`);

/** Made first, so that a path which cannot be written does not cost the whole run. */
function makeFoldersOf(...files: (string | undefined)[]): void {
  for (const file of files) if (file) mkdirSync(dirname(file), { recursive: true });
}

type Document = Parameters<typeof Evaluation.renderText>[0];

export async function report<T>(session: Session, result: T, describe: (result: T) => Document, page?: string) {
  const { renderHtml, renderText } = await import("@minutebook/eval");
  await session.print(result, () => [...renderText(describe(result))]);
  if (page) writeFileSync(page, renderHtml(describe(result)));
}

const run = command("Put a data set's questions to the real engine and to baselines (the default)", {
  isDefault: true,
  examples: [
    "eval data/locomo --save runs --html report.html",
    "eval my-chat --embedder none --systems bm25,default --budgets none",
  ],
  args: { path },
  flags: {
    ...DATA_SET,
    systems: parsed("names", 'The rows. "all" adds one for each signal.', (given) => given.split(","), "names"),
    budgets: parsed(
      "tokens",
      'Budgets of context to try, or "none". 250,500,1000,2000 if absent.',
      (given) => (given === "none" ? [] : z.array(z.int().min(1)).safeParse(given.split(",").map(Number)).data),
      "whole numbers of at least 1, with commas between",
    ),
    credit,
    save: text("folder", "Write each system's rankings there, for eval rescore."),
  },
  async run({ path, layout, save, html, keep, ...options }, session) {
    const { describeEvaluation, evaluate, loadDataset, writeRun } = await import("@minutebook/eval");
    const dataset = loadDataset(path, layout);
    makeFoldersOf(save && join(save, "runs"), html);
    const open = { ...session.models(), data: keep };
    const result = await evaluate(dataset, { ...options, open, onProgress: counting("Questions") });
    if (save) for (const each of result.runs) writeRun(join(save, `${each.name}.jsonl`), each);
    await report(session, result.report, describeEvaluation, html);
  },
});

const rescore = command("Score saved rankings, of any system, under the raw, source and canonical targets", {
  examples: [
    "eval rescore runs/default.jsonl runs/derived.jsonl --html targets.html",
    "eval rescore runs/default.jsonl --audit sample.jsonl",
    "eval rescore runs/default.jsonl --labels sample.jsonl",
  ],
  args: { files: words("JSON Lines of { query, group, gold, ranking, derived }.") },
  flags: {
    k: whole("How far down a ranking counts.", 1).default(60),
    credit,
    html,
    audit: text("file", "Write a new file of queries on which only a derived item earned credit, to label."),
    sample: whole("How many of those for each run.", 1).default(100),
    labels: text("file", "Read that file back, each label set to supporting, partial or not_supporting."),
  },
  async run({ files, k, credit, html, audit, sample, labels }, session) {
    const { auditSample, describeRescoring, readLabels, readRuns, rescore } = await import("@minutebook/eval");
    const runs = readRuns(files);
    const result = rescore(runs, { k, credit }, labels === undefined ? [] : readLabels(labels));
    if (audit) {
      const rows = runs.flatMap((each) => auditSample(each, k, sample));
      // Never over a file that is there: it may hold someone's labels.
      writeFileSync(audit, rows.map((row) => `${JSON.stringify(row)}\n`).join(""), { flag: "wx" });
    }
    await report(session, result, describeRescoring, html);
  },
});

const answers = command("Have a chat model answer a data set's questions, and score it by a judge and by token-F1", {
  examples: ["eval answers data/locomo --chat-url http://localhost:11434/v1 --chat-model qwen2.5:7b --limit 50"],
  args: { path },
  flags: {
    ...{ ...DATA_SET, budget, assist, followUp },
    judge: name('Another model at the same endpoint, or "none". The chat model if absent.'),
    limit: whole("Ask a sample of so many questions, the same each time.", 1).optional(),
    save: text("file", "Write each answer and its scores there as it comes, as JSON Lines."),
  },
  async run({ path, layout, judge, save, html, keep, ...options }, session) {
    const chat = session.requireChat("eval answers");
    const { describeAnswers, evaluateAnswers, loadDataset } = await import("@minutebook/eval");
    const dataset = loadDataset(path, layout);
    makeFoldersOf(save, html);
    const result = await evaluateAnswers(dataset, {
      ...options,
      open: { ...session.models(), data: keep, chat },
      judge: judge === "none" ? undefined : { ...chat, model: judge ?? chat.model },
      onAnswer(row, done, total) {
        // An earlier run's file is replaced only once this one has an answer.
        if (save) (done === 1 ? writeFileSync : appendFileSync)(save, `${JSON.stringify(row)}\n`);
        counting("Questions")(done, total);
      },
    });
    await report(session, result, describeAnswers, html);
  },
});

const tether = command("Compare ways of keeping verdicts in simulated worlds, in a temporary store", {
  examples: ["eval tether", "eval tether --worlds 50 --seed 2 --json"],
  flags: {
    worlds: whole("How many worlds.", 2, 1000).default(18),
    requests: whole("How many requests to publish in each.", 1, 100_000).default(300),
    seed: whole("Which worlds.", 0, 1_000_000).default(1),
  },
  async run(settings, session) {
    const { describeTetherReport, runTetherExperiment, withStore } = await import("@minutebook/eval");
    const result = await withStore({ embedder: "none", writer: "none" }, (book) =>
      runTetherExperiment(book, settings, counting("Arms")),
    );
    await report(session, result, describeTetherReport);
  },
});

const compression = command("Certify on some conversations, and test the guarantees on others", {
  examples: [
    "eval compression data/locomo --html compression.html",
    "eval compression data/qmsum/*/train --held-out data/qmsum/*/val",
  ],
  args: { paths: words("Files or folders of a data set.") },
  flags: {
    ...MEASURING,
    heldOut: texts("path...", "The conversations to test on. Half of them if absent."),
    splits: whole("For coverage. 200 if absent.", 1, 10_000).optional(),
    seed: whole("Of the sampling and the splits. 1 if absent.", 0).optional(),
    reader: text("model", "A folder or hub name of the ONNX model that answers. The chat model, or DistilBERT."),
    questions: whole("The most to ask, or 0 for none. 300 if absent.", 0).optional(),
    html,
  },
  settings: OWN_COMPRESSOR,
  async run({ paths, heldOut, html, compressor, threshold, timeout, reader: named, ...rest }, session) {
    const { samples, splits, seed, questions, ...criteria } = rest;
    const { chatReader, describeCompression, evaluateCompression, loadDataset } = await import("@minutebook/eval");
    const { choose, compressorCatalogue, criteriaOf } = await import("@minutebook/certify");
    const endpoint = session.chat();
    const chat = endpoint && new (await import("@minutebook/models")).ChatClient(endpoint);
    const load = (all: string[]) => all.flatMap((each) => loadDataset(each).conversations);
    const [conversations, others] = [load(paths), heldOut && load(heldOut)];
    const isAsked =
      questions !== 0 && (others ?? conversations).some((it) => it.questions.some(({ answer }) => answer));
    const reader = !isAsked ? undefined : chat && !named ? chatReader(chat) : await onnxReader(named);
    makeFoldersOf(html);
    const result = await evaluateCompression(conversations, {
      ...{ heldOut: others, samples, splits, seed, reader, questions },
      compressors: choose(compressorCatalogue(session.models().compressors, chat), compressor),
      criteria: criteriaOf({ ...criteria, thresholds: threshold }),
      timeoutMs: timeout && timeout * 1000,
      onProgress: counting("Measuring"),
    }).finally(() => reader?.close?.());
    await report(session, result, describeCompression, html);
  },
});

/** If none was named and the usual one cannot be had, the run goes on without questions. */
async function onnxReader(named: string | undefined) {
  const { DEFAULT_READER, extractiveReader } = await import("@minutebook/eval");
  const source = named ?? DEFAULT_READER;
  return extractiveReader(source).catch((error: unknown) => {
    const why = hasCode(error, "invalid") ? "it is no folder with tokenizer.json and model.onnx" : messageOf(error);
    const message = `The reader ${quote(source)} cannot be had: ${why}. Name one with --reader, or set a chat model.`;
    if (named) throw new MinutebookError("unavailable", message, { cause: error });
    notice(`No question is asked. ${message}`);
    return undefined;
  });
}

export const evaluation = group(
  "Measure recall on a data set, score saved rankings, or run an experiment",
  ["eval data/locomo --save runs --html report.html", "eval rescore runs/default.jsonl runs/derived.jsonl"],
  { run, rescore, answers, tether, compression },
);
