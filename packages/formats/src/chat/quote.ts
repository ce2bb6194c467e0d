/** Marks words that the sender passes on. They stay searchable, and no Writer takes them for the sender's own. */
export function quoted(text: string): string {
  return text.trim() === "" ? "" : text.trim().replace(/^/gm, "> ");
}

export function forwarded(text: string, from?: string): string {
  return text.trim() && quoted(`Forwarded${from ? ` from ${from}` : ""}:\n${text.trim()}`);
}

/** In Slack and Discord, `>>>` quotes all that follows it. In a block of code it is Python's prompt. */
export function markLongQuote(text: string): string {
  const start = [...text.matchAll(/```[\s\S]*?```|^>>> ?/gm)].find(([match]) => match.startsWith(">"));
  return start ? text.slice(0, start.index) + quoted(text.slice(start.index + start[0].length)) : text;
}

/** The parts that say something, one under the other. */
export function stacked(parts: readonly unknown[]): string {
  return parts.filter((part) => typeof part === "string" && part.trim() !== "").join("\n");
}
