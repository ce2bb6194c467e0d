import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { MinutebookError, messageOf, validate } from "@minutebook/core";
import { syncFolder } from "@minutebook/store";
import { z } from "zod";
import type { BookServices } from "../handle.js";
import { KEY_FILE } from "./signing.js";

/** Copies the log, and the signing key if the store holds it, to a new data folder. Views and vectors are made again. */
export async function backup(
  { data, replica: { log }, eraser }: BookServices<"replica" | "eraser">,
  target: string,
): Promise<{ folder: string }> {
  const folder = resolve(validate(z.string().min(1), target, "The folder of the backup"));
  if (!log.copyTo) {
    const message =
      'This log is not in the data folder. Back it up with its own tools, or "minutebook export" each space.';
    throw new MinutebookError("invalid", message);
  }
  const unfinished = `${folder}.unfinished-${randomUUID()}`;
  try {
    checkTarget(data, folder);
    await eraser.finish();
    mkdirSync(unfinished, { recursive: true, mode: 0o700 });
    await log.copyTo(join(unfinished, "log"));
    if (existsSync(join(data, KEY_FILE))) copyFileSync(join(data, KEY_FILE), join(unfinished, KEY_FILE));
    if (existsSync(folder)) rmdirSync(folder);
    renameSync(unfinished, folder);
    syncFolder(dirname(folder));
    return { folder };
  } catch (cause) {
    if (existsSync(unfinished)) rmSync(unfinished, { recursive: true, force: true });
    if (cause instanceof MinutebookError) throw cause;
    const message = `Cannot back up to ${folder}: ${messageOf(cause)}. Check the path, its permissions and free space.`;
    throw new MinutebookError("unavailable", message, { cause });
  }
}

function checkTarget(data: string, folder: string): void {
  const way = relative(realpathSync(data), realOf(folder));
  if (way.split(sep)[0] !== ".." && !isAbsolute(way)) {
    throw new MinutebookError(
      "invalid",
      `${folder} is inside the store, where it would keep erased words. Choose another.`,
    );
  }
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw new MinutebookError("conflict", `${folder} is not empty. Choose a new folder.`);
  }
}

function realOf(path: string): string {
  return existsSync(path) || dirname(path) === path ? realpathSync(path) : join(realOf(dirname(path)), basename(path));
}
