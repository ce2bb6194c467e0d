import { type LockfileOptions, showRef } from "@minutebook/core";
import { type Command, InvalidArgumentError } from "commander";
import { command } from "../flags.js";
import { inputOf } from "../importing/spool.js";
import { Session } from "../session.js";
import { count } from "../show/words.js";

export function importLockfileCommand(program: Command): void {
  command(program, "import-lockfile", "store the dependency graph of an npm lock file as premises", [
    "import-lockfile package-lock.json",
    "import-lockfile ../shop --omit dev",
  ])
    .argument("[file]", "a lock file, or its folder", "package-lock.json")
    .option("--omit <kind>", "leave out dev, optional or peer dependencies; may be repeated", kinds)
    .action(async (file: string, { omit }: LockfileOptions, self: Command) => {
      const session = new Session(self, []);
      const { graphOfLockfile, readLockfile } = await import("@minutebook/formats");
      const { path, name } = await inputOf(file);
      const lock = await readLockfile(path, name);
      // Refused here, a bad file leaves no new store behind.
      graphOfLockfile(lock, { name, omit });
      const result = await session.withSpace((space) => space.importLockfile(lock, { name, omit }), { create: true });
      await session.print(result, ({ root, direct, packages, imported, duplicates }) => [
        `${showRef(root)} has ${count(direct.length, "direct dependency", "direct dependencies")}, among ${count(packages, "package")}.`,
        `Imported ${count(imported, "dependency event")}: ${count(duplicates, "duplicate")}.`,
      ]);
    });
}

function kinds(text: string, earlier: string[] = []): string[] {
  if (["dev", "optional", "peer"].includes(text)) return [...earlier, text];
  throw new InvalidArgumentError("Give dev, optional or peer.");
}

export function importAdvisoriesCommand(program: Command): void {
  command(program, "import-advisories", "apply OSV advisories about npm packages", [
    "import-advisories advisory.json",
    "import-advisories osv-npm.zip",
  ])
    .argument("<file...>", 'OSV files, folders or zip archives; "-" is standard input')
    .action(async (files: string[], _: unknown, self: Command) => {
      const session = new Session(self, []);
      const { readAdvisories } = await import("@minutebook/formats");
      const lists: unknown[][] = [];
      for (const file of files) {
        const { path, name } = await inputOf(file);
        lists.push(await readAdvisories(path, name));
      }
      // No new space: advisories that went to a mistyped one would leave the real verdicts standing.
      const result = await session.withSpace((space) => space.importAdvisories(lists.flat()));
      await session.print(result, ({ applied, unchanged, stale, skipped, invalidations, reinstatements }) => [
        `Applied ${count(applied, "advisory", "advisories")}: ${count(invalidations.length, "invalidation")}, ${count(reinstatements.length, "reinstatement")}.`,
        `${unchanged} changed nothing, ${stale} were older than a copy already seen, ${skipped} named no npm package.`,
      ]);
    });
}
