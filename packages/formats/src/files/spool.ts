import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const CHUNK_BYTES = 65_536;

/**
 * A copy of a stream, since a file is checked whole before it is stored and so read twice. It loses its name before the
 * first byte is written, so nothing is left on disk for an erasure to miss, however the process ends.
 */
export class Spool {
  readonly handle: FileHandle;

  static async of(bytes: AsyncIterable<Uint8Array>): Promise<Spool> {
    const path = join(tmpdir(), `minutebook-${randomUUID()}`);
    const handle = await open(path, "wx+", 0o600);
    try {
      await unlink(path);
      for await (const chunk of bytes) await handle.appendFile(chunk);
      return new Spool(handle);
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  private constructor(handle: FileHandle) {
    this.handle = handle;
  }

  async *bytes(): AsyncGenerator<Uint8Array> {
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

/** A path, or what came through a pipe or a request. */
export type InputFile = string | Spool;
