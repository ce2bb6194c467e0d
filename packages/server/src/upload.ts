import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type FileImportOptions, type FileImportResult, MinutebookError } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { chatOptionsOf } from "@minutebook/formats";

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A file is checked whole before any of it is stored, and a zip is read from its end. So it goes to disk first. */
export async function importUpload(
  space: Space,
  bytes: Bytes,
  { name = "The file", ...options }: FileImportOptions,
  { mostBytes, beforeStoring }: { mostBytes: number; beforeStoring(): Promise<unknown> },
): Promise<FileImportResult> {
  chatOptionsOf(options);
  const folder = await mkdtemp(join(tmpdir(), "minutebook-"));
  try {
    const path = join(folder, "upload");
    await pipeline(upTo(mostBytes, bytes), createWriteStream(path, { mode: 0o600 }));
    await beforeStoring();
    return await space.importFile(path, { ...options, name });
  } finally {
    await rm(folder, { recursive: true, force: true });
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
