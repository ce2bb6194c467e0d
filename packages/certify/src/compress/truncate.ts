import type { Compressor } from "./compressor.js";

const DAY = /^@\d{4}-\d\d-\d\d$/;

/** Keeps the start, up to a whole word. The baseline: it is what a full context window does. */
export const truncate: Compressor = {
  name: "truncate",
  version: "1",
  compress: (text) => truncateTo(text, Math.floor(text.length / 3)),
};

export function truncateTo(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const end = Math.max(text.lastIndexOf(" ", chars), text.lastIndexOf("\n", chars));
  if (end > 0) return text.slice(0, end);
  // Part of a day's line would read as a code that nobody said.
  const [line = ""] = text.split("\n", 1);
  return DAY.test(line) ? line : text.slice(0, Math.max(1, chars));
}
