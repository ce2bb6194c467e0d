import { type CertifyOptions, FACT_TYPES, type FactType } from "@minutebook/core";
import type { CommandCompressor } from "@minutebook/engine";
import { type Command, InvalidArgumentError, Option } from "commander";
import { wholeNumber } from "./flags.js";

export interface CommandFlags {
  command?: string;
  commandVersion?: string;
  timeout?: number;
}

export type CriteriaFlags = Pick<
  CertifyOptions,
  "types" | "allowance" | "delta" | "level" | "rounds" | "scorer" | "memoryTokens" | "samples"
> & {
  compressor?: string[];
  threshold?: CertifyOptions["thresholds"];
};

export function addCommandFlags(command: Command): Command {
  return command
    .addOption(
      new Option(
        "--command <shell command>",
        "your own compressor: it reads a transcript and prints a shorter text",
      ).env("MINUTEBOOK_COMPRESSOR_COMMAND"),
    )
    .option("--command-version <text>", "change it when something that the command line does not show has changed");
}

export function timeoutOption(): Option {
  return new Option("--timeout <seconds>", "for one call of a compressor (default: 60)").argParser(
    wholeNumber(1, 86_400),
  );
}

export function ownCompressors({ command, commandVersion: version }: CommandFlags): CommandCompressor[] | undefined {
  return command ? [{ command, version }] : undefined;
}

export function addCriteriaFlags(command: Command): Command {
  const list = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(",")];
  return command
    .addOption(timeoutOption())
    .option(
      "--compressor <names>",
      "the likeliest first: excerpts, fact-list, truncate, chat, command (default: excerpts,truncate)",
      list,
    )
    .option("--types <types>", `those required, of ${FACT_TYPES.join(", ")} (default: all with enough samples)`, types)
    .option(
      "--threshold <type=loss>",
      "a greater loss is a violation (default: 0.2 for name, date, number, order, attribution and decision, else 0)",
      thresholds,
    )
    .option("--allowance <share>", "of memories that may be violations (default: 0.1)", share(0.001, 0.5))
    .option("--delta <chance>", "that any certificate of the space is false (default: 0.05)", share(0.000001, 0.5))
    .option("--level <percent>", "of the bound on a new memory's loss (default: 90)", wholeNumber(50, 99))
    .option("--rounds <n>", "how often to compress over again (default: 6)", wholeNumber(1, 20))
    .addOption(
      new Option("--scorer <variant>", "for step order (default: order-aware)").choices(["strict", "order-aware"]),
    )
    .option(
      "--memory-tokens <n>",
      "the size of a memory (default: 400, or less in a small space)",
      wholeNumber(20, 20_000),
    )
    .option("--samples <n>", "the most memories to measure (default: 600)", wholeNumber(1, 2000));
}

function share(least: number, most: number): (text: string) => number {
  return (text) => {
    if (text.trim() !== "" && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
  };
}

function factType(text: string): FactType {
  const type = FACT_TYPES.find((each) => each === text.trim());
  if (type) return type;
  throw new InvalidArgumentError(`The types are ${FACT_TYPES.join(", ")}.`);
}

function types(text: string, earlier: FactType[] = []): FactType[] {
  return [...earlier, ...(text === "all" ? FACT_TYPES : text.split(",").map(factType))];
}

function thresholds(text: string, earlier: CertifyOptions["thresholds"] = {}): CertifyOptions["thresholds"] {
  const pairs = text.split(",").map((pair) => pair.split("="));
  return {
    ...earlier,
    ...Object.fromEntries(pairs.map(([type = "", loss = ""]) => [factType(type), share(0, 0.99)(loss)])),
  };
}
