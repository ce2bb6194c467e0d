import { z } from "zod";
import { bytes32, nameSchema } from "../events/fields.js";
import type { Envelope } from "./envelope.js";
import { secretIdOf } from "./secret.js";
import { FIRST } from "./versions.js";

/** What every future format keeps, so that an older node can tell which space to halt. */
export const commitVersionSchema = z.object({ format: z.int(), rules: z.int(), space: nameSchema });

export const commitHeadSchema = z.strictObject({
  ...commitVersionSchema.shape,
  events: z.int().min(1).describe("How many events follow."),
  secretId: z.string().describe("Names the secret under which the headers' keyed hashes were made."),
  secret: bytes32
    .optional()
    .describe("Present when the writer believed the space to be new. The first accepted commit fixes it."),
  purge: z
    .strictObject({
      at: z.string(),
      key: z.string().optional(),
      actor: z.string().optional(),
      note: z.string().optional(),
    })
    .optional()
    .describe("The erasure of a halted space. No rule judges it: every body of the space goes, and it is closed."),
});

export type CommitHead = z.infer<typeof commitHeadSchema>;

/** An atomic batch of events for one space, as the log stores it. */
export interface Commit {
  /** One line of JSON: a `CommitHead`. */
  head: string;
  events: Envelope[];
}

export function newCommitHead(
  space: string,
  events: number,
  secret: string,
  opensSpace: boolean,
  { format, rules } = FIRST,
): CommitHead {
  const head = { format, rules, space, events, secretId: secretIdOf(secret) };
  return opensSpace ? { ...head, secret } : head;
}

/** Lines of UTF-8: the head, then a header and a body for each event. A removed body is an empty line. */
export function encodeCommit(commit: Commit): Buffer {
  return Buffer.from(textOfCommit(commit));
}

export function textOfCommit({ head, events }: Commit): string {
  const lines = [head];
  for (const { header, body } of events) lines.push(header, body ?? "");
  return lines.join("\n");
}

/** Never fails: whether the lines mean anything is for the ledger to say, so that every node says the same. */
export function decodeCommit(bytes: Buffer): Commit {
  return commitOfText(bytes.toString("utf8"));
}

export function commitOfText(text: string): Commit {
  const lines = text.split("\n");
  const events: Envelope[] = [];
  for (let at = 1; at < lines.length; at += 2) events.push({ header: lines[at] ?? "", body: lines[at + 1] || null });
  return { head: lines[0] ?? "", events };
}

export function commitBytes({ head, events }: Commit): number {
  let bytes = Buffer.byteLength(head);
  for (const { header, body } of events) bytes += 2 + Buffer.byteLength(header) + Buffer.byteLength(body ?? "");
  return bytes;
}

/** Where a commit is in a log. Offsets rise within a partition, and may have gaps. A space keeps to one partition. */
export interface Position {
  partition: number;
  offset: number;
}

export interface LogEntry {
  position: Position;
  commit: Commit;
}

/** Stands at the last of some offsets that hold no commit, such as tombstones, so that a reader can move past them. */
export const GAP: Commit = { head: "", events: [] };
/** Stands for a record that someone else put in the log. The ledger rejects it. */
export const FOREIGN: Commit = { head: "foreign", events: [] };

/** What a quota counts. */
export function bodyBytesOf({ events }: Pick<Commit, "events">): number {
  return events.reduce((sum, { body }) => sum + Buffer.byteLength(body ?? ""), 0);
}
