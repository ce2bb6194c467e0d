import { read } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { promisify } from "node:util";
import {
  type BundleHead,
  bundleHeadSchema,
  type Commit,
  commitHeadSchema,
  commitOfText,
  LIMITS,
  MinutebookError,
  messageOf,
  tryJson,
  validate,
} from "@minutebook/core";
import { Spool } from "@minutebook/formats";

const CHUNK_BYTES = 1 << 20;
const NEWLINE = 10;
const RETURN = 13;
const readAt = promisify(read);

/** The path of a bundle, or its bytes. */
export type BundleSource = string | AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** An open bundle. It can be read more than once, and by any thread, since it is verified whole before it is restored. */
export interface Bundle {
  fd: number;
  bytes: number;
  head: BundleHead;
}

export async function withBundle<T>(source: BundleSource, use: (bundle: Bundle) => Promise<T>): Promise<T> {
  const file = typeof source === "string" ? await openFile(source) : await spool(source);
  try {
    const { value: first } = await linesOf(file.fd).next();
    const json = Object(tryJson(String(first)));
    if (!String(json.kind).startsWith("minutebook-bundle-"))
      throw new MinutebookError("invalid", 'This is not a bundle. "minutebook export" writes one.');
    if (first?.at(-1) === RETURN) {
      const message = "The bundle's line endings were changed to CRLF. Its bytes are hashed: copy it again as binary.";
      throw new MinutebookError("invalid", message);
    }
    const head = validate(bundleHeadSchema, json, "The first line of the bundle");
    return await use({ fd: file.fd, bytes: (await file.stat()).size, head });
  } finally {
    await file.close();
  }
}

/** Each commit, with the line on which it begins. Never fails: damage makes a commit that the ledger refuses. */
export async function* commitsOf({ fd }: Bundle): AsyncGenerator<{ line: number; commit: Commit }> {
  let [line, wanted, bytes] = [0, 0, 0];
  const held: string[] = [];
  const take = (): { line: number; commit: Commit } => {
    bytes = 0;
    return { line: line - held.length + 1, commit: commitOfText(held.splice(0).join("\n")) };
  };
  for await (const each of linesOf(fd)) {
    if (++line === 1) continue;
    const text = each.toString();
    if (held.length === 0)
      wanted = 1 + 2 * (commitHeadSchema.shape.events.safeParse(Object(tryJson(text)).events).data ?? 0);
    bytes += each.length;
    if (held.push(text) === wanted || bytes > LIMITS.commitBytes) yield take();
  }
  if (held.length > 0) yield take();
}

/** A line that is longer than any commit comes in pieces, so that memory stays bounded. */
async function* linesOf(fd: number): AsyncGenerator<Buffer, undefined> {
  let rest = Buffer.alloc(0);
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await readAt(fd, Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position);
    position += bytesRead;
    rest = Buffer.concat([rest, buffer.subarray(0, bytesRead)]);
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      yield rest.subarray(0, end);
      rest = rest.subarray(end + 1);
    }
    if (rest.length > (bytesRead === 0 ? 0 : LIMITS.commitBytes)) {
      yield rest;
      rest = Buffer.alloc(0);
    }
    if (bytesRead === 0) return undefined;
  }
}

async function openFile(path: string): Promise<FileHandle> {
  let file: FileHandle | undefined;
  try {
    file = await open(path, "r");
    if ((await file.stat()).isFile()) return file;
    throw new Error("it is not a file. A backup is a data folder: open it as one");
  } catch (cause) {
    await file?.close();
    const code = (cause as NodeJS.ErrnoException).code === "ENOENT" ? "not_found" : "invalid";
    throw new MinutebookError(code, `Cannot read the bundle ${path}: ${messageOf(cause)}.`, { cause });
  }
}

async function spool(chunks: Exclude<BundleSource, string>): Promise<FileHandle> {
  if (typeof chunks !== "object" || !chunks || !(Symbol.iterator in chunks || Symbol.asyncIterator in chunks)) {
    throw new MinutebookError("invalid", "A bundle must be given as a path, or as an iterable of bytes.");
  }
  return (await Spool.of(chunks)).handle;
}
