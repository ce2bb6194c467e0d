// Everything is printed through this file, a line at a time, so that no text can carry a terminal escape or forge a line.
import { oneLine } from "@minutebook/core";
import { type Lines, linesOf } from "../show/words.js";
import { clearProgress } from "./progress.js";

const CHUNK_CHARS = 65_536;

/** Without a listener, a reader that has had enough, such as `head`, would crash the process. */
export function watchStreams(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || error.code === "ECONNRESET") return;
    notice(`The output could not be written (${error.message}).`);
    process.exitCode = 1;
  });
}

/** Prints as fast as the reader takes it, and gives false if the reader has gone. JSON stays valid: escapes are JSON's. */
export async function printLines(lines: Iterable<string> | AsyncIterable<string>): Promise<boolean> {
  let chunk = "";
  for await (const line of lines) {
    chunk += `${oneLine(line)}\n`;
    if (chunk.length < CHUNK_CHARS) continue;
    if (!(await write(chunk))) return false;
    chunk = "";
  }
  return chunk === "" || write(chunk);
}

function write(text: string): Promise<boolean> {
  clearProgress();
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}

/** For what a person must read and a pipe must not get. */
export function printAside(lines: Lines): void {
  clearProgress();
  for (const line of linesOf(lines)) process.stderr.write(`${oneLine(line)}\n`);
}

export function notice(text: string): void {
  clearProgress();
  process.stderr.write(`minutebook: ${oneLine(text)}\n`);
}
