import type { ContextOptions } from "@minutebook/core";
import type { Command } from "commander";
import { addCommandFlags, type CommandFlags, ownCompressors } from "../compression-flags.js";
import { command, name, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { notice } from "../terminal/output.js";

export function contextCommand(program: Command): void {
  const context = command(
    program,
    "context",
    "print the latest history within a budget: summaries where they stand, else originals",
    ["context --budget 2000 --recent 10", "context --channel planning --viewer Ana --before 1200"],
  );
  addCommandFlags(context)
    .option("--budget <tokens>", "the most tokens (default: 4000)", wholeNumber(1))
    .option("--channel <name>", "only this channel", name)
    .option("--after <seq>", "only messages after this seq", wholeNumber(0))
    .option("--before <seq>", "only messages before this seq", wholeNumber(0))
    .option("--recent <n>", "give this many of the latest messages word for word", wholeNumber(0))
    .option("--certified-only", "give originals in place of what was written under an override")
    .option("--receipt", "log what was served, for an audit")
    .option("--reader <name>", "who reads, for the receipt", name)
    .action(async (flags: ContextOptions & CommandFlags, self: Command) => {
      const { command: shell, commandVersion, ...options } = flags;
      const session = new Session(self);
      const result = await session.withSpace((space) => space.context({ ...session.at, ...options }), {
        compressors: ownCompressors(flags),
      });
      await session.print(result, ({ context: text }) => (text ? text.split("\n") : []));
      if (result.receipt && !session.flags.json) notice(`Receipt: ${result.receipt}`);
      if (session.flags.json) return;
      const more = result.items.length > 0 ? ` For those, add --before ${result.before}.` : " Raise --budget.";
      notice(result.note + (result.before === undefined ? "" : more));
    });
}
