import type { Command } from "commander";
import { command } from "../flags.js";
import { Session } from "../session.js";
import { showLife } from "../show/audit.js";

export function lifeCommand(program: Command): void {
  command(program, "life", "show an item's whole life, from the messages behind it to its fall", ["life v1"])
    .argument("<id>", "a verdict, a record, a message or any other event")
    .action(async (id: string, _: unknown, self: Command) => {
      const session = new Session(self, ["asOf", "viewer", "audience"]);
      await session.print(await session.withSpace((space) => space.life(id, session.at)), showLife);
    });
}
