import type { Command } from "commander";
import { command } from "../flags.js";
import { projectionsOption } from "../projections-flag.js";
import { Session } from "../session.js";
import { count, section } from "../show/words.js";

export function statusCommand(program: Command): void {
  command(program, "status", "show the head, and how far behind the background work is", ["status --space acme"])
    .addOption(projectionsOption())
    .action(async (_: unknown, self: Command) => {
      const session = new Session(self, []);
      const { missingRuntime } = await import("@minutebook/models");
      // Naming the embedder does not load it. A Writer would start to work, so it is named only in the result.
      const found = await session.withSpace((space) => space.status(), { embedder: true });
      const status = {
        ...found,
        writer: { ...found.writer, name: session.flags.writer ?? (missingRuntime() ? "rules" : "local") },
      };
      await session.print(status, ({ head, writer, embedder, projections = [], outdatedCertificate: outdated }) => [
        `Space ${session.flags.space}: ${count(head, "event")}.`,
        `Embedder (${embedder.name}): ${count(embedder.lag, "event")} to go.`,
        `Writer (${writer.name}): ${count(writer.lag, "message")} to read.`,
        ...projections.map(
          ({ name, lag, error }) =>
            `Projection ${name}: ${count(lag, "event")} to go.${error ? ` Halted: ${error}` : ""}`,
        ),
        ...(writer.deriving
          ? [`Deriving again (${writer.deriving.writer}): ${count(writer.deriving.lag, "message")} to read.`]
          : []),
        ...(outdated
          ? [
              `Certificate ${outdated.id} did not test that meaning is kept, so its summaries are not served. ${outdated.remedy}`,
            ]
          : []),
        ...section(
          'It failed on these windows; "minutebook retry" tries them again:',
          writer.failed.map(({ after, through, error }) => `seq ${after + 1} to ${through}: ${error}`),
        ),
      ]);
    });
}
