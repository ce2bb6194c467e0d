import { getManyValues, none, toMany } from "stream-chain/defs.js";
import { type JsoncToken, jsoncParser } from "stream-json/core/jsonc/parser.js";
import { type TextFile, tooLong } from "../files/text.js";
import { READ_LIMITS } from "../limits.js";
import { faultAt, type Where } from "../where.js";

const OPTIONS = {
  jsonStreaming: true,
  streamValues: false,
  streamWhitespace: false,
  streamComments: false,
  packComments: false,
  maxDepth: READ_LIMITS.depth,
  maxPackedLength: READ_LIMITS.documentChars,
};
/** A string cannot span lines, so at the start of one these are no part of a value: a remark, a Markdown fence, odd spaces. */
const NOT_JSON = /^[\s\u200b]*(?:[#`].*)?/;
const NAN = /("[^"\\]*(?:\\.[^"\\]*)*")|NaN/g;
const BAD_STRING = "a string is not closed on its line, or has a tab or a lone \\";
/** A longer line is parsed in parts. */
const HELD_CHARS = 65_536;

/**
 * The tokens of a file, a line at a time, since the parser does not say where it is.
 * `openSince` gives the line on which the innermost open array or object began.
 */
export async function* tokenLines(
  file: TextFile,
  openSince: () => number | undefined,
): AsyncGenerator<Iterable<{ tokens: JsoncToken[]; where: Where; chars: number }>> {
  const parse = jsoncParser(OPTIONS);
  let [line, held, isMidLine] = [1, "", false];
  const tokensOf = (text: string | typeof none): { tokens: JsoncToken[]; where: Where; chars: number } => {
    const where = { file: file.name, line };
    try {
      const tokens = getManyValues(toMany(parse(text as string))) as unknown as JsoncToken[];
      return { tokens, where, chars: text === none ? 0 : text.length };
    } catch (cause) {
      if (cause instanceof RangeError) {
        if (!cause.message.includes("depth")) throw tooLong(file.name, line, OPTIONS.maxPackedLength);
        const message = `is nested deeper than the limit of ${READ_LIMITS.depth} levels. Flatten it.`;
        throw faultAt(where, message, { code: "too_large" });
      }
      const since = (openSince() ?? line) < line ? `, in what begins on line ${openSince()}` : "";
      const reason = (cause as Error).message.replace(/^Parser (?:cannot parse input:|has) /, "");
      const told = reason.replace("escaped characters", BAD_STRING);
      throw faultAt(where, `is not valid JSON (${told}${since}). Mend or remove it.`, { cause });
    }
  };
  function* linesIn(chunk: string): Generator<ReturnType<typeof tokensOf>> {
    const texts = (held + chunk).split("\n");
    held = texts.pop() ?? "";
    for (const raw of texts) {
      let text = isMidLine ? raw : raw.replace(NOT_JSON, "");
      // Python writes NaN for an absent value.
      if (!isMidLine && text.includes("NaN")) text = text.replace(NAN, (_, string?: string) => string ?? "null");
      // Rows that were cut out of an array keep their commas.
      const hasComma = text.endsWith("},");
      if (hasComma) yield tokensOf(text.slice(0, -1));
      yield tokensOf(`${hasComma ? (openSince() ? "," : "") : text}\n${" ".repeat(8)}`);
      [line, isMidLine] = [line + 1, false];
    }
    if (held.length < HELD_CHARS) return;
    yield tokensOf(held);
    [held, isMidLine] = ["", true];
  }
  for await (const chunk of file.chunks()) yield linesIn(chunk);
  yield linesIn("\n");
  if (!openSince()) yield [tokensOf(none)];
}
