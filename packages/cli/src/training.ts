/** What the `writer` commands share. */
import { type Command, Option } from "commander";
import { wholeNumber } from "./flags.js";

export function readingCorpus(command: Command): Command {
  return command
    .argument("<paths...>", 'files from "writer export", or labelled folders')
    .option("--texts <folder>", "holds the public conversations that a labelled folder cites");
}

export function partOption(description: string, fallback: "train" | "test"): Option {
  return new Option("--part <name>", description).choices(["train", "validation", "test"]).default(fallback);
}

export function windowOption(): Option {
  return new Option("--window <messages>", "how many the Writer reads at once")
    .argParser(wholeNumber(1, 25))
    .default(25);
}
