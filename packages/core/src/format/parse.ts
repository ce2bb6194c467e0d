import { z } from "zod";
import { tryJson } from "../canonical.js";
import { type Header, headerSchema } from "../events/types.js";
import { quote } from "../text.js";
import { hot } from "../validate.js";
import { type Commit, type CommitHead, commitHeadSchema, commitVersionSchema } from "./commit.js";
import { covers, FIRST, LATEST, versionsFor } from "./versions.js";

const [hotVersion, hotHead, hotHeader] = [hot(commitVersionSchema), hot(commitHeadSchema), hot(headerSchema)];
const TYPES = new Set<string>(headerSchema.options.map(({ shape }) => shape.type.value));
const typedSchema = z.object({ type: z.string().max(64) });

export type ParsedCommit =
  | { kind: "commit"; head: CommitHead; headers: Header[] }
  /** Written by a newer release. Skipping it would renumber the space, so the space halts. */
  | { kind: "newer"; space: string; uses: string }
  /** Not a commit that any release accepts. */
  | { kind: "foreign"; reason: string };

/** The space that a commit names, whatever else is wrong with it. */
export function spaceOfCommit({ head }: Commit): string | undefined {
  return hotVersion().safeParse(tryJson(head)).data?.space;
}

/**
 * Reads the head and the headers of a stored commit. Bodies play no part. Whoever has just written the commit passes
 * the objects that it was written from, which are then checked in place of its text.
 */
export function parseCommit(commit: Commit, source?: { head: unknown; headers: readonly unknown[] }): ParsedCommit {
  const json = source?.head ?? tryJson(commit.head);
  const version = hotVersion().safeParse(json).data;
  if (!version) return { kind: "foreign", reason: "it is not a Minutebook commit" };
  const { space, format, rules } = version;
  if (!covers(LATEST, version) || !covers(version, FIRST)) {
    return { kind: "newer", space, uses: `format ${format} and rules ${rules}` };
  }
  const head = hotHead().safeParse(json).data;
  if (head?.events !== commit.events.length) return { kind: "foreign", reason: "its head is malformed" };
  const headers: Header[] = [];
  for (const envelope of commit.events) {
    const fields = source?.headers[headers.length] ?? tryJson(envelope.header);
    const header = hotHeader().safeParse(fields).data;
    if (header?.space !== space) {
      const type = typedSchema.safeParse(fields).data?.type;
      if (type !== undefined && !TYPES.has(type))
        return { kind: "newer", space, uses: `the event type ${quote(type)}` };
      return { kind: "foreign", reason: `header ${headers.length + 1} is malformed` };
    }
    headers.push(header);
  }
  // A release that knows only the named format has rejected it.
  if (versionsFor(headers).format > format)
    return { kind: "foreign", reason: `its headers are not of format ${format}` };
  return { kind: "commit", head, headers };
}
