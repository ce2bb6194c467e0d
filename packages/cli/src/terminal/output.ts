// Everything is printed through this file, a line at a time, so that no text can carry a terminal escape or forge a line.
import { oneLine } from "@minutebook/core";
import { type Lines, linesOf } from "../show/words.js";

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
  printAside(`minutebook: ${text}`);
}

/** Quick work shows nothing. A terminal gets one line that is redrawn, a log file a new line now and then. */
const [QUIET_MS, REDRAW_MS, NEW_LINE_MS] = [1500, 100, 5000];

let dueMs = performance.now() + QUIET_MS;
let isDrawn = false;

export function showProgress(text: string): void {
  if (performance.now() < dueMs) return;
  const { stderr } = process;
  dueMs = performance.now() + (stderr.isTTY ? REDRAW_MS : NEW_LINE_MS);
  clearProgress();
  isDrawn = stderr.isTTY;
  stderr.write(isDrawn ? oneLine(text).slice(0, (stderr.columns || 80) - 1) : `${oneLine(text)}\n`);
}

export function showTask({ task, done, total }: { task: string; done: number; total: number }): void {
  showProgress(total ? `${task}: ${Math.floor((100 * done) / total)}%` : task);
}

export function clearProgress(): void {
  if (!isDrawn) return;
  process.stderr.cursorTo(0);
  process.stderr.clearLine(1);
  isDrawn = false;
}
