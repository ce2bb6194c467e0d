import type { DeriveOptions, DeriveResult } from "@minutebook/core";
import type { Command } from "commander";
import { command } from "../flags.js";
import { Session } from "../session.js";
import { count, some } from "../show/words.js";
import { showProgress } from "../terminal/progress.js";

const POLL_MS = 500;

export function deriveCommand(program: Command): void {
  command(program, "derive", "draw a space's records again with the Writer named, keeping the old ones in history", [
    "derive --writer llm --chat-url http://localhost:11434/v1 --chat-model qwen2.5:7b",
    "derive --writer local --dry-run",
  ])
    .option("--dry-run", "say what would be read and withdrawn, and change nothing")
    .option("--restart", "begin again, though this Writer's last pass is unfinished")
    .action(async (options: DeriveOptions, self: Command) => {
      const session = new Session(self, []);
      const { writer } = session.flags;
      // The default Writer must not replace a better one's records by an oversight.
      if (writer === undefined || writer === "none")
        self.error("error: name the Writer to derive with: --writer local is the usual one");
      const result = await session.withSpace(
        (space) => {
          const report = async (): Promise<void> => {
            const { deriving } = (await space.status()).writer;
            if (deriving) showProgress(`Writer: ${count(deriving.lag, "message")} to read again`);
          };
          const timer = setInterval(() => report().catch(() => {}), POLL_MS);
          return space.derive(options).finally(() => clearInterval(timer));
        },
        { writer: !options.dryRun },
      );
      if (result.failed > 0) process.exitCode = 1;
      await session.print(options.dryRun ? { ...result, writer } : result, options.dryRun ? showPlan : showResult);
    });
}

function showPlan({ messages, retired }: DeriveResult): string[] {
  return [`It would read ${count(messages, "message")} again, and retire ${count(retired, "record")}.`];
}

function showResult({ pass, writer, messages, written, retired, verdicts, failed }: DeriveResult): string[] {
  return [
    `Pass ${pass} (${writer}) over ${count(messages, "message")}: ${count(written, "record")} written, ${retired} retired.`,
    ...(verdicts.length > 0
      ? [`Withdrawn by the changes that it found: ${some(verdicts, 10)}. See "minutebook recheck".`]
      : []),
    ...(failed > 0 ? [`${count(failed, "window")} failed, and kept the earlier records. Run it again to retry.`] : []),
  ];
}
