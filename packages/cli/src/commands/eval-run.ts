import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Command, Option } from "commander";
import { wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { clearProgress, showProgress } from "../terminal/progress.js";

interface Flags {
  layout?: string;
  k?: number;
  systems?: string[];
  budgets?: number[];
  credit: "grouped" | "flat";
  save?: string;
  html?: string;
  keep?: string;
}

const EXAMPLES = `
The layout is told from the files: LoCoMo, QMSum, SocialMemBench, GroupMemBench, EverMemBench, LongMemEval, BEAM,
or a folder with your own messages.jsonl and questions.jsonl. The store named by --data is never touched.

Examples:
  minutebook eval data/locomo --save runs --html report.html
  minutebook eval my-chat --embedder none --systems bm25,default --budgets none`;

export function creditOption(): Option {
  return new Option("--credit <rule>", "credit each gold message once, or every item of the target")
    .choices(["grouped", "flat"])
    .default("grouped");
}

export function evalRunCommand(parent: Command): void {
  parent
    .command("run", { isDefault: true })
    .description("put a data set's questions to the real engine and to baselines (the default)")
    .addHelpText("after", EXAMPLES)
    .argument("<path>", "a data set's file or folder")
    .option("--layout <name>", "read the files in this layout")
    .option("-k, --k <n>", "how many messages count (default: 10)", wholeNumber(1, 1000))
    .option("--systems <names>", 'the rows, separated by commas; "all" adds one for each signal', (text) =>
      text.split(","),
    )
    .option("--budgets <tokens>", 'budgets of context to try, or "none" (default: 250,500,1000,2000)', (text) =>
      text === "none" ? [] : text.split(",").map((each) => wholeNumber(1)(each)),
    )
    .addOption(creditOption())
    .option("--save <folder>", "write each system's rankings there, for eval rescore")
    .option("--html <file>", "write the report as one page with charts")
    .option("--keep <folder>", "keep the store there, and use it again if it is there")
    .action(async (path: string, { layout, save, html, keep, ...options }: Flags, self: Command) => {
      const session = new Session(self, []);
      const { describeEvaluation, evaluate, loadDataset, renderHtml, renderText, writeRun } = await import(
        "@minutebook/eval"
      );
      const dataset = loadDataset(path, layout);
      // Made first, so that a path which cannot be written does not cost the whole run.
      for (const folder of [save, html && dirname(html)]) if (folder) mkdirSync(folder, { recursive: true });
      const { report, runs } = await evaluate(dataset, {
        ...options,
        open: session.experimentOptions(keep),
        onProgress: (done, total) => showProgress(`Questions: ${done} of ${total}`),
      }).finally(clearProgress);
      if (save) for (const run of runs) writeRun(join(save, `${run.name}.jsonl`), run);
      if (html) writeFileSync(html, renderHtml(describeEvaluation(report)));
      await session.print(report, () => renderText(describeEvaluation(report)));
    });
}
