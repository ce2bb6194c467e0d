// Sends files to the server, and finds the space that they belong in.
import type { RemoteSpace } from "@minutebook/client";
import type { FileImportOptions, FileImportResult } from "@minutebook/core";
import type { Session } from "../state/scene.js";

export type Reading = Omit<FileImportOptions, "name">;

/** So many spaces that are named after the file are searched for it. */
const MOST_NAMESAKES = 4;

export interface Sent {
  space: string;
  /** A file that fails does not hold up the others. */
  files: { file: File; result?: FileImportResult; error?: string }[];
}

export async function send(space: RemoteSpace, files: readonly File[], reading: Reading): Promise<Sent> {
  const sent: Sent = { space: space.name, files: [] };
  const audience = reading.public ? undefined : reading.audience;
  for (const file of files) {
    try {
      // A dropped folder looks like a file until it is read.
      const unreadable = new Error("It cannot be read. If it is a folder, zip it; if it has changed, choose it again.");
      await file
        .slice(0, 1)
        .arrayBuffer()
        .catch(() => Promise.reject(unreadable));
      sent.files.push({ file, result: await space.importFile(file, { ...reading, audience, name: file.name }) });
    } catch (error) {
      sent.files.push({ file, error: error instanceof Error ? error.message : String(error) });
    }
  }
  return sent;
}

export function totalOf({ files }: Sent, field: (result: FileImportResult) => number): number {
  return files.reduce((sum, { result }) => sum + (result ? field(result) : 0), 0);
}

/** A dry run in the space that already holds some of the files, else in one of their own. */
export async function previewAtHome(
  session: Session,
  open: string | undefined,
  files: readonly File[],
  reading: Reading,
): Promise<Sent> {
  const dryRun = (name: string): Promise<Sent> => send(session.book.space(name), files, { ...reading, dryRun: true });
  const { known, free } = await spacesFor(session, open, files[0]?.name ?? "");
  for (const name of known.filter((each) => each !== free)) {
    const sent = await dryRun(name);
    if (totalOf(sent, ({ duplicates }) => duplicates) > 0) return sent;
  }
  return dryRun(free);
}

async function spacesFor(
  { book, grant }: Session,
  open: string | undefined,
  fileName: string,
): Promise<{ known: string[]; free: string }> {
  const [prefix] = grant.prefixes;
  const isOpenEmpty = open !== undefined && (await book.space(open).head()) === 0;
  if (isOpenEmpty || prefix === undefined) return { known: [], free: open ?? grant.spaces[0] ?? "default" };
  const words = fileName.replace(/^WhatsApp Chat (with|-) |( \(\d+\))?\.\w+$/g, "").match(/[\p{L}\p{M}\p{N}]+/gu);
  const base = prefix.replace(/[\p{L}\p{N}]$/u, "$&/") + (words?.slice(0, 6).join("-").toLowerCase() ?? "chat");
  const taken = new Set(await book.spaces({ prefix: base }));
  const names = [base];
  while (taken.has(names.at(-1) ?? "")) names.push(`${base}-${names.length + 1}`);
  const free = names.pop() ?? base;
  return { known: [...new Set([...(open === undefined ? [] : [open]), ...names.slice(-MOST_NAMESAKES)])], free };
}
