import type { Operation } from "@minutebook/core";
import type { Command as Parser } from "commander";
import type { z } from "zod";
import { argumentOf, type Flags, optionOf, type Values } from "./flags.js";
import { Session, UsageError } from "./session.js";
import { COMMON, OCCASIONAL } from "./settings.js";
import type { Lines } from "./show/words.js";

type None = Record<never, never>;

type OptionsOf<Method> = Method extends (...args: infer Args) => unknown
  ? Required<Args> extends [...unknown[], infer Options extends object]
    ? Options
    : None
  : None;

interface Definition<Args extends Flags, Own extends Flags, Input, Result> {
  /** In place of the operation's. */
  summary?: string;
  /** Each is what follows `minutebook` on a command line. */
  examples?: readonly string[];
  args?: Args;
  /** Beside the operation's options, or in place of those of the same name. */
  flags?: Own;
  /** The operation's options that are no flags. */
  omit?: readonly string[];
  /** These go to the session, and are no part of the input. */
  settings?: readonly (keyof typeof OCCASIONAL)[];
  /** For a flag, those that cannot be given with it. */
  conflicts?: Readonly<Record<string, string[]>>;
  /** It runs if its group is given no other. */
  isDefault?: true;
  run(input: Input, session: Session): Promise<Result>;
  /** The result, for people. With `--json` it is printed as it is. If this is absent, `run` does the printing. */
  show?(result: Result, input: Input): Lines;
  /** Whether the exit status is 1. */
  fails?(result: Result): boolean;
}

/** Adds itself to the program, or to a group. Its flags take time to build, so it leaves them out unless it may run. */
export type Command = (parent: Parser, name: string, mayRun: boolean) => void;

const READ_FLAGS = ["asOf", "until", "viewer", "audience"] as const;

/** Given an operation, a command has its summary, and a flag for each of its options. Otherwise give it a summary. */
export function command<Result, Method = unknown, Args extends Flags = None, Own extends Flags = None>(
  base: Operation<Method> | string,
  definition: Definition<Args, Own, Omit<OptionsOf<Method>, keyof (Args & Own)> & Values<Args & Own>, Result>,
): Command {
  return (parent, name, mayRun) => {
    const { summary, examples, args = {}, omit = [], settings = [], conflicts = {}, isDefault } = definition;
    const operation: Partial<Operation> = typeof base === "string" ? { summary: base } : base;
    const parser = described(parent.command(name, { isDefault }), summary ?? operation.summary, examples);
    for (const [key, flag] of Object.entries<z.ZodType>(args)) parser.addArgument(argumentOf(key, flag));
    if (!mayRun) return;

    const taken = [...(operation.args ?? []), ...Object.keys(args), ...omit];
    const offered = Object.entries((operation.input as z.ZodObject | undefined)?.shape ?? {});
    const flags: Flags = {
      ...Object.fromEntries(offered.filter(([key]) => !taken.includes(key))),
      ...definition.flags,
    };
    for (const [key, flag] of Object.entries(flags)) {
      if (!(key in COMMON)) parser.addOption(optionOf(key, flag).conflicts(conflicts[key] ?? []));
    }
    for (const key of settings) parser.addOption(optionOf(key, OCCASIONAL[key]));
    parser.action(() => execute(parser, flags, definition as never));
  };
}

export function group(summary: string, examples: readonly string[], commands: Record<string, Command>): Command {
  return (parent, name, mayRun) => {
    const parser = described(parent.command(name), summary, examples);
    for (const [each, add] of Object.entries(commands)) add(parser, each, mayRun);
  };
}

function described(parser: Parser, summary = "", examples: readonly string[] = []): Parser {
  if (examples.length > 0) parser.addHelpText("after", ["\nExamples:", ...examples].join("\n  minutebook "));
  return parser.description(summary);
}

async function execute(parser: Parser, flags: Flags, { run, show, fails }: Definition<None, None, object, unknown>) {
  const session = new Session(parser);
  // A default space must not stand in for a tenant that was left out.
  const isInput = (key: string): boolean => key in flags && (key !== "space" || session.sourceOf(key) === "cli");
  const input = Object.fromEntries([
    ...Object.entries(session.settings).filter(([key]) => isInput(key)),
    ...parser.registeredArguments.slice(0, parser.args.length).map((it, at) => [it.name(), parser.processedArgs[at]]),
  ]);
  try {
    session.refuse(...READ_FLAGS.filter((key) => !(key in flags)));
    const result = await run(input, session).finally(() => session.close());
    if (fails?.(result)) process.exitCode = 1;
    if (show) await session.print(result, () => show(result, input));
  } catch (error) {
    if (error instanceof UsageError) parser.error(`error: ${error.message}`);
    throw error;
  }
}
