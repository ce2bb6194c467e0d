// What is derived reaches prompts that never asked for it, so a secret must stay in the message that told it.
import { type Span, shapedSecrets } from "./shapes.js";
import { toldSecrets } from "./told.js";

const MASK = "[secret]";

/** In order of their starts. `before` is the text of the message that this one follows. */
export function secretsIn(text: string, before?: string): Span[] {
  const spans = [...shapedSecrets(text), ...toldSecrets(text, before)];
  return spans.filter(([start]) => !text.startsWith(MASK, start)).sort((a, b) => a[0] - b[0]);
}

/** A text, or a stretch of it, with a mask in place of each span. */
export function withMasks(text: string, spans: readonly Span[], [from, to]: Span = [0, text.length]): string {
  let masked = "";
  let done = from;
  for (const [start, end] of spans) {
    if (end <= done || start >= to) continue;
    if (start >= done || masked === "") masked += text.slice(done, start) + MASK;
    done = end;
  }
  return masked + text.slice(done, to);
}

export function maskSecrets(text: string, before?: string): string {
  return withMasks(text, secretsIn(text, before));
}

/** A run of messages as a Writer is shown it. */
export function maskMessages<M extends { text: string }>(messages: readonly M[], before?: M): M[] {
  return messages.map((row, at) => ({ ...row, text: maskSecrets(row.text, (messages[at - 1] ?? before)?.text) }));
}

const WORDED = ["text", "subject", "matter"];

/** A Writer may also take a secret from an older record, or from anywhere else that it can reach. */
export function maskRecord<R extends object>(record: R): R {
  const worded = Object.entries(record).filter(([field, value]) => WORDED.includes(field) && typeof value === "string");
  return { ...record, ...Object.fromEntries(worded.map(([field, value]) => [field, maskSecrets(value)])) };
}
