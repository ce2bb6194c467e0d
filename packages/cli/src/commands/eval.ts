import type { Command } from "commander";
import { command, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { clearProgress, showProgress } from "../terminal/progress.js";
import { evalAnswersCommand } from "./eval-answers.js";
import { evalCompressionCommand } from "./eval-compression.js";
import { evalRescoreCommand } from "./eval-rescore.js";
import { evalRunCommand } from "./eval-run.js";

const EXPERIMENTS = [evalRunCommand, evalRescoreCommand, evalAnswersCommand, evalTetherCommand, evalCompressionCommand];

export function evalCommand(program: Command): void {
  const parent = command(program, "eval", "measure recall on a data set, score saved rankings, or run an experiment", [
    "eval data/locomo --save runs --html report.html",
    "eval rescore runs/default.jsonl runs/derived.jsonl",
  ]);
  for (const add of EXPERIMENTS) add(parent);
}

function evalTetherCommand(parent: Command): void {
  command(parent, "tether", "compare ways of keeping verdicts in simulated worlds, in a temporary store", [
    "eval tether",
    "eval tether --worlds 50 --seed 2 --json",
  ])
    .option("--worlds <n>", "how many worlds", wholeNumber(2, 1000), 18)
    .option("--requests <n>", "how many requests to publish in each", wholeNumber(1, 100_000), 300)
    .option("--seed <n>", "which worlds", wholeNumber(0, 1_000_000), 1)
    .action(async (settings: { worlds: number; requests: number; seed: number }, self: Command) => {
      const session = new Session(self, []);
      const { describeTetherReport, renderText, runTetherExperiment, withStore } = await import("@minutebook/eval");
      const report = await withStore({ embedder: "none", writer: "none" }, (book) =>
        runTetherExperiment(book, settings, (done, total) => showProgress(`Arms: ${done} of ${total}`)),
      ).finally(clearProgress);
      await session.print(report, () => renderText(describeTetherReport(report)));
    });
}
