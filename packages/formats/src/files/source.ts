import { createReadStream } from "node:fs";
import { hasCode, messageOf, oneLine } from "@minutebook/core";
import { faultAt } from "../where.js";
import type { InputFile } from "./spool.js";

/** Bytes that can be read more than once: a file is checked whole before any of it is stored. */
export interface Source {
  /** What errors call it. */
  name: string;
  bytes(): AsyncIterable<Uint8Array>;
}

export function fileSource(path: InputFile, name = String(path)): Source {
  return {
    name,
    async *bytes() {
      try {
        yield* typeof path === "string" ? createReadStream(path) : path.bytes();
      } catch (error) {
        throw unreadable(name, error);
      }
    },
  };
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

/** The first chunk. */
export async function headOf(source: Source): Promise<Uint8Array> {
  for await (const chunk of source.bytes()) return chunk;
  return new Uint8Array();
}
