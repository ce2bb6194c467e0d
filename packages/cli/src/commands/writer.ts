import type { Command } from "commander";
import { command } from "../flags.js";
import { writerEnvCommand } from "./writer-env.js";
import { writerExamplesCommand } from "./writer-examples.js";
import { writerExportCommand } from "./writer-export.js";
import { writerScoreCommand } from "./writer-score.js";

export function writerCommand(program: Command): void {
  const parent = command(program, "writer", "export what a Writer wrote, score Writers against it, or feed a trainer", [
    "writer export --space acme > acme.jsonl",
    "writer score held-out.jsonl --weights trained",
  ]);
  for (const add of [writerExportCommand, writerScoreCommand, writerExamplesCommand, writerEnvCommand]) add(parent);
}
