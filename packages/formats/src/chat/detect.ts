import { stripVTControlCharacters } from "node:util";
import { MinutebookError, quote } from "@minutebook/core";
import { CHAT_FORMATS } from "../chats/index.js";
import { messageLayout } from "../chats/native.js";
import type { Bundle } from "../files/bundle.js";
import type { Source } from "../files/source.js";
import { startOf, type TextFile } from "../files/text.js";
import { jsonRows } from "../json/rows.js";
import type { Fields } from "../json/values.js";
import { READ_LIMITS } from "../limits.js";
import { faultAt } from "../where.js";
import type { ColumnMap } from "./columns.js";
import type { ChatFormat, Sample } from "./format.js";

const SAMPLE_CHARS = 65_536;
/** A bracket alone is not enough: "[12:30] Ana: hi" starts with one. */
const JSON_START = /^(?:\s|(?:#|\/\/|```).*\n)*(?:\{|\[\s*(?:[[{\]]|$))/;

export const FORMAT_NAMES: readonly string[] = CHAT_FORMATS.map(({ name }) => name);

export function formatNamed(name: string): ChatFormat {
  const lower = name.toLowerCase();
  const format = CHAT_FORMATS.find(
    (each) => each.name === ({ jsonl: "json", tsv: "csv", webvtt: "vtt" }[lower] ?? lower),
  );
  if (format) return format;
  throw new MinutebookError("invalid", `--format must be one of ${FORMAT_NAMES.join(", ")}, not ${quote(name)}.`);
}

export async function detectFormat(file: TextFile, columns: ColumnMap): Promise<ChatFormat> {
  const start = await startOf(file, SAMPLE_CHARS);
  const lines = start
    .split("\n")
    .filter((line) => line.trim() !== "")
    .slice(0, 400);
  const sample: Sample = {
    name: file.name,
    columns,
    lines: lines.map((line) => stripVTControlCharacters(line.slice(0, 4096))),
  };
  if (lines.length === 0 || JSON_START.test(start) || /\.(?:jsonl?|ndjson)$/i.test(file.name)) {
    sample.json = { fields: {}, wrapper: {} };
    // Only a conversation with an assistant may be larger than a row.
    const maxChars = /"(?:mapping|create_time|chat_messages)"/.test(start)
      ? READ_LIMITS.documentChars
      : READ_LIMITS.rowChars;
    const layout = messageLayout(columns);
    // A record of an agent's session may have "data", and is no wrapper for that.
    const isRow = (fields: Fields): boolean => ("sessionId" in fields && "uuid" in fields) || layout.isRow(fields);
    for await (const { fields, wrapper = {} } of jsonRows(file, { ...layout, isRow, maxChars })) {
      sample.json = { fields, wrapper };
      break;
    }
    sample.lines = [];
  }
  const format = CHAT_FORMATS.find((each) => each.recognises(sample));
  if (format) return format;
  const message = `is not in a chat format that can be recognised. Name it with --format (${FORMAT_NAMES.join(", ")}); for a table, name its columns with --columns speaker=NAME,text=NAME.`;
  throw faultAt({ file: file.name }, message);
}

export interface Member {
  source: Source;
  beside: Bundle;
  format?: ChatFormat;
}

/** The chats of a folder or an archive: the main files of a known export, or else every text file. */
export function membersOf(bundle: Bundle, chosen: ChatFormat | undefined): Member[] {
  for (const format of chosen ? [chosen] : CHAT_FORMATS) {
    const members = (format.mainFiles?.([...bundle.keys()]) ?? []).flatMap((path): Member[] => {
      const folder = path.slice(0, path.lastIndexOf("/") + 1);
      const source = bundle.get(path);
      if (!source) return [];
      const below = format.readsFolder ? [...bundle].filter(([other]) => other.startsWith(folder)) : [];
      const beside = new Map(below.map(([other, each]) => [other.slice(folder.length), each]));
      // The nearest companion, in this folder or above it.
      for (const { index } of folder.matchAll(/^|(?<=\/)/g)) {
        const companion = format.companion && bundle.get(folder.slice(0, index) + format.companion);
        if (companion) beside.set(format.companion as string, companion);
      }
      // A name such as result.json proves nothing, so the content still decides.
      return [{ source, beside, format: format.readsFolder ? format : chosen }];
    });
    if (members.length > 0) return members;
  }
  return [...bundle.values()].map((source) => ({ source, format: chosen, beside: new Map() }));
}
