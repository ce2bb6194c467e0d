// Sends files to the server, and finds the space that they belong in.
import type { RemoteSpace } from "@minutebook/client";
import type { FileImportOptions, FileImportResult } from "@minutebook/core";
import type { Session } from "../state/scene.js";

/** What the user has filled in. `audience` has commas between its names. */
export type Reading = Omit<FileImportOptions, "name" | "audience"> & { space?: string; audience?: string };

/** So many spaces that are named after the file are searched for it. */
const MOST_NAMESAKES = 4;
const UNREADABLE = "It cannot be read. If it is a folder, zip it; if it has changed, choose it again.";

export interface Sent {
  space: string;
  results: (FileImportResult & { file: string })[];
  /** A file that fails does not hold up the others. Each of these names its file. */
  failures: string[];
}

export async function send(space: RemoteSpace, files: readonly File[], reading: Reading): Promise<Sent> {
  const sent: Sent = { space: space.name, results: [], failures: [] };
  const { space: _, audience: names = "", ...options } = reading;
  const audience = reading.public || !names ? undefined : names.split(",").flatMap((name) => name.trim() || []);
  for (const file of files) {
    const { name } = file;
    try {
      // A dropped folder looks like a file until it is read.
      const firstByte = file.slice(0, 1).arrayBuffer();
      await firstByte.catch(() => Promise.reject(new Error(UNREADABLE)));
      sent.results.push({ ...(await space.importFile(file, { ...options, audience, name })), file: name });
    } catch (error) {
      const { message } = error as Error;
      sent.failures.push(message.includes(name) ? message : `${name}: ${message}`);
    }
  }
  return sent;
}

/** A dry run in the space that the user named, else in one that holds some of the files, else in one of their own. */
export async function preview(
  session: Session,
  open: string | undefined,
  files: readonly File[],
  reading: Reading,
): Promise<Sent> {
  const dryRun = (name: string): Promise<Sent> => send(session.book.space(name), files, { ...reading, dryRun: true });
  if (reading.space) return dryRun(reading.space);
  const { book, grant } = session;
  const [prefix] = grant.prefixes;
  const isOpenEmpty = open !== undefined && (await book.space(open).head()) === 0;
  if (isOpenEmpty || prefix === undefined) return dryRun(open ?? grant.spaces[0] ?? "default");

  const base = prefix.replace(/[\p{L}\p{N}]$/u, "$&/") + spaceNameFor(files[0]?.name ?? "");
  const taken = new Set(await book.spaces({ prefix: base }));
  const names = [base];
  while (taken.has(names.at(-1) ?? "")) names.push(`${base}-${names.length + 1}`);
  const free = names.pop() ?? base;
  for (const name of new Set([open ?? [], names.slice(-MOST_NAMESAKES)].flat())) {
    const sent = await dryRun(name);
    if (sent.results.some(({ duplicates }) => duplicates > 0)) return sent;
  }
  return dryRun(free);
}

function spaceNameFor(fileName: string): string {
  const words = fileName.replace(/^WhatsApp Chat (with|-) |( \(\d+\))?\.\w+$/g, "").match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.slice(0, 6).join("-").toLowerCase() ?? "chat";
}
