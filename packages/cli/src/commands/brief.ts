import type { BriefOptions } from "@minutebook/core";
import type { Command } from "commander";
import { command, name, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { notice } from "../terminal/output.js";

export function briefCommand(program: Command): void {
  command(program, "brief", "print what to know about a person, a thing or the group, with no question asked", [
    "brief Ana --viewer Ana",
    'brief "release 12" --budget 300',
    "brief --audience everyone",
  ])
    .argument("[about]", "a person, a thing or GROUP (default: the viewer, else GROUP)", name)
    .option("--budget <tokens>", "the most tokens (default: 600)", wholeNumber(1))
    .option("--receipt", "log what was served, for an audit")
    .option("--reader <name>", "who reads, for the receipt", name)
    .action(async (about: string | undefined, options: BriefOptions, self: Command) => {
      const session = new Session(self);
      const result = await session.withSpace((space) => space.brief({ ...session.at, ...options, about }));
      await session.print(result, ({ context }) => (context ? context.split("\n") : []));
      if (session.flags.json) return;
      if (result.receipt) notice(`Receipt: ${result.receipt}`);
      if (!result.context) notice(options.budget ? "Nothing is known, or nothing fits --budget." : "Nothing is known.");
    });
}
