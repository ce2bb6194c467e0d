import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { type FileHandle, open, unlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasCode, messageOf, oneLine } from "@minutebook/core";
import { faultAt } from "../where.js";

const CHUNK_BYTES = 65_536;

/** A path, or what came through a pipe or a request. */
export type InputFile = string | Spool;

/**
 * A copy of a stream, to read twice. It loses its name before the first byte is written, so nothing is left on disk for
 * an erasure to miss, however the process ends.
 */
export class Spool {
  readonly handle: FileHandle;

  static async of(bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<Spool> {
    const path = join(tmpdir(), `minutebook-${randomUUID()}`);
    const handle = await open(path, "wx+", 0o600);
    try {
      await unlink(path);
      await writeFile(handle, bytes);
      return new Spool(handle);
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  private constructor(handle: FileHandle) {
    this.handle = handle;
  }

  async *bytes(): AsyncGenerator<Buffer> {
    for (let position = 0; ; ) {
      const { buffer, bytesRead } = await this.handle.read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES, position);
      if (bytesRead === 0) return;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  toString(): string {
    return "The input";
  }
}

export function bytesOf(path: InputFile): AsyncIterable<Buffer> {
  return typeof path === "string" ? createReadStream(path) : path.bytes();
}

export function unreadable(file: string, cause: unknown): Error {
  if (hasCode(cause, "invalid") || hasCode(cause, "too_large")) return cause;
  switch ((cause as NodeJS.ErrnoException).code) {
    case "ENOENT":
    case "ENOTDIR":
      return faultAt({ file }, "there is no such file. Check the path.", { code: "not_found", cause });
    case "EISDIR":
      return faultAt({ file }, "is a folder. Name a file in it.", { cause });
    case "EACCES":
    case "EPERM":
      return faultAt({ file }, "may not be read. Check its permissions.", { code: "forbidden", cause });
    default:
      return faultAt({ file }, `cannot be read (${oneLine(messageOf(cause))}).`, { cause });
  }
}
