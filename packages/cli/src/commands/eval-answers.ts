import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Assist } from "@minutebook/core";
import type { Command } from "commander";
import { assistOption, requireChat } from "../chat.js";
import { name, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { clearProgress, showProgress } from "../terminal/progress.js";

interface Flags {
  layout?: string;
  judge?: string;
  limit?: number;
  k?: number;
  budget?: number;
  assist?: Assist[];
  followUp: boolean;
  save?: string;
  html?: string;
  keep?: string;
}

const EXAMPLES = `
Examples:
  minutebook eval answers data/locomo --chat-url http://localhost:11434/v1 --chat-model qwen2.5:7b --limit 50`;

export function evalAnswersCommand(parent: Command): void {
  parent
    .command("answers")
    .description("have a chat model answer a data set's questions, and score it by a judge and by token-F1")
    .addHelpText("after", EXAMPLES)
    .argument("<path>", "a data set's file or folder")
    .option("--layout <name>", "read the files in this layout")
    .option("--judge <model>", 'another model at the same endpoint, or "none" (default: the chat model)', name)
    .option("--limit <n>", "ask a sample of so many questions, the same each time", wholeNumber(1))
    .option("-k, --k <n>", "the most messages from each search (default: 10)", wholeNumber(1, 1000))
    .option("--budget <tokens>", "the most tokens of evidence from each search (default: 2000)", wholeNumber(1))
    .addOption(assistOption())
    .option("--no-follow-up", "do not let the model ask for a second search")
    .option("--save <file>", "write each answer and its scores there as it comes, as JSON Lines")
    .option("--html <file>", "write the report as one page")
    .option("--keep <folder>", "keep the store there, and use it again if it is there")
    .action(async (path: string, { layout, judge, save, html, keep, ...options }: Flags, self: Command) => {
      const session = new Session(self, []);
      const chat = requireChat(self, "eval answers");
      const { describeAnswers, evaluateAnswers, loadDataset, renderHtml, renderText } = await import(
        "@minutebook/eval"
      );
      const dataset = loadDataset(path, layout);
      for (const file of [save, html]) if (file) mkdirSync(dirname(file), { recursive: true });
      const report = await evaluateAnswers(dataset, {
        ...options,
        open: { ...session.experimentOptions(keep), chat },
        judge: judge === "none" ? undefined : { ...chat, model: judge ?? chat.model },
        onAnswer(row, done, total) {
          // An earlier run's file is replaced only once this one has an answer.
          if (save) (done === 1 ? writeFileSync : appendFileSync)(save, `${JSON.stringify(row)}\n`);
          showProgress(`Questions: ${done} of ${total}`);
        },
      }).finally(clearProgress);
      if (html) writeFileSync(html, renderHtml(describeAnswers(report)));
      await session.print(report, () => renderText(describeAnswers(report)));
    });
}
