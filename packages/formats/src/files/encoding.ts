import { MinutebookError, quote } from "@minutebook/core";
import { faultAt } from "../where.js";
import { headOf, type Source } from "./source.js";

export function checkEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    const message = `--encoding ${quote(label)} is not known. Try utf-8, utf-16le, windows-1252 or shift_jis.`;
    throw new MinutebookError("invalid", message, { cause });
  }
}

/**
 * Western text has lone accented letters. Damaged UTF-8, Cyrillic or Chinese would be garbled if read as such.
 * Libraries that guess by statistics (chardet, jschardet) take a short Western chat for Baltic, Cyrillic or Japanese.
 */
export async function detectEncoding(source: Source): Promise<string> {
  const head = Buffer.from((await headOf(source)).subarray(0, 1024)).toString("latin1");
  // With no mark, UTF-16 shows as a zero beside each ASCII character.
  if (/^(?:\xfe\xff|(?!\xff\xfe)(?:..)*?(?:\0[^\0]){3})/s.test(head)) return "utf-16be";
  if (/^(?:\xff\xfe(?!\0\0)|(?:..)*?(?:[^\0]\0){3})/s.test(head)) return "utf-16le";
  if (/^%PDF-|\0[^\0]*\0/.test(head)) {
    throw faultAt({ file: source.name }, "is not text in UTF-8 or UTF-16. Save or export it as UTF-8 text.");
  }
  if (await isUtf8(source)) return "utf-8";
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let [line, sound, lone, inRuns] = [1, 0, 0, 0];
  for await (const chunk of source.bytes()) {
    for (const [match] of decoder.decode(chunk, { stream: true }).matchAll(/\n|\ufffd+|[^\p{ASCII}]/gu)) {
      if (match === "\n") line += lone + inRuns ? 0 : 1;
      else if (!match.startsWith("\ufffd")) sound++;
      else if (match.length > 2) inRuns += match.length;
      else lone += match.length;
    }
  }
  lone += decoder.decode().length;
  if (sound * 10 < lone + inRuns && inRuns < lone) return "windows-1252";
  throw faultAt({ file: source.name, line }, "is not valid UTF-8. Save the file as UTF-8, or pass --encoding.");
}

async function isUtf8(source: Source): Promise<boolean> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const chunk of source.bytes()) decoder.decode(chunk, { stream: true });
    decoder.decode();
    return true;
  } catch (error) {
    if (error instanceof MinutebookError) throw error;
    return false;
  }
}
