import { isAscii } from "node:buffer";
import { MinutebookError, quote } from "@minutebook/core";
import type { DetectionResult } from "jschardet";
import { faultAt } from "../where.js";
import type { Source } from "./source.js";

export const WESTERN = "windows-1252";
const [CENTRAL, CYRILLIC] = ["windows-1250", "windows-1251"];
/** These are never used. They keep other text from being taken for Western. */
const RIVALS = [CENTRAL, CYRILLIC, "gb18030", "cp932", "cp949"];
const OPTIONS = {
  detectEncodings: ["utf-8", "utf-16", "utf-16-le", "utf-16-be", WESTERN, ...RIVALS],
  minimumThreshold: 0,
};
/** Short Western text often scores a little higher as Central European. */
const CLEAR_LEAD = 1.25;
/**
 * How other text looks when it is read as Western: UTF-8 with a damaged byte, the letters of Turkish and the Baltic
 * languages, and Polish ł, ą and Ż. The detector misses these in a few names, and takes Turkish for Icelandic.
 */
export const GARBLED = /[ÂÃÑ][\u00a0-\u00bf]|â€|[ðþýÐÞÝ]|\p{L}[³¹]\p{L}|\p{L}{3}[³¹]|[£¯]\p{L}{3}/u;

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
    const found = bestOf((await import("jschardet")).detectAll(chunk, OPTIONS), chunk);
    // It does not say which order a mark gives, and may guess wrongly where there is none.
    if (found?.startsWith("utf-16")) return chunk[0] === 0xfe || chunk[0] === 0 ? "utf-16be" : "utf-16le";
    return found === WESTERN ? found : "utf-8";
  }
  return "utf-8";
}

/** A few Western accents often score best as Cyrillic or Hungarian, so those count only with letters of their own. */
function bestOf(guesses: DetectionResult[], chunk: Uint8Array): string | undefined {
  const textIn = (encoding: string): string => new TextDecoder(encoding).decode(chunk, { stream: true });
  const all = guesses.map((guess) => ({ ...guess, encoding: guess.encoding?.toLowerCase() }));
  const western = all.find(({ encoding }) => encoding === WESTERN)?.confidence ?? 0;
  return all.find(({ encoding, language, confidence }) => {
    if (encoding === CYRILLIC) return /\p{sc=Cyrillic}{2}/u.test(textIn(CYRILLIC));
    if (encoding !== CENTRAL) return true;
    const differs = language === "hu" ? /[őű]/i.test(textIn(CENTRAL)) : textIn(CENTRAL) !== textIn(WESTERN);
    return differs && confidence > CLEAR_LEAD * western;
  })?.encoding;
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
  const pages = `${WESTERN} for Western European text, ${CENTRAL} for Central European, windows-1254 for Turkish`;
  const message = `is not valid UTF-8, and its bytes do not show which encoding it has. Save the file as UTF-8 text, or pass --encoding: ${pages}.`;
  return faultAt({ file: source.name, line }, message);
}
