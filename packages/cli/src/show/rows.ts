import {
  type DescribedEvent,
  describeEvent,
  type MessageInput,
  MinutebookError,
  type Participant,
  type Receipt,
  type RecordRow,
  showRef,
  some,
  type VerdictRow,
} from "@minutebook/core";
import { showDecision } from "./certificates.js";
import { type Lines, minute, section } from "./words.js";

export function showMessage(message: Omit<MessageInput, "type">): string {
  const { id, time, channel, speaker, speakerName, kind, audience, text } = message;
  const marks = [kind !== "speech" && kind?.replace("_", " "), audience && "private"].filter(Boolean);
  const who = `${speakerName ?? speaker}${marks.length > 0 ? ` (${marks.join(", ")})` : ""}`;
  return [time && minute(time), channel && `#${channel}`, `${who}: ${text}`, id && `[${id}]`]
    .filter(Boolean)
    .join("  ");
}

/** Records under their owners. Exports know people by ids such as U024BE7LH, so `people` gives the names to show. */
export function showRecords(records: readonly RecordRow[], people: readonly Participant[]): string[] {
  const names = new Map(people.map(({ id, name }) => [id, name]));
  const byOwner = new Map<string, string[]>();
  const texts = new Map(records.map(({ id, text }) => [id, text]));
  for (const { id, owner, source, layer, text, time, supports, status, outdatedBy = [], ...traits } of records) {
    const { kind = layer, subject, due, progress } = traits;
    const from = source !== owner && `from ${names.get(source) ?? source}`;
    const marks = [kind, progress, due && `due ${due}`, subject && `about ${subject}`, from, time.slice(0, 10)];
    const cited = some(supports.map(showRef), 5);
    const lines = byOwner.get(owner) ?? [];
    byOwner.set(owner, lines);
    lines.push(
      `${status === "current" ? "" : `(${status}) `}${text}  (${marks.filter(Boolean).join(", ")})  [${cited}]  ${id}`,
      ...outdatedBy.map((newer) => `  perhaps outdated by ${newer}${texts.has(newer) ? `: ${texts.get(newer)}` : ""}`),
    );
  }
  return [...byOwner].flatMap(([owner, lines]) => section(names.get(owner) ?? owner, lines));
}

export function showVerdict({ id, status, claim }: VerdictRow): string {
  return `${status.padEnd(9)}  ${claim}  [${id}]`;
}

export function showAppendReceipt(what: string, { id, seq, status }: Receipt): string {
  if (status === "erased")
    throw new MinutebookError("conflict", `The ${what} was not stored, since ${id} was erased. Use another id.`);
  return status === "accepted"
    ? `Recorded ${what} ${id} at seq ${seq}.`
    : `The ${what} ${id} was already there, at seq ${seq}.`;
}

export function showReadReceiptId({ receipt }: { receipt?: string }): Lines {
  return receipt && `Receipt: ${receipt}`;
}

export function showContext({ context }: { context?: string }): string[] {
  return context ? context.split("\n") : [];
}

export function showEvent(event: DescribedEvent): string {
  return `${event.seq}  ${event.type.padEnd(13)}  ${detailOf(event) ?? ""}  [${event.id}]`;
}

function detailOf(event: DescribedEvent): string | undefined {
  if (event.type === "message") return showMessage({ ...event, id: undefined });
  if (event.type === "certificate") return showDecision(event);
  return event.type === "record" ? `${event.owner}: ${event.text}` : (event.description ?? describeEvent(event));
}
