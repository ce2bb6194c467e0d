import type { CheckOptions } from "@minutebook/core";
import type { Command } from "commander";
import { command, name } from "../flags.js";
import { Session } from "../session.js";
import { showCause } from "../show/tethers.js";

export function checkCommand(program: Command): void {
  command(program, "check", "exit 0 if a verdict stands, and 1 if not", [
    "check left-pad-passed && npm publish",
    "check v1 --as-of 120",
  ])
    .argument("<id>", "a verdict, a record or a message")
    .option("--allow-stale", "answer even if this node cannot tell that it has caught up")
    .option("--receipt", "log what was served, for an audit")
    .option("--reader <name>", "who reads, for the receipt", name)
    .action(async (id: string, flags: CheckOptions, self: Command) => {
      const session = new Session(self);
      const result = await session.withMessagesRead((space) => space.check(id, { ...session.at, ...flags }));
      if (result.status !== "valid") process.exitCode = 1;
      await session.print(result, ({ status, asOf, causes, receipt }) => [
        `${id} is ${status} as of seq ${asOf}.`,
        ...causes.map((cause) => `  ${showCause(cause)}`),
        ...(receipt ? [`Receipt: ${receipt}`] : []),
      ]);
    });
}
