import { existsSync } from "node:fs";
import { MinutebookError } from "@minutebook/core";
import type { Command } from "commander";
import { publicKeyOption, readCheckpoint, readPublicKey } from "../audit-files.js";
import { command } from "../flags.js";
import { Session } from "../session.js";
import { count } from "../show/words.js";

export function restoreCommand(program: Command): void {
  command(program, "restore", "verify a bundle, and put its space into this store", [
    "restore launch.bundle --data ./other",
    "restore launch.bundle --log kafka://localhost:9092/minutebook --public-key 3d40…",
  ])
    .argument("<bundle>", "an export, or - for standard input")
    .option("--checkpoint <file>", "a checkpoint that the bundle must agree with")
    .addOption(publicKeyOption())
    .action(async (bundle: string, flags: { checkpoint?: string; publicKey?: string }, self: Command) => {
      const session = new Session(self, []);
      const checkpoint = flags.checkpoint === undefined ? undefined : readCheckpoint(flags.checkpoint);
      const against = { checkpoint, publicKey: readPublicKey(flags.publicKey) };
      if (bundle !== "-" && !existsSync(bundle))
        throw new MinutebookError("not_found", `There is no bundle at ${bundle}. Check the path.`);
      const source = bundle === "-" ? process.stdin : bundle;
      const result = await session.withBook((book) => book.restore(source, against), { create: true });
      await session.print(result, ({ space, restored, digest }) => [
        `Restored ${count(restored, "event")} to space ${space}, with the digest ${digest}.`,
      ]);
    });
}

export function backupCommand(program: Command): void {
  command(program, "backup", "copy the store, while it is in use, to a folder that opens as one", ["backup ../monday"])
    .argument("<folder>", "a new or empty folder")
    .action(async (target: string, _: unknown, self: Command) => {
      const session = new Session(self, []);
      const result = await session.withBook((book) => book.backup(target));
      await session.print(result, ({ folder }) => [`Backed up to ${folder}. Open it with --data.`]);
    });
}
