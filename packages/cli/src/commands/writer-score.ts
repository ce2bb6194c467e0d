import type { Part } from "@minutebook/training";
import type { Command } from "commander";
import { chatOf } from "../chat.js";
import { repeated } from "../flags.js";
import { Session } from "../session.js";
import { clearProgress, showProgress } from "../terminal/progress.js";
import { partOption, readingCorpus, windowOption } from "../training.js";

interface Flags {
  texts?: string;
  part: Part;
  window: number;
  writers?: string;
  weights?: string[];
}

export function writerScoreCommand(parent: Command): void {
  readingCorpus(parent.command("score").description("play conversations to Writers, and score them against the labels"))
    .addOption(partOption("the conversations to score on", "test"))
    .addOption(windowOption())
    .option("--writers <names>", "of none, rules, local, llm and teacher, separated by commas (default: rules,local)")
    .option("--weights <folder>", "add the local Writer with these weights; may be repeated", repeated)
    .action(async (paths: string[], { texts, part, window, writers, weights = [] }: Flags, self: Command) => {
      const session = new Session(self, []);
      const { contenderOf, describeScores, loadCorpus, localContender, scoreWriter } = await import(
        "@minutebook/training"
      );
      const { renderText } = await import("@minutebook/eval");
      const corpus = loadCorpus(paths, { parts: [part], texts });
      const contenders = [
        ...(writers ?? "rules,local").split(",").map((name) => contenderOf(name.trim(), chatOf(self))),
        ...weights.map((folder) => localContender(folder, folder)),
      ];
      const scores = [];
      for (const contender of contenders) {
        showProgress(`Scoring ${contender.name}`);
        scores.push(await scoreWriter(contender, corpus, window));
      }
      clearProgress();
      const document = describeScores(scores, corpus);
      await session.print(scores, () => renderText(document));
    });
}
