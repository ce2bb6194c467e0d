import type { Command } from "commander";
import { command, position } from "../flags.js";
import { Session } from "../session.js";
import { showDiff } from "../show/audit.js";

export function diffCommand(program: Command): void {
  command(program, "diff", "show what was said, learned, changed and withdrawn between two moments", [
    "diff 120",
    "diff 2026-03-01T14:00Z 2026-03-01T14:03Z",
  ])
    .argument("<from>", "a seq, or a time of recording", position)
    .argument("[to]", "another; the head if absent", position)
    .action(async (from: number | string, to: number | string | undefined, _: unknown, self: Command) => {
      const session = new Session(self, ["viewer", "audience"]);
      await session.print(await session.withSpace((space) => space.diff({ ...session.at, from, to })), showDiff);
    });
}
