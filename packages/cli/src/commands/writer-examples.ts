import type { Command } from "commander";
import { printLines } from "../terminal/output.js";
import { readingCorpus } from "../training.js";

export function writerExamplesCommand(parent: Command): void {
  readingCorpus(
    parent.command("examples").description("print what the local Writer's trainer learns from, as JSON Lines"),
  ).action(async (paths: string[], { texts }: { texts?: string }) => {
    const { examplesOf, loadCorpus } = await import("@minutebook/training");
    for (const examples of examplesOf(loadCorpus(paths, { parts: ["train", "validation"], texts }))) {
      await printLines([JSON.stringify(examples)]);
    }
  });
}
