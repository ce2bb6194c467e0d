import { oneLine } from "@minutebook/core";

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
