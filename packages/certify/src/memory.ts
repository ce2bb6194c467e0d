import { oneLine } from "@minutebook/core";

/** One message of a memory. */
export interface Turn {
  /** The message's seq: short, so that citing it costs little. */
  source: number;
  speaker: string;
  /** The speaker's own calendar day, as 2026-03-01. */
  day?: string;
  text: string;
  /** The `source` of the message that it replies to, which may be in an earlier memory. */
  replyTo?: number;
}

/** A stretch of one conversation. */
export type Memory = readonly Turn[];

export const CHARS_A_TOKEN = 4;

/** A speaker as the start of a line, which ends at the first colon. */
export function labelOf(speaker: string): string {
  return oneLine(speaker).replaceAll(":", "∶").trim();
}

/**
 * What a compressor is given: a line `Speaker: text` for each message, and a line `@2026-03-01` at each new day. A
 * `cited` line starts with `[12] `, or with `[12 re 9] ` if it replies to another than the line before.
 */
export function transcriptOf(memory: Memory, cited = false): string {
  const lines: string[] = [];
  let today: string | undefined;
  for (const [at, { source, speaker, day, text, replyTo }] of memory.entries()) {
    if (day !== undefined && day !== today) lines.push(`@${day}`);
    today = day;
    const reply = replyTo === undefined || replyTo === (memory[at - 1]?.source ?? source - 1) ? "" : ` re ${replyTo}`;
    lines.push(`${cited ? `[${source}${reply}] ` : ""}${labelOf(speaker)}: ${oneLine(text)}`);
  }
  return lines.join("\n");
}

export function charsOf({ speaker, text }: Pick<Turn, "speaker" | "text">): number {
  return speaker.length + text.length + 3;
}

/** Cuts a conversation into memories, at the first message boundary past `tokens`. What is left over is not full. */
export function* cut<T>(
  turns: Iterable<T>,
  tokens: number,
  chars: (turn: T) => number,
): Generator<{ turns: T[]; full: boolean }> {
  let open: T[] = [];
  let size = 0;
  for (const turn of turns) {
    open.push(turn);
    size += chars(turn);
    if (size < tokens * CHARS_A_TOKEN && open.length < MOST_TURNS) continue;
    yield { turns: open, full: true };
    open = [];
    size = 0;
  }
  if (open.length > 0) yield { turns: open, full: false };
}

/** So that the ids of a memory always fit in one commit. */
const MOST_TURNS = 500;
