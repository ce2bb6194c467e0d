import { stripVTControlCharacters } from "node:util";
import { linesOf, type TextFile, tooLong } from "../files/text.js";
import { READ_LIMITS } from "../limits.js";
import type { Where } from "../where.js";

/** A line that starts a message, and the lines that continue it. Lines before the first have no `head`. */
export interface Entry<Head> {
  where: Where;
  head?: Head;
  rest: string;
  isLast?: boolean;
}

/** Groups the lines of a text log by the lines for which `headOf` returns something. */
export async function* entriesOf<Head>(
  file: TextFile,
  headOf: (text: string, line: number) => Head | undefined,
): AsyncGenerator<Entry<Head>> {
  let entry: Entry<Head> | undefined;
  let line = 0;
  for await (const lines of linesOf(file)) {
    for (const raw of lines) {
      // A log saved from a terminal keeps its colours, which would hide where a message starts.
      const text = stripVTControlCharacters(raw).trimEnd();
      const head = headOf(text, ++line);
      if (head !== undefined || (!entry && text !== "")) {
        if (entry) yield entry;
        entry = { where: { file: file.name, line }, head, rest: "" };
      } else if (entry) {
        entry.rest += `\n${text}`;
        if (entry.rest.length > READ_LIMITS.rowChars)
          throw tooLong(file.name, entry.where.line ?? line, READ_LIMITS.rowChars);
      }
    }
  }
  if (entry) yield { ...entry, isLast: true };
}
