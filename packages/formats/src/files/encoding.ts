import { isAscii } from "node:buffer";
import { MinutebookError, quote } from "@minutebook/core";
import { faultAt } from "../where.js";
import type { Source } from "./source.js";

/** The last four are never used. They keep other scripts from being taken for Western text. */
const CANDIDATES = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "gb18030", "cp932", "cp949"];
/** UTF-8 as Windows-1252 shows it, which is how a file with one damaged byte would be read. */
export const GARBLED = /[ÂÃÐÑ][\u00a0-\u00bf]|â€|ðŸ/;

export function checkEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    const message = `--encoding ${quote(label)} is not known. Try utf-8, utf-16le, windows-1252 or shift_jis.`;
    throw new MinutebookError("invalid", message, { cause });
  }
}

/** UTF-8, unless the first chunk that is more than ASCII is not, and the detector knows what it is. */
export async function detectEncoding(source: Source): Promise<string> {
  for await (const chunk of source.bytes()) {
    if (isAscii(chunk) && !chunk.includes(0)) continue;
    if (!chunk.includes(0) && startsAsUtf8(chunk)) break;
    const found = (await import("jschardet")).detect(chunk, { detectEncodings: CANDIDATES }).encoding?.toLowerCase();
    // It does not say which order a mark gives, and may guess wrongly where there is none.
    if (found?.startsWith("utf-16")) return chunk[0] === 0xfe || chunk[0] === 0 ? "utf-16be" : "utf-16le";
    return found === "windows-1252" ? found : "utf-8";
  }
  return "utf-8";
}

/** The chunk may end within a character. */
function startsAsUtf8(chunk: Uint8Array): boolean {
  try {
    return /\P{ASCII}/u.test(
      new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(chunk, { stream: true }),
    );
  } catch {
    return false;
  }
}

/** Names the first line that is not UTF-8. */
export async function undecodable(source: Source): Promise<Error> {
  const decoder = new TextDecoder();
  let line = 1;
  for await (const chunk of source.bytes()) {
    const [sound = "", rest] = decoder.decode(chunk, { stream: true }).split("\ufffd", 2);
    line += sound.split("\n").length - 1;
    if (rest !== undefined) break;
  }
  return faultAt({ file: source.name, line }, "is not valid UTF-8. Save the file as UTF-8 text, or pass --encoding.");
}
