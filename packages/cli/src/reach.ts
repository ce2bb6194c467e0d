// The flags by which a command names many spaces.
import { MinutebookError, type PersonRequest, quote, type Reach, reachSchema } from "@minutebook/core";
import type { Book } from "@minutebook/engine";
import { name, texts, toggle, type Values } from "./flags.js";
import { UsageError } from "./session.js";

export const REACH = {
  space: reachSchema.shape.space,
  // Never empty, so that a shell's unset variable does not mean every space.
  prefix: name("The spaces whose names start so, such as acme/."),
  allSpaces: toggle("Every space."),
};

export const MANY = { ...REACH, spaces: texts("names...", "These spaces, such as team,project.") };
type Many = Partial<Values<typeof MANY>>;

/** The input of a command, with its flags of reach as an operation takes them. */
export function inReach<Input extends Many>({ allSpaces, ...input }: Input, need: "required" | "optional") {
  const given = [input.space, input.prefix, allSpaces].filter(Boolean).length;
  if (given > 1 || (given === 0 && need === "required"))
    throw new UsageError("give one of --space, --prefix and --all-spaces");
  return (allSpaces ? { ...input, prefix: "" } : input) satisfies Reach;
}

/** Whether the flags ask for many spaces in place of `--space`. */
export function isMany({ space, prefix, allSpaces, spaces }: Many): boolean {
  const many = Boolean(prefix || allSpaces || spaces);
  if (many && space) throw new UsageError("--space names one space; add it to --spaces instead");
  if (prefix && allSpaces) throw new UsageError("give --prefix or --all-spaces, not both");
  return many;
}

export async function selectionOf(book: Book, flags: Many): Promise<Pick<PersonRequest, "prefix" | "spaces">> {
  return { prefix: flags.allSpaces ? "" : flags.prefix, spaces: flags.spaces && (await existing(book, flags.spaces)) };
}

/** Commas part names, unless a space has them in its own. */
export async function existing(book: Book, given: readonly string[]): Promise<string[]> {
  const names: string[] = [];
  for (const each of given) {
    const [first] = await book.spaces({ prefix: each, limit: 1 });
    names.push(...(first === each ? [each] : each.split(",").flatMap((part) => part.trim() || [])));
  }
  for (const space of names) {
    if ((await book.space(space).head()) > 0) continue;
    throw new MinutebookError("not_found", `There is no space ${quote(space)}. See "minutebook spaces".`);
  }
  return names;
}
