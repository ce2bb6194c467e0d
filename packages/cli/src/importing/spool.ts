import { createReadStream, statSync } from "node:fs";
import type { InputFile } from "@minutebook/formats";
import { notice } from "../terminal/output.js";

export interface Input {
  path: InputFile;
  /** What errors call it. */
  name: string;
}

/** A file is checked whole before it is stored, and so read twice. A pipe is first copied. */
export async function inputOf(argument: string): Promise<Input> {
  const isStdin = argument === "-" || argument === "/dev/stdin";
  if (!isStdin && !isPipe(argument)) return { path: argument, name: argument };
  if (isStdin && process.stdin.isTTY) notice("Reading standard input. End it with Ctrl-D.");
  const { Spool } = await import("@minutebook/formats");
  const path = await Spool.of(isStdin ? process.stdin : createReadStream(argument));
  process.once("beforeExit", () => path.close());
  return { path, name: isStdin ? "standard input" : argument };
}

function isPipe(path: string): boolean {
  try {
    return statSync(path).isFIFO();
  } catch {
    // The reader says what is wrong with the path.
    return false;
  }
}
