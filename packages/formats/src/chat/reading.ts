import { EVERYONE, type FileImportOptions, fileImportOptionsSchema, MinutebookError, validate } from "@minutebook/core";
import { checkEncoding } from "../files/encoding.js";
import { TimeReader } from "../time/reader.js";
import { parseColumnMap } from "./columns.js";
import { formatNamed } from "./detect.js";
import type { ChatOptions } from "./open.js";

/** Throws at an option that no file could be read with, before any is opened. */
export function chatOptionsOf(input: FileImportOptions): ChatOptions {
  const { columns, public: isPublic, ...options } = validate(fileImportOptionsSchema, input, "Options");
  if (isPublic && options.audience !== undefined && options.audience !== EVERYONE) {
    throw new MinutebookError("invalid", "--public and --audience contradict each other. Pass one.", {
      field: "public",
    });
  }
  new TimeReader(options);
  if (options.format !== undefined) formatNamed(options.format);
  if (options.encoding !== undefined) checkEncoding(options.encoding);
  const audience = isPublic ? EVERYONE : options.audience;
  return { ...options, audience, columns: columns === undefined ? undefined : parseColumnMap(columns) };
}
