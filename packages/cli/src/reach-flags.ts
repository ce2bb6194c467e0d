// The flags by which a command names many spaces.
import { MinutebookError, type PersonRequest, quote, type Reach } from "@minutebook/core";
import type { Book } from "@minutebook/engine";
import { type Command, Option } from "commander";
import { name } from "./flags.js";

export interface ReachFlags {
  prefix?: string;
  allSpaces?: boolean;
  spaces?: string[];
}

export function withReach(command: Command): Command {
  return command
    .option("--prefix <text>", "the spaces whose names start so, such as acme/", name)
    .addOption(new Option("--all-spaces", "every space").conflicts("prefix"));
}

export function spacesOption(): Option {
  return new Option("--spaces <names...>", "these spaces, such as team,project");
}

function namesSpace(command: Command): boolean {
  return command.getOptionValueSourceWithGlobals("space") === "cli";
}

/** What the command line itself names. A default space must not stand in for a tenant that was left out. */
export function reachOf(command: Command, need: "required" | "optional"): Reach {
  const { space, prefix, allSpaces } = command.optsWithGlobals<ReachFlags & { space: string }>();
  const given = [
    ...(namesSpace(command) ? [{ space }] : []),
    ...(prefix || allSpaces ? [{ prefix: prefix ?? "" }] : []),
  ];
  if (given.length > 1 || (given.length === 0 && need === "required"))
    command.error("error: give one of --space, --prefix and --all-spaces");
  return given[0] ?? {};
}

/** Whether the flags ask for many spaces in place of `--space`. */
export function isMany(command: Command): boolean {
  const { prefix, allSpaces, spaces } = command.opts<ReachFlags>();
  const many = Boolean(prefix || allSpaces || spaces);
  if (many && namesSpace(command)) command.error("error: --space names one space; add it to --spaces instead");
  return many;
}

export async function selectionOf(book: Book, flags: ReachFlags): Promise<Pick<PersonRequest, "prefix" | "spaces">> {
  return { prefix: flags.allSpaces ? "" : flags.prefix, spaces: flags.spaces && (await existing(book, flags.spaces)) };
}

/** Commas part names, unless a space has them in its own. */
export async function existing(book: Book, given: readonly string[]): Promise<string[]> {
  const exists = async (space: string): Promise<boolean> =>
    (await book.spaces({ prefix: space, limit: 1 }))[0] === space;
  const names: string[] = [];
  for (const each of given) {
    for (const space of (await exists(each)) ? [each] : each.split(",").map((part) => part.trim())) {
      if (space === "") continue;
      if ((await book.space(space).head()) === 0)
        throw new MinutebookError("not_found", `There is no space ${quote(space)}. See "minutebook spaces".`);
      names.push(space);
    }
  }
  return names;
}
