import { READ_LIMITS } from "../limits.js";
import { faultAt } from "../where.js";
import { checkEncoding, detectEncoding, GARBLED, undecodable, WESTERN } from "./encoding.js";
import type { Source } from "./source.js";

/** A file as text, with no byte-order mark, and every line ending as "\n". */
export interface TextFile {
  name: string;
  encoding: string;
  chunks(): AsyncGenerator<string>;
}

/** With no `label`, a file that does not fit the encoding that was detected is refused. */
export async function openText(source: Source, label?: string): Promise<TextFile> {
  const encoding = label === undefined ? await detectEncoding(source) : checkEncoding(label);
  async function* chunks(): AsyncGenerator<string> {
    const decoder = new TextDecoder(encoding, { fatal: !label && encoding === "utf-8" });
    let held = "";
    try {
      for await (const bytes of source.bytes()) {
        const text = held + decoder.decode(bytes, { stream: true });
        if (!label && encoding === WESTERN && GARBLED.test(text)) throw await undecodable(source);
        // The "\n" of a "\r\n" may be in the next chunk.
        held = text.endsWith("\r\r") ? "\r\r" : text.endsWith("\r") ? "\r" : "";
        yield unixLines(text.slice(0, text.length - held.length));
      }
      yield unixLines(held + decoder.decode());
    } catch (error) {
      throw error instanceof TypeError ? await undecodable(source) : error;
    }
  }
  return { name: source.name, encoding, chunks };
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
