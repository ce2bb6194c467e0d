import { EVERYONE, type FileImportOptions, fileImportOptionsSchema, MinutebookError, validate } from "@minutebook/core";
import { checkEncoding } from "../files/text.js";
import { zoneNamed } from "../time/zone.js";
import { type ColumnMap, parseColumnMap } from "./columns.js";
import { formatNamed } from "./detect.js";

export interface ChatOptions extends Omit<FileImportOptions, "columns" | "public"> {
  columns?: ColumnMap;
  /** Called now and then while the files are checked. */
  onChecked?(messages: number): void;
}

/** Throws at an option that no file could be read with, before any is opened. */
export function chatOptionsOf(input: FileImportOptions): ChatOptions {
  const { columns, public: isPublic, ...options } = validate(fileImportOptionsSchema, input, "Options");
  if (isPublic && options.audience !== undefined && options.audience !== EVERYONE) {
    const message = "--public and --audience contradict each other. Pass one.";
    throw new MinutebookError("invalid", message, { field: "public" });
  }
  if (options.timezone !== undefined) zoneNamed(options.timezone);
  if (options.format !== undefined) formatNamed(options.format);
  if (options.encoding !== undefined) checkEncoding(options.encoding);
  const audience = isPublic ? EVERYONE : options.audience;
  return { ...options, audience, columns: columns === undefined ? undefined : parseColumnMap(columns) };
}
