/*
 * One item is one line, and all that people wrote stands inside a JSON string. So no text, name or id can end its
 * line, close its quotes, or pass for another item, speaker, heading or turn of a chat template.
 */
import {
  GROUP,
  promptString,
  type RecalledMessage,
  type RecallRow,
  type RecordRow,
  showRef,
  type VerdictRow,
  withoutTurnMarks,
} from "@minutebook/core";
import type { Roster } from "@minutebook/views";

const PLAIN_ID = /^[\w.:/@+~=-]+$/;
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .'_@-]*$/u;
/** Between angle brackets, any other identity could be a tag. */
const SERIAL_ID = /^[A-Za-z]?\d\w*$/;
const MOST_CITES = 8;
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

function id(text: string): string {
  return PLAIN_ID.test(text) && withoutTurnMarks(`[${text}]`) === `[${text}]` ? text : promptString(text);
}

function name(text: string): string {
  return PLAIN_NAME.test(text) ? text : promptString(text);
}

function cites(refs: readonly string[]): string {
  return `(from ${refs.slice(0, MOST_CITES).map(id).join(", ")}${refs.length > MOST_CITES ? ", …" : ""})`;
}

export class Lines {
  readonly #roster: Roster;

  constructor(roster: Roster) {
    this.#roster = roster;
  }

  /** `length` cuts the text shorter than its passage. */
  message(message: RecalledMessage, length = Infinity): string {
    const { start = 0, end: whole = message.text.length } = message.passage ?? {};
    const end = Math.min(whole, start + length);
    const text = `${start > 0 ? "…" : ""}${message.text.slice(start, end)}${end < message.text.length ? "…" : ""}`;
    // The speaker's own clock and weekday, which "tonight" and "last Friday" in the text are relative to.
    const local = new Date(Date.parse(message.time) + (message.utcOffsetMinutes ?? 0) * 60_000);
    const time = `${WEEKDAYS[local.getUTCDay()]} ${local.toISOString().slice(0, 16).replace("T", " ")}`;
    const notes = [
      ...(message.kind === "speech" ? [] : [message.kind.replace("_", " ")]),
      ...(message.channel === undefined ? [] : [`in ${name(message.channel)}`]),
      ...(message.audience ? ["private"] : []),
    ];
    return `[${id(message.id)}] ${time} ${this.#person(message.speaker)}${notes.length ? ` (${notes.join(", ")})` : ""}: ${promptString(text)}`;
  }

  record(record: RecordRow): string {
    const owner = record.owner === GROUP ? "the group" : this.#person(record.owner);
    const status = record.status === "current" ? "" : " (no longer current)";
    const about = `about ${owner}, said by ${this.#person(record.source)}${status}`;
    return `[${id(record.id)}] ${record.time.slice(0, 10)} ${about}: ${promptString(record.text)} ${cites(record.supports.map(showRef))}`;
  }

  verdict(verdict: VerdictRow): string {
    // With alternatives, the first set of supports may be the one that has fallen.
    const grounds = verdict.alternatives?.length ? [] : [...verdict.supports, ...(verdict.lateSupports ?? [])];
    return `[${id(verdict.id)}] ${promptString(verdict.claim)}${grounds.length ? ` ${cites(grounds.map(showRef))}` : ""}`;
  }

  gap(row: RecallRow): string {
    return `- ${this.#person(row.id)}: ${row.status === "did_not_speak" ? "did not speak" : "nothing found"}`;
  }

  /** Anyone can choose a display name, so one that another participant bears is shown with the identity. */
  #person(identity: string): string {
    const shown = this.#roster.nameOf(identity);
    const shared = shown !== identity && this.#roster.bearersOf(shown) > 1;
    if (!shared) return name(shown);
    return `${name(shown)} <${SERIAL_ID.test(identity) ? identity : promptString(identity)}>`;
  }
}
