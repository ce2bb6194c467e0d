import { createInterface } from "node:readline";
import { EVERYONE, MinutebookError, messageOf, type ReadOptions, viewersOf } from "@minutebook/core";
import type { Part } from "@minutebook/training";
import { type Command, Option } from "commander";
import { chatOf } from "../chat.js";
import { command, repeated, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { notice, printLines } from "../terminal/output.js";
import { clearProgress, showProgress } from "../terminal/progress.js";
import { stopSignal } from "../terminal/signals.js";

export function writerCommand(program: Command): void {
  const parent = command(program, "writer", "export what a Writer wrote, score Writers against it, or feed a trainer", [
    "writer export --space acme > acme.jsonl",
    "writer score held-out.jsonl --weights trained",
  ]);
  for (const add of [writerExportCommand, writerScoreCommand, writerExamplesCommand, writerEnvCommand]) add(parent);
}

function writerExportCommand(parent: Command): void {
  parent
    .command("export")
    .description("print a space's messages and records as JSON Lines, a line for each channel and audience")
    .addOption(partOption("what the conversations are for", "train"))
    .option("--see-all", "export every private message too")
    .action(async ({ part, seeAll }: { part: Part; seeAll?: boolean }, self: Command) => {
      const session = new Session(self);
      // Weights may repeat what they were trained on, to whoever uses them.
      const isPublicOnly = !seeAll && !viewersOf(session.at);
      if (isPublicOnly) notice("Only public messages are exported. For private ones, give --viewer or --see-all.");
      const at: ReadOptions = isPublicOnly ? { ...session.at, audience: EVERYONE } : session.at;
      const { exportTrajectories } = await import("@minutebook/training");
      const trajectories = await session.withSpace((space) => exportTrajectories(space, part, at));
      await printLines(trajectories.map((each) => JSON.stringify(each)));
    });
}

interface WriterScoreFlags {
  texts?: string;
  part: Part;
  window: number;
  writers?: string;
  weights?: string[];
}

function writerScoreCommand(parent: Command): void {
  readingCorpus(parent.command("score").description("play conversations to Writers, and score them against the labels"))
    .addOption(partOption("the conversations to score on", "test"))
    .addOption(windowOption())
    .option("--writers <names>", "of none, rules, local, llm and teacher, separated by commas (default: rules,local)")
    .option("--weights <folder>", "add the local Writer with these weights; may be repeated", repeated)
    .action(
      async (paths: string[], { texts, part, window, writers, weights = [] }: WriterScoreFlags, self: Command) => {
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
      },
    );
}

function writerExamplesCommand(parent: Command): void {
  readingCorpus(
    parent.command("examples").description("print what the local Writer's trainer learns from, as JSON Lines"),
  ).action(async (paths: string[], { texts }: { texts?: string }) => {
    const { examplesOf, loadCorpus } = await import("@minutebook/training");
    for (const examples of examplesOf(loadCorpus(paths, { parts: ["train", "validation"], texts }))) {
      await printLines([JSON.stringify(examples)]);
    }
  });
}

function writerEnvCommand(parent: Command): void {
  readingCorpus(parent.command("env").description("serve prompts and rewards to a trainer, as JSON Lines on stdio"))
    .addOption(windowOption())
    .action(async (paths: string[], { texts, window }: { texts?: string; window: number }) => {
      const { Bridge, loadCorpus } = await import("@minutebook/training");
      const bridge = new Bridge(loadCorpus(paths, { parts: ["train"], texts }), window);
      try {
        for await (const line of createInterface({ input: process.stdin, signal: stopSignal() })) {
          if (!line.trim()) continue;
          const answer = await (async () => bridge.answer(JSON.parse(line)))().catch((error: unknown) => {
            if (error instanceof MinutebookError || error instanceof SyntaxError) return { error: messageOf(error) };
            throw error;
          });
          await printLines([JSON.stringify(answer)]);
        }
      } finally {
        await bridge.close();
      }
    });
}

function readingCorpus(command: Command): Command {
  return command
    .argument("<paths...>", 'files from "writer export", or labelled folders')
    .option("--texts <folder>", "holds the public conversations that a labelled folder cites");
}

function partOption(description: string, fallback: "train" | "test"): Option {
  return new Option("--part <name>", description).choices(["train", "validation", "test"]).default(fallback);
}

function windowOption(): Option {
  return new Option("--window <messages>", "how many the Writer reads at once")
    .argParser(wholeNumber(1, 25))
    .default(25);
}
