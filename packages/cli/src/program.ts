import { MinutebookError, messageOf, oneLine } from "@minutebook/core";
import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { COMMANDS } from "./commands/index.js";
import { optionOf } from "./flags.js";
import { COMMON } from "./settings.js";
import { notice, watchStreams } from "./terminal/output.js";

const [FAILURE, WRONG_USAGE] = [1, 2];

const FOOTER = `
Start here:
  minutebook import chat.jsonl
  minutebook recall "what did we decide about the venue?"
  minutebook help import

Results go to standard output, progress and notices to standard error.
Exit status: 0 on success, 1 on failure or a verdict that does not stand, 2 on wrong usage.`;

export async function runProgram(args: readonly string[]): Promise<void> {
  watchStreams();
  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith("MINUTEBOOK_") && value === "") delete process.env[name];
  }
  try {
    await newProgram(args).parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = report(error);
  }
}

/** Of the commands that `args` cannot name, it has only what the list in `--help` shows. */
export function newProgram(args: readonly string[]): Command {
  const program = new Command("minutebook")
    .description(`${manifest.description}.`)
    .version(manifest.version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    // Commander echoes what was typed.
    .configureOutput({ outputError: (text, write) => write(text.split("\n").map(oneLine).join("\n")) })
    .showHelpAfterError("Add --help to see the options and examples.")
    .addHelpText("after", FOOTER);
  for (const [key, flag] of Object.entries(COMMON)) program.addOption(optionOf(key, flag));
  // Commander would take MINUTEBOOK_JSON=0 for yes.
  if (/^(?:1|true|yes)$/i.test(process.env.MINUTEBOOK_JSON ?? "")) program.setOptionValue("json", true);
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const [name, add] of Object.entries(commands)) add(program, name, args.includes(name));
  }
  return program;
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
  notice(messageOf(error));
  // An error of the system, such as a full disk, has a code and explains itself. Anything else is a bug.
  const isExpected = error instanceof MinutebookError || (error instanceof Error && "code" in error);
  if (error instanceof Error && (!isExpected || process.env.MINUTEBOOK_DEBUG)) {
    process.stderr.write(`${(error.stack ?? "").split("\n").map(oneLine).join("\n")}\n`);
  }
  return FAILURE;
}
