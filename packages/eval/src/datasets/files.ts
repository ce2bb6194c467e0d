import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { MinutebookError, messageOf, oneLine, validate } from "@minutebook/core";
import type { z } from "zod";

/** The file itself, or the files at any depth under the folder, in a fixed order. */
export function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new MinutebookError("not_found", `${oneLine(path)} does not exist. Check the path.`);
  if (!stats.isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith("."))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => (entry.isDirectory() ? filesAt(join(path, entry.name)) : [join(path, entry.name)]));
}

export function stemOf(path: string): string {
  return basename(path, extname(path));
}

export function folderOf(file: string): string {
  return basename(dirname(resolve(file)));
}

export function readJson<S extends z.ZodType>(path: string, schema: S): z.output<S> {
  return validate(schema, parse(readText(path), oneLine(path)), oneLine(path));
}

export function readJsonLines<S extends z.ZodType>(path: string, schema: S): z.output<S>[] {
  return readText(path)
    .split(/\r\n?|\n/)
    .flatMap((line, at) => {
      const where = `${oneLine(path)}, line ${at + 1}`;
      return line.trim() ? [validate(schema, parse(line, where), where)] : [];
    });
}

export function readText(path: string): string {
  try {
    const bytes = readFileSync(path);
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const code = (error as NodeJS.ErrnoException).code === "ENOENT" ? "not_found" : "invalid";
    throw new MinutebookError(code, `${oneLine(path)} cannot be read: ${oneLine(messageOf(error))}.`, { cause: error });
  }
}

function parse(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new MinutebookError("invalid", `${where} is not JSON: ${oneLine(messageOf(error))}.`, { cause: error });
  }
}
