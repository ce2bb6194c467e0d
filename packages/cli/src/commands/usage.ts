import type { SpaceUsage, UsageOptions } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { showBytes } from "../show/tenants.js";
import { count, orElse } from "../show/words.js";

export function usageCommand(program: Command): void {
  command(program, "usage", "show the size, lag and failures of each space", [
    "usage --prefix acme/",
    "usage --sort failures --limit 10",
  ])
    .option("--prefix <text>", "only names that start with this")
    .addOption(new Option("--sort <order>", "the greatest first").choices(["name", "bytes", "lag", "failures"]))
    .option("--after <name>", "start after this name", name)
    .option("--limit <n>", "the most spaces to print", wholeNumber(1))
    .action(async (flags: UsageOptions, self: Command) => {
      const session = new Session(self, []);
      const rows = await session.withBook((book) => book.usage(flags), { embedder: true });
      await session.print(rows, () => orElse(rows.flatMap(show), "There are no such spaces."));
    });
}

function show({ space, events, bytes, writerLag, embedderLag, failedWindows, errors }: SpaceUsage): string[] {
  const notes = [
    writerLag > 0 && `Writer ${writerLag.toLocaleString("en")} behind`,
    embedderLag > 0 && `embedder ${embedderLag.toLocaleString("en")} behind`,
    failedWindows > 0 && count(failedWindows, "failed window"),
  ];
  const line = [`${space}: ${count(events, "event")}`, showBytes(bytes), ...notes.filter(Boolean)].join(", ");
  return [line, ...errors.map((error) => `  ${error}`)];
}
