import type { Command } from "commander";
import { command } from "../flags.js";
import { Session } from "../session.js";
import { showExplanation } from "../show/tethers.js";

export function whyCommand(program: Command): void {
  command(program, "why", "show what a verdict rests on, and the path to what broke it", ["why left-pad-passed"])
    .argument("<id>", "a verdict, a record or a message")
    .option("--full", "print every step of a long path")
    .action(async (id: string, { full }: { full?: boolean }, self: Command) => {
      const session = new Session(self);
      const explanation = await session.withMessagesRead((space) => space.why(id, session.at));
      await session.print(explanation, () => showExplanation(explanation, full));
    });
}
