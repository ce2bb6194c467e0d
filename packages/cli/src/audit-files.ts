import { existsSync, readFileSync, statSync } from "node:fs";
import {
  type Checkpoint,
  checkpointSchema,
  MinutebookError,
  messageOf,
  quote,
  tryJson,
  validate,
} from "@minutebook/core";
import type { z } from "zod";
import { text, withVariables } from "./flags.js";

/** More than a proof with the longest body. */
const MAX_BYTES = 8_000_000;

export const PUBLIC_KEY = withVariables({ publicKey: text("hex|file", "Who must have signed the checkpoint.") });

export function readPublicKey(given: string | undefined): string | undefined {
  if (given === undefined || /^[0-9a-f]{64}$/i.test(given)) return given?.toLowerCase();
  if (existsSync(given)) return readText(given);
  throw new MinutebookError("invalid", `--public-key ${quote(given)} is neither 64 hexadecimal digits nor a file.`);
}

export function readCheckpoint(path: string | undefined): Checkpoint | undefined {
  return path === undefined ? undefined : readJson(path, checkpointSchema, "checkpoint");
}

export function readJson<T>(path: string, schema: z.ZodType<T>, what: string): T {
  const value = tryJson(readText(path));
  if (value === undefined) throw new MinutebookError("invalid", `${path} is not a ${what}: it is not JSON.`);
  return validate(schema, value, `${path} is not a ${what}`);
}

/** A shell's `>` writes UTF-16 in Windows PowerShell. */
function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error("it is too large");
    const bytes = readFileSync(path);
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
  } catch (cause) {
    throw new MinutebookError("invalid", `Cannot read ${path}: ${messageOf(cause)}.`, { cause });
  }
}
