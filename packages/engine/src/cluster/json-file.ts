import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { MinutebookError, messageOf } from "@minutebook/core";
import type { z } from "zod";

/** Reads a small JSON file that a node can do without. Undefined if it is missing or makes no sense. */
export function readJsonFile<T>(file: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

/** A reader sees the old file or the new one, never part of either. */
export function writeJsonFile(file: string, value: unknown): void {
  const unfinished = `${file}.${randomUUID()}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(unfinished, `${JSON.stringify(value)}\n`);
    renameSync(unfinished, file);
  } catch (cause) {
    const message = `Cannot write ${file}: ${messageOf(cause)}. Check the path, its permissions and free space.`;
    throw new MinutebookError("unavailable", message, { cause });
  }
}
