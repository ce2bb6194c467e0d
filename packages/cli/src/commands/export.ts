import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { MinutebookError, messageOf } from "@minutebook/core";
import type { Command } from "commander";
import { signingKeyOption } from "../audit-files.js";
import { command, name } from "../flags.js";
import { isMany, type ReachFlags, selectionOf, spacesOption, withReach } from "../reach-flags.js";
import { Session } from "../session.js";
import { showPerson } from "../show/tenants.js";
import { count } from "../show/words.js";
import { printAside, printLines } from "../terminal/output.js";

interface Flags extends ReachFlags {
  speaker?: string;
}

export function exportCommand(program: Command): void {
  withReach(
    command(
      program,
      "export",
      "write a space as one bundle that verifies with no store, or all that is held about a person",
      [
        "export launch.bundle --space launch",
        "export | gzip > default.bundle.gz",
        "export ana.json --speaker Ana --prefix acme/",
      ],
    ),
  )
    .argument("[file]", "a new file; standard output if absent")
    .option("--speaker <name>", "write JSON of what is held by or about them, and no bundle", name)
    .addOption(spacesOption())
    .addOption(signingKeyOption())
    .action(async (given: string | undefined, { speaker, ...flags }: Flags, self: Command) => {
      const session = new Session(self, []);
      const file = given === "-" ? undefined : given;
      const { space } = session.flags;
      if (file !== undefined && existsSync(file))
        throw new MinutebookError("conflict", `${file} exists. Choose a new file.`);
      if (speaker !== undefined) {
        const held = await session.withBook(async (book) =>
          book.exportPerson({ speaker, ...(await selectionOf(book, isMany(self) ? flags : { spaces: [space] })) }),
        );
        const lines = showPerson(held, ({ events, mentions, confidential }) => [
          `${count(events.length, "event")} of theirs, ${count(mentions.length, "mention")}, and ${confidential.length} that they may not see.`,
        ]);
        if (file === undefined) return printLines([JSON.stringify(held)]).then(() => printAside(lines));
        await save(file, [`${JSON.stringify(held, null, 2)}\n`]);
        return session.print({ speaker: held.speaker, file }, () => [...lines, `Exported to ${file}.`]);
      }
      if (isMany(self)) self.error("error: a bundle holds one space; only --speaker is exported from many");
      if (file === undefined) {
        // The bytes are hashed, so they cannot be made safe for a terminal.
        if (process.stdout.isTTY) self.error("error: name a file, or redirect the output");
        return session.withSpace((each) => pipeline(each.export(), process.stdout, { end: false }));
      }
      await session.withSpace((each) => save(file, each.export()));
      await session.print({ space, file }, () => [
        `Exported space ${space} to ${file}. It holds private messages and the space's secret.`,
      ]);
    });
}

/** The file appears whole or not at all, and only its owner can read it. */
async function save(file: string, content: Iterable<string> | AsyncIterable<Uint8Array>): Promise<void> {
  const unfinished = `${file}.unfinished-${randomUUID()}`;
  try {
    await pipeline(content, createWriteStream(unfinished, { mode: 0o600, flush: true }));
    renameSync(unfinished, file);
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    const fault = messageOf(cause).replace(unfinished, file);
    const message = `Cannot write ${file}: ${fault}. Check the folder, its permissions and free space.`;
    throw new MinutebookError("unavailable", message, { cause });
  } finally {
    rmSync(unfinished, { force: true });
  }
}
