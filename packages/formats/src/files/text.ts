/*
 * A file is UTF-8, unless its byte-order mark or the user names another encoding. Nothing is guessed: the same bytes
 * are "Inês" in one code page and "Inęs" in the next, and among English lines detectors take even Russian for Western.
 */
import { isAscii, isUtf8 } from "node:buffer";
import { MinutebookError, quote } from "@minutebook/core";
import { READ_LIMITS } from "../limits.js";
import { faultAt } from "../where.js";
import { unreadable } from "./source.js";

const MARKS: Record<string, string> = { efbb: "utf-8", fffe: "utf-16le", feff: "utf-16be" };
/** UTF-16 with no mark is valid UTF-8 too, with a NUL beside each letter. */
const NOT_TEXT = /(?:\0[^\0]){3}/;

/** A file as text, with no byte-order mark, and every line ending as "\n". It can be read more than once. */
export class TextFile {
  /** What errors call it. */
  readonly name: string;
  /** Settled once reading has begun. */
  encoding: string;
  readonly #bytes: () => AsyncIterable<Buffer>;

  constructor(name: string, bytes: () => AsyncIterable<Buffer>, encoding = "utf-8") {
    this.name = name;
    this.encoding = encoding;
    this.#bytes = bytes;
  }

  async *chunks(): AsyncGenerator<string> {
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    let held = "";
    try {
      for await (const bytes of this.#bytes()) {
        decoder ??= new TextDecoder(MARKS[bytes.toString("hex", 0, 2)] ?? this.encoding, { fatal: true });
        this.encoding = decoder.encoding;
        // One --encoding covers all the files of an import, and would garble those among them that are UTF-8.
        if (!this.encoding.startsWith("utf") && !isAscii(bytes) && isUtf8(bytes))
          throw faultAt({ file: this.name }, `holds UTF-8, not ${this.encoding}. Import it without --encoding.`);
        const text = held + decoder.decode(bytes, { stream: true });
        if (NOT_TEXT.test(text)) throw await this.#undecodable();
        // The "\n" of a "\r\n" may be in the next chunk.
        held = text.endsWith("\r\r") ? "\r\r" : text.endsWith("\r") ? "\r" : "";
        yield unixLines(text.slice(0, text.length - held.length));
      }
      yield unixLines(held + (decoder?.decode() ?? ""));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? await this.#undecodable() : unreadable(this.name, error);
    }
  }

  /** The decoder does not say where it failed, so the file is read again for the line. */
  async #undecodable(): Promise<Error> {
    const decoder = new TextDecoder(this.encoding);
    let line = 1;
    for await (const bytes of this.#bytes()) {
      const text = decoder.decode(bytes, { stream: true });
      const [sound = "", rest] = text.replace(NOT_TEXT, "\ufffd").split("\ufffd", 2);
      line += sound.split("\n").length - 1;
      if (rest !== undefined) break;
    }
    const pages = "windows-1252 for Western European text, windows-1250 for Central European, utf-16le for UTF-16";
    const remedy = `Save the file as UTF-8 ("CSV UTF-8" in Excel), or import the chat with --encoding: ${pages}`;
    const fault = `is not valid ${this.encoding.toUpperCase()}, and its bytes do not show which encoding it has`;
    return faultAt({ file: this.name, line }, `${fault}. ${remedy}.`);
  }
}

export function checkEncoding(label: string): void {
  try {
    new TextDecoder(label);
  } catch (cause) {
    const message = `--encoding ${quote(label)} is not known. Try utf-8, utf-16le, windows-1252 or shift_jis.`;
    throw new MinutebookError("invalid", message, { cause });
  }
}

// "\r\r\n" is what a Windows program writes when it translates line endings twice.
function unixLines(text: string): string {
  return text.replace(/\r\r?\n|\r/g, "\n");
}

/** Many at a time, which saves a promise a line. */
export async function* linesOf(file: TextFile): AsyncGenerator<string[]> {
  let [open, line] = ["", 1];
  for await (const chunk of file.chunks()) {
    const lines = chunk.split("\n");
    lines[0] = open + lines[0];
    open = lines.pop() ?? "";
    line += lines.length;
    yield lines;
    if (open.length > READ_LIMITS.rowChars) throw tooLong(file.name, line, READ_LIMITS.rowChars);
  }
  if (open) yield [open];
}

/** About the first `chars` characters. */
export async function startOf(file: TextFile, chars: number): Promise<string> {
  let text = "";
  for await (const chunk of file.chunks()) {
    text += chunk;
    if (text.length >= chars) break;
  }
  return text;
}

export function tooLong(file: string, line: number, limit: number): Error {
  const message = `what starts here is longer than the limit of ${limit} characters. Split it, or attach it by reference.`;
  return faultAt({ file, line }, message, { code: "too_large" });
}
