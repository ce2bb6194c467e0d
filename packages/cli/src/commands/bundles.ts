import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { count, MinutebookError, messageOf } from "@minutebook/core";
import { PUBLIC_KEY, readCheckpoint, readPublicKey } from "../audit-files.js";
import { command } from "../command.js";
import { name, text, word } from "../flags.js";
import { isMany, MANY, selectionOf } from "../reach.js";
import { UsageError } from "../session.js";
import { showPerson } from "../show/tenants.js";
import { printAside, printLines } from "../terminal/output.js";

export const BUNDLES = {
  export: command("Write a space as one bundle that verifies with no store, or all that is held about a person", {
    examples: [
      "export launch.bundle --space launch",
      "export | gzip > default.bundle.gz",
      "export ana.json --speaker Ana --prefix acme/",
    ],
    args: { to: text("file", "A new file. Standard output if absent.") },
    flags: { speaker: name("Write JSON of what is held by or about them, and no bundle."), ...MANY },
    settings: ["signingKey"],
    async run({ to, speaker, ...reach }, session) {
      const file = to === "-" ? undefined : to;
      const { space } = session.settings;
      if (file && existsSync(file)) throw new MinutebookError("conflict", `${file} exists. Choose a new file.`);
      if (speaker !== undefined) {
        const chosen = isMany(reach) ? reach : { spaces: [space] };
        const book = await session.book();
        const held = await book.exportPerson({ speaker, ...(await selectionOf(book, chosen)) });
        const lines = showPerson(held, ({ events, mentions, confidential }) => [
          `${count(events.length, "event")} of theirs, ${count(mentions.length, "mention")}, and ${confidential.length} that they may not see.`,
        ]);
        if (file === undefined) return printLines([JSON.stringify(held)]).then(() => printAside(lines));
        await save(file, [`${JSON.stringify(held, null, 2)}\n`]);
        return session.print({ speaker: held.speaker, file }, () => [lines, `Exported to ${file}.`]);
      }
      if (isMany(reach)) throw new UsageError("a bundle holds one space; only --speaker is exported from many");
      // The bytes are hashed, so they cannot be made safe for a terminal.
      if (file === undefined && process.stdout.isTTY) throw new UsageError("name a file, or redirect the output");
      const bundle = (await session.space()).export();
      if (file === undefined) return pipeline(bundle, process.stdout, { end: false });
      await save(file, bundle);
      const done = `Exported space ${space} to ${file}. It holds private messages and the space's secret.`;
      await session.print({ space, file }, () => done);
    },
  }),
  restore: command("Verify a bundle, and put its space into this store", {
    examples: [
      "restore launch.bundle --data ./other",
      "restore launch.bundle --log kafka://localhost:9092/minutebook --public-key 3d40…",
    ],
    args: { bundle: word("An export, or - for standard input.") },
    flags: { checkpoint: text("file", "A checkpoint that the bundle must agree with."), ...PUBLIC_KEY },
    async run({ bundle, checkpoint, publicKey }, session) {
      const against = { checkpoint: readCheckpoint(checkpoint), publicKey: readPublicKey(publicKey) };
      if (bundle !== "-" && !existsSync(bundle))
        throw new MinutebookError("not_found", `There is no bundle at ${bundle}. Check the path.`);
      return (await session.book({ create: true })).restore(bundle === "-" ? process.stdin : bundle, against);
    },
    show: ({ space, restored, digest }) =>
      `Restored ${count(restored, "event")} to space ${space}, with the digest ${digest}.`,
  }),
  backup: command("Copy the store, while it is in use, to a folder that opens as one", {
    examples: ["backup ../monday"],
    args: { folder: word("A new or empty folder.") },
    run: async ({ folder }, session) => (await session.book()).backup(folder),
    show: ({ folder }) => `Backed up to ${folder}. Open it with --data.`,
  }),
};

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
