// CSV or TSV with a header row, perhaps under a title.
import { pipeline, Readable } from "node:stream";
import { MinutebookError, messageOf, oneLine, quote } from "@minutebook/core";
import { type ColumnMap, foldKey, matchColumns, namesMessage } from "../chat/columns.js";
import type { ChatFormat } from "../chat/format.js";
import { itemsOfRow } from "../chat/row.js";
import { startOf, type TextFile, tooLong } from "../files/text.js";
import { READ_LIMITS } from "../limits.js";
import { faultAt, type Where } from "../where.js";
import { MAILBOX, PAGE_NAME } from "./plain.js";

const SEPARATORS = [",", ";", "\t", "|"];
const TITLE_LINES = 50;
const RULE = /^(?::?-{3,}:?)?$/;
const UNCLOSED = 'a quotation mark opens a cell and does not close it. Close it, and write a " inside a cell as "".';
const LENIENT = { record_delimiter: "\n", raw: true, ltrim: true, relax_quotes: true, relax_column_count: true };

interface TableRow {
  cells: string[];
  where: Where;
}

export const table: ChatFormat = {
  name: "csv",
  statesAudience: true,
  recognises({ name, lines, columns }) {
    if (/\.[ct]sv$/i.test(name)) return true;
    // A table in a page or a mail is no chat, and "Ana: send me id, name, text" is speech.
    if (MAILBOX.test(lines[0] ?? "") || (PAGE_NAME.test(name) && !lines[0]?.includes("|"))) return false;
    const unlabelled = lines.filter((line) => !line.includes(": "));
    return findHeader(unlabelled, columns) !== undefined;
  },
  async *read(file, context) {
    const { columns: chosen, note } = context;
    const lines = (await startOf(file, 65_536)).split("\n", TITLE_LINES);
    const header = findHeader(lines, chosen);
    if (!header) throw noHeader(file, lines);
    const titles = lines.slice(0, header.index).filter((line) => /[\p{L}\p{N}]/u.test(line)).length;
    if (titles > 0) note(`Lines above the header were not read (${titles}).`);
    let names: string[] | undefined;
    let [keys, columns]: [string[], ColumnMap] = [[], {}];
    for await (const { cells, where } of recordsOf(file, header.separator, header.index)) {
      if (!names) {
        names = cells;
        keys = cells.map((cell, at) => (cell && cells.indexOf(cell) === at ? cell : `${cell || "column"} ${at + 1}`));
        columns = matchColumns(keys, chosen);
        checkChosen(chosen, keys, where);
        const pairs = Object.entries(columns).map(([field, key]) => `${field}=${oneLine(key)}`);
        note(`Columns: ${pairs.join(", ")}.`);
      }
      // Files that were joined repeat their header, and Markdown draws a line under it.
      if (names.every((name, at) => name === cells[at]) || cells.every((cell) => RULE.test(cell))) continue;
      if (cells.slice(keys.length).some(Boolean)) {
        const message = `has ${cells.length} cells under ${keys.length} headings. Put text that holds ${quote(header.separator)} in double quotes.`;
        throw faultAt(where, message);
      }
      const fields = Object.fromEntries(keys.map((key, at) => [key, cells[at] ?? ""]));
      // A data frame writes 12 as 12.0 in any column that has gaps.
      for (const key of [columns.id, columns.replyTo, columns.supersedes])
        if (key) fields[key] = fields[key]?.replace(/^(\d+)\.0$/, "$1") ?? "";
      for (const item of itemsOfRow(fields, columns, where, context)) yield item;
    }
  },
};

function findHeader(lines: readonly string[], chosen: ColumnMap): { index: number; separator: string } | undefined {
  for (const [index, line] of lines.slice(0, TITLE_LINES).entries()) {
    const separator = SEPARATORS.find((each) => namesMessage(line.split(each), chosen));
    if (separator) return { index, separator };
  }
  return undefined;
}

async function* recordsOf(file: TextFile, delimiter: string, titleLines: number): AsyncGenerator<TableRow> {
  const { parse } = await import("csv-parse");
  // Lines are counted as it parses, since the parser runs ahead of its reader, and drops what is unread when it fails.
  let line = titleLines + 1;
  const rowOf = ({ record, raw }: { record: string[]; raw: string }): TableRow => {
    const where = { file: file.name, line };
    line += raw.split("\n").length - 1;
    // A stray quotation mark may be let pass, but not one that swallowed the rows after it.
    if (record.some((cell) => cell.includes("\n") && !raw.includes(`"${cell.replaceAll('"', '""')}"`)))
      throw faultAt(where, UNCLOSED);
    return { cells: record.map((cell) => cell.trim()), where };
  };
  const parser = parse({ ...LENIENT, delimiter, max_record_size: READ_LIMITS.rowChars, on_record: rowOf as never });
  try {
    yield* pipeline(Readable.from(below(file, titleLines)), parser, () => {});
  } catch (error) {
    if (error instanceof MinutebookError) throw error;
    const { code } = error as { code?: string };
    if (code === "CSV_MAX_RECORD_SIZE") throw tooLong(file.name, line, READ_LIMITS.rowChars);
    const fault = code === "CSV_QUOTE_NOT_CLOSED" ? UNCLOSED : `is not valid CSV (${oneLine(messageOf(error))}).`;
    throw faultAt({ file: file.name, line }, fault);
  }
}

/** A title is cut off before parsing, since it need not be valid CSV. */
async function* below(file: TextFile, lines: number): AsyncGenerator<string> {
  let left = lines;
  for await (let chunk of file.chunks()) {
    for (; left > 0 && chunk.includes("\n"); left--) chunk = chunk.slice(chunk.indexOf("\n") + 1);
    if (left === 0 && chunk) yield chunk;
  }
}

function checkChosen(chosen: ColumnMap, keys: readonly string[], where: Where): void {
  for (const [field, key] of Object.entries(chosen)) {
    if (key === "" || keys.map(foldKey).includes(foldKey(key))) continue;
    throw faultAt(where, `--columns names ${quote(key)}, but the columns are ${keys.map(quote).join(", ")}.`, {
      field,
    });
  }
}

function noHeader(file: TextFile, lines: readonly string[]): Error {
  const separated = lines.findIndex((line) => /[,;\t|]/.test(line));
  const at = Math.max(0, separated);
  const message = `no header names a speaker and a text column; this line is ${quote(lines[at] ?? "")}. Add a header, or pass --columns speaker=NAME,text=NAME.`;
  return faultAt({ file: file.name, line: at + 1 }, message);
}
