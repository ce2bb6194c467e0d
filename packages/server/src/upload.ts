import { type FileImportOptions, type FileImportResult, MinutebookError } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { chatOptionsOf, Spool } from "@minutebook/formats";

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A file is checked whole before any of it is stored, and a zip is read from its end. So it goes to disk first. */
export async function importUpload(
  space: Space,
  bytes: Bytes,
  { name = "The file", ...options }: FileImportOptions,
  { mostBytes, beforeStoring }: { mostBytes: number; beforeStoring(): Promise<unknown> },
): Promise<FileImportResult> {
  chatOptionsOf(options);
  const spool = await Spool.of(upTo(mostBytes, bytes));
  try {
    await beforeStoring();
    return await space.importFile(spool, { ...options, name });
  } finally {
    await spool.close();
  }
}

async function* upTo(mostBytes: number, bytes: Bytes): AsyncGenerator<Uint8Array> {
  let length = 0;
  for await (const chunk of bytes) {
    length += chunk.length;
    if (length > mostBytes) {
      const message = `The file is over the limit of ${mostBytes} bytes. Zip it, or use "minutebook import" on the server.`;
      throw new MinutebookError("too_large", message);
    }
    yield chunk;
  }
}
