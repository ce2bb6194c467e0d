import { readdir, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { READ_LIMITS } from "../limits.js";
import { faultAt } from "../where.js";
import { bytesOf, type InputFile, unreadable } from "./source.js";
import { TextFile } from "./text.js";

/** The text files of a folder or a zip archive, by their paths with "/", in order. */
export type Bundle = ReadonlyMap<string, TextFile>;

export interface Opened {
  /** Absent for a folder or an archive. For any other file, the bundle is empty. */
  file?: TextFile;
  bundle: Bundle;
  close(): void;
}

const TEXT_FILE = /\.(jsonl?|ndjson|txt|log|csv|tsv|vtt|srt)$/i;
const HIDDEN = /(^|\/)(\.|__MACOSX\/)/;

export function openFile(path: InputFile, name = String(path), encoding?: string): TextFile {
  return new TextFile(name, () => bytesOf(path), encoding);
}

/** Opens a file, a folder or a zip archive. Nothing is unpacked to disk. */
export async function openPath(path: InputFile, name: string, encoding?: string): Promise<Opened> {
  try {
    if (typeof path === "string" && (await stat(path)).isDirectory()) return await openFolder(path, encoding);
    for await (const head of bytesOf(path)) {
      const start = head.toString("hex", 0, 4);
      if (start.startsWith("1f8b")) throw faultAt({ file: name }, "is compressed with gzip. Unpack it first.");
      if (start === "504b0304" || start === "504b0506") return await openZip(path, name, encoding);
      break;
    }
    return { file: openFile(path, name, encoding), bundle: new Map(), close() {} };
  } catch (error) {
    throw unreadable(name, error);
  }
}

/** Picks the paths that end in a `main` name, provided that some path ends in the `witness`. */
export function filesNamed(main: RegExp, witness = main): (paths: readonly string[]) => string[] {
  const named = (paths: readonly string[], { source }: RegExp): string[] =>
    paths.filter((path) => path.match(`(?:^|/)(?:${source})$`));
  return (paths) => (named(paths, witness).length > 0 ? named(paths, main) : []);
}

/** The file of this name in a folder, or in the nearest above it. */
export function nearest(bundle: Bundle, folder: string, name: string): TextFile | undefined {
  return bundle.get(folder + name) ?? (folder ? nearest(bundle, folder.replace(/[^/]*\/$/, ""), name) : undefined);
}

function bundleOf(entries: [string, TextFile][]): Bundle {
  return new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function isWanted(path: string): boolean {
  return TEXT_FILE.test(path) && !HIDDEN.test(path);
}

async function openFolder(folder: string, encoding?: string): Promise<Opened> {
  const paths = (await readdir(folder, { recursive: true })).map((path) => path.split(sep).join("/"));
  const fileAt = (path: string): TextFile => openFile(join(folder, path), undefined, encoding);
  return { bundle: bundleOf(paths.filter(isWanted).map((path) => [path, fileAt(path)])), close() {} };
}

async function openZip(path: InputFile, file: string, encoding?: string): Promise<Opened> {
  const { default: yauzl } = await import("yauzl");
  const options = { autoClose: false, decodeStrings: false };
  const isOwn = typeof path === "string";
  const zip = await (isOwn ? yauzl.openPromise(path, options) : yauzl.fromFdPromise(path.handle.fd, options));
  const close = (): void => {
    if (isOwn) zip.close();
  };
  const tooLarge = (limit: string): Error =>
    faultAt({ file }, `holds more than the limit of ${limit}. Unpack it, and name the folder.`, { code: "too_large" });
  try {
    if (zip.entryCount > READ_LIMITS.archiveEntries) throw tooLarge(`${READ_LIMITS.archiveEntries} files`);
    const entries: [string, TextFile][] = [];
    let bytes = 0;
    for await (const entry of zip.eachEntry()) {
      // Exporters write UTF-8 names without setting the flag that says so.
      const name = entry.fileNameRaw.toString("utf8").replaceAll("\\", "/");
      if (name === "[Content_Types].xml")
        throw faultAt({ file }, "is an Office document. Save it as CSV or as plain text.");
      if (!isWanted(name)) continue;
      // The declared size can be trusted: the reader stops an entry that unpacks to more.
      bytes += entry.uncompressedSize;
      if (bytes > READ_LIMITS.archiveBytes) throw tooLarge(`${READ_LIMITS.archiveBytes / 1024 ** 3} GiB of text`);
      const unpacked = async function* (): AsyncGenerator<Buffer> {
        if (entry.isEncrypted()) throw faultAt({ file }, "is encrypted. Unpack the archive, and name the folder.");
        yield* await zip.openReadStreamPromise(entry);
      };
      entries.push([name, new TextFile(`${file}/${name}`, unpacked, encoding)]);
    }
    return { bundle: bundleOf(entries), close };
  } catch (error) {
    close();
    throw error;
  }
}
