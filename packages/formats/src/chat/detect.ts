import { stripVTControlCharacters } from "node:util";
import { MinutebookError, quote } from "@minutebook/core";
import { CHAT_FORMATS } from "../chats/index.js";
import { messageLayout } from "../chats/native.js";
import type { Bundle } from "../files/bundle.js";
import { startOf, type TextFile } from "../files/text.js";
import { jsonRows } from "../json/rows.js";
import type { Fields } from "../json/values.js";
import { READ_LIMITS } from "../limits.js";
import { faultAt } from "../where.js";
import type { ColumnMap } from "./columns.js";
import type { ChatFormat, Context, Sample } from "./format.js";

const SAMPLE_CHARS = 65_536;
/** A bracket alone is not enough: "[12:30] Ana: hi" starts with one. */
const JSON_START = /^(?:\s|(?:#|\/\/|```).*\n)*(?:\{|\[\s*(?:[[{\]]|$))/;
const OTHER_NAMES: Record<string, string> = { jsonl: "json", tsv: "csv", webvtt: "vtt" };

export const FORMAT_NAMES: readonly string[] = CHAT_FORMATS.map(({ name }) => name);

export function formatNamed(name: string): ChatFormat {
  const format = CHAT_FORMATS.find((each) => each.name === (OTHER_NAMES[name.toLowerCase()] ?? name.toLowerCase()));
  if (format) return format;
  throw new MinutebookError("invalid", `--format must be one of ${FORMAT_NAMES.join(", ")}, not ${quote(name)}.`);
}

async function sampleOf(file: TextFile, columns: ColumnMap): Promise<Sample> {
  const start = await startOf(file, SAMPLE_CHARS);
  const sample: Sample = { name: file.name, columns, lines: [], row: {}, wrapper: {} };
  if (!JSON_START.test(start) && !/\.(?:jsonl?|ndjson)$/i.test(file.name)) {
    const lines = start.split("\n").filter((line) => line.trim() !== "");
    return { ...sample, lines: lines.slice(0, 400).map((line) => stripVTControlCharacters(line.slice(0, 4096))) };
  }
  // Only a conversation with an assistant may be larger than a row.
  const maxChars = READ_LIMITS[/"(?:mapping|create_time|chat_messages)"/.test(start) ? "documentChars" : "rowChars"];
  const layout = messageLayout(columns);
  // A record of an agent's session may have "data", and is no wrapper for that.
  const isRow = (fields: Fields): boolean => ("sessionId" in fields && "uuid" in fields) || layout.isRow(fields);
  for await (const { fields, wrapper = {} } of jsonRows(file, { ...layout, isRow, maxChars }))
    return { ...sample, row: fields, wrapper };
  return sample;
}

export async function detectFormat(file: TextFile, columns: ColumnMap): Promise<ChatFormat> {
  const sample = await sampleOf(file, columns);
  const format = CHAT_FORMATS.find((each) => each.recognises(sample));
  if (format) return format;
  const message = `is not in a chat format that can be recognised. Name it with --format (${FORMAT_NAMES.join(", ")}); for a table, name its columns with --columns speaker=NAME,text=NAME.`;
  throw faultAt({ file: file.name }, message);
}

export interface Member extends Pick<Context, "bundle" | "folder"> {
  file: TextFile;
  format?: ChatFormat;
}

/** The chats of a folder or an archive: the main files of a known export, or else every text file. */
export function membersOf(bundle: Bundle, chosen: ChatFormat | undefined): Member[] {
  for (const format of chosen ? [chosen] : CHAT_FORMATS) {
    const members = (format.mainFiles?.([...bundle.keys()]) ?? []).map((path) => ({
      file: bundle.get(path) as TextFile,
      bundle,
      folder: path.replace(/[^/]*$/, ""),
      // A name such as result.json proves nothing, so the content still decides.
      format: format.readsFolder ? format : chosen,
    }));
    if (members.length > 0) return members;
  }
  return [...bundle.values()].map((file) => ({ file, format: chosen, bundle: new Map(), folder: "" }));
}
