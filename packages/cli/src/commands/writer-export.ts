import { EVERYONE, type ReadOptions, viewersOf } from "@minutebook/core";
import type { Part } from "@minutebook/training";
import type { Command } from "commander";
import { Session } from "../session.js";
import { notice, printLines } from "../terminal/output.js";
import { partOption } from "../training.js";

export function writerExportCommand(parent: Command): void {
  parent
    .command("export")
    .description("print a space's messages and records as JSON Lines, a line for each channel and audience")
    .addOption(partOption("what the conversations are for", "train"))
    .option("--see-all", "export every private message too")
    .action(async ({ part, seeAll }: { part: Part; seeAll?: boolean }, self: Command) => {
      const session = new Session(self);
      // Weights may repeat what they were trained on, to whoever uses them.
      const isPublicOnly = !seeAll && !viewersOf(session.at);
      if (isPublicOnly) notice("Only public messages are exported. For private ones, give --viewer or --see-all.");
      const at: ReadOptions = isPublicOnly ? { ...session.at, audience: EVERYONE } : session.at;
      const { exportTrajectories } = await import("@minutebook/training");
      const trajectories = await session.withSpace((space) => exportTrajectories(space, part, at));
      await printLines(trajectories.map((each) => JSON.stringify(each)));
    });
}
