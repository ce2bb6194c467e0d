import { quote } from "@minutebook/core";
import type { Command } from "commander";
import { command } from "../flags.js";
import { Session } from "../session.js";
import { count } from "../show/words.js";
import { notice } from "../terminal/output.js";
import { clearProgress, showTask } from "../terminal/progress.js";

export function copyCommand(program: Command): void {
  command(program, "copy", "copy the store to another log, and check that every digest is equal", [
    "copy kafka://localhost:9092/minutebook",
    "copy ./local --log kafka://localhost:9092/minutebook",
  ])
    .argument("<to>", "the address of a log, or a folder for an embedded one")
    .action(async (to: string, _: unknown, self: Command) => {
      const session = new Session(self, []);
      if (self.getOptionValueSourceWithGlobals("space") === "cli") {
        self.error("error: --space does not apply to copy, which takes every space");
      }
      if (session.flags.log?.includes("://") === false) self.error("error: --log must start with kafka:// or esdb://");
      const { copy } = await import("@minutebook/engine");
      const result = await copy({
        from: session.flags.log ?? session.flags.data,
        to,
        onNotice: notice,
        onProgress: showTask,
      }).finally(clearProgress);
      await session.print(result, ({ commits, spaces }) => [
        `Copied ${count(commits, "commit")}. The digests of ${count(spaces.length, "space")} are equal in both logs.`,
      ]);
      if (result.behind) notice("The source grew meanwhile. Stop its writers, and run the same command again.");
      for (const name of result.halted) notice(`Space ${quote(name)} is halted in the source, and so in the copy.`);
      if (result.halted.length > 0) process.exitCode = 1;
    });
}
