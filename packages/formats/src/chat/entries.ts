import { stripVTControlCharacters } from "node:util";
import { linesOf, type TextFile, tooLong } from "../files/text.js";
import { READ_LIMITS } from "../limits.js";
import type { Where } from "../where.js";

export const PREAMBLE = "text before the first message";

/** A line that starts a message, and the lines that continue it. */
export interface Entry<Head> {
  where: Where;
  head: Head;
  rest: string;
  isLast?: boolean;
}

/** Groups the lines of a text log by those for which `headOf` returns something. `onPreamble` gets any text before. */
export async function* entriesOf<Head>(
  file: TextFile,
  headOf: (text: string, line: number) => Head | undefined,
  onPreamble: (text: string) => void,
): AsyncGenerator<Entry<Head>> {
  let entry: Entry<Head | undefined> = { where: { file: file.name, line: 1 }, head: undefined, rest: "" };
  let line = 0;
  const isMessage = (each: typeof entry): each is Entry<Head> => {
    if (each.head === undefined && each.rest.trim() !== "") onPreamble(each.rest.trimStart());
    return each.head !== undefined;
  };
  for await (const lines of linesOf(file)) {
    for (const raw of lines) {
      // A log saved from a terminal keeps its colours, which would hide where a message starts.
      const text = stripVTControlCharacters(raw).trimEnd();
      const head = headOf(text, ++line);
      if (head !== undefined) {
        if (isMessage(entry)) yield entry;
        entry = { where: { file: file.name, line }, head, rest: "" };
      } else entry.rest += `\n${text}`;
      if (entry.rest.length > READ_LIMITS.rowChars)
        throw tooLong(file.name, entry.where.line ?? line, READ_LIMITS.rowChars);
    }
  }
  if (isMessage(entry)) yield { ...entry, isLast: true };
}
