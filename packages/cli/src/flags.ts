import {
  EVERYONE,
  messageOf,
  metadataFilterSchema,
  nameSchema,
  parseIso,
  type Sight,
  validate,
} from "@minutebook/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import { partitions, peers } from "./shards.js";

/** Accepted before or after any command. */
export interface CommonFlags {
  data: string;
  space: string;
  log?: string;
  partitions?: number[] | "all";
  peers?: Record<string, number[]>;
  embedder?: string;
  writer?: string;
  writerWeights?: string;
  chatUrl?: string;
  chatModel?: string;
  chatKeyFile?: string;
  /** Seconds. */
  chatTimeout?: number;
  asOf?: number | string;
  until?: string;
  viewer?: string;
  audience?: Sight["audience"];
  json?: boolean;
  /** Only the commands that sign or verify take it. */
  signingKey?: string;
  projections?: string;
}

export function addCommonFlags(program: Command): void {
  const options = [
    new Option("--data <folder>", "the store").default(".minutebook").argParser(filled),
    new Option("--space <name>", "the space").default("default").argParser(name),
    new Option("--log <address>", "kafka://host:port/topic or esdb://host:port/stream; embedded if absent").argParser(
      filled,
    ),
    new Option("--partitions <list>", 'those that this node holds, such as 1-6, or "all"').argParser(partitions),
    new Option("--peers <list>", "who holds the others, such as http://b:7410=7-12").argParser(peers),
    new Option("--embedder <model>", 'a model\'s name or folder, or "none"').argParser(filled),
    new Option("--writer <name>", 'what draws records from messages: "rules", "local", "llm" or "none"').argParser(
      filled,
    ),
    new Option("--writer-weights <folder>", "your own weights for the local Writer").argParser(filled),
    new Option("--chat-url <address>", "an OpenAI-compatible endpoint; there is no default").argParser(filled),
    new Option("--chat-model <name>", "the chat model at that endpoint").argParser(filled),
    new Option("--chat-key-file <file>", "holds its key; or set MINUTEBOOK_CHAT_KEY").argParser(filled),
    new Option("--chat-timeout <seconds>", "how long one call may take; 60 if absent").argParser(wholeNumber(1, 300)),
    new Option("--as-of <seq|time>", "read what the log knew then").argParser(position),
    new Option("--until <time>", "read only what was said by then").argParser(time),
    new Option("--viewer <speaker>", "read only what this speaker may see").argParser(name),
  ];
  for (const option of options)
    program.addOption(option.env(`MINUTEBOOK_${option.name().toUpperCase().replaceAll("-", "_")}`));
  // Not from the environment, where one meant for reads would also say who may see an import.
  program.option("--audience <A,B|everyone>", "read only what all of these may see", audience);
  // Commander would take MINUTEBOOK_JSON=0 for yes.
  program.option("--json", "print JSON (env: MINUTEBOOK_JSON=1)");
  if (/^(?:1|true|yes)$/i.test(process.env.MINUTEBOOK_JSON ?? "")) program.setOptionValue("json", true);
}

/** Adds a command. Each example is what follows `minutebook` on a command line. */
export function command(program: Command, usage: string, summary: string, examples: readonly string[]): Command {
  const lines = examples.map((example) => `  minutebook ${example}`);
  return program
    .command(usage)
    .description(summary)
    .addHelpText("after", `\nExamples:\n${lines.join("\n")}`);
}

/** Adds `--after` and `--limit`. */
export function paged(command: Command): Command {
  return command
    .option("--after <seq>", "start after this seq", wholeNumber(0))
    .option("--limit <n>", "the most rows to print", wholeNumber(1));
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function positiveNumber(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above 0, such as 30 or 0.5.");
}

export function time(text: string): string {
  if (parseIso(text)) return text;
  throw new InvalidArgumentError("Give an ISO 8601 time, such as 2026-03-01 or 2026-03-01T14:30:00Z.");
}

/** For a flag that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Runs a check of flags that needs a lazily loaded module, and reports its failure as wrong usage. */
export function asUsage<T>(command: Command, check: () => T): T {
  try {
    return check();
  } catch (error) {
    return command.error(`error: ${messageOf(error)}`);
  }
}

export function position(text: string): number | string {
  if (/^\d+$/.test(text)) return wholeNumber(0)(text);
  if (parseIso(text)) return text;
  throw new InvalidArgumentError("Give a seq such as 120, or an ISO 8601 time such as 2026-03-01T14:30:00Z.");
}

export function name(text: string): string {
  if (nameSchema.safeParse(text).success) return text;
  throw new InvalidArgumentError(`Give a name of 1 to ${nameSchema.maxLength} characters.`);
}

function audience(text: string): Sight["audience"] {
  return text === EVERYONE ? text : text.split(",").map((each) => name(each.trim()));
}

function filled(text: string): string {
  if (text.trim() !== "") return text;
  throw new InvalidArgumentError("It must not be empty.");
}

export function metadataOption(): Option {
  const about = `only messages whose metadata matches, such as '{"tags":"bug","size":{"$gt":5}}'`;
  return new Option("--metadata <json>", about).argParser((text) => {
    try {
      return validate(metadataFilterSchema, JSON.parse(text), "The filter");
    } catch (error) {
      throw new InvalidArgumentError(error instanceof SyntaxError ? "It must be a JSON object." : messageOf(error));
    }
  });
}
