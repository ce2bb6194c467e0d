/*
 * All that people wrote stands inside a JSON string. So no text, name or id can end its line, close its quotes, or pass
 * for another item, speaker, heading or turn of a chat template.
 */
import {
  GROUP,
  type MessageRow,
  promptString,
  type RecallRow,
  type RecordRow,
  type Ref,
  showRef,
  type VerdictRow,
  withoutTurnMarks,
} from "@minutebook/core";
import { type Lens, type Passage, type Roster, rosterOf } from "@minutebook/views";
import { markFor } from "./marks.js";
import type { Quotation } from "./quotation.js";
import { SecretFilter } from "./secrets.js";

const PLAIN_ID = /^(?:[\w.:/@+~=-]+|\^\d+)$/;
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .'_@-]*$/u;
/** Between angle brackets, any other identity could be a tag. */
const SERIAL_ID = /^[A-Za-z]?\d\w*$/;
const MOST_CITES = 8;
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/** An item in its parts, which a layout may leave out or add to. */
export interface Words {
  mark: string;
  /** Whose it is. */
  who: string;
  notes: string[];
  text: string;
}

/** By the speaker's own clock and weekday, which "tonight" and "last Friday" in their words are relative to. */
export interface Stamp {
  day: string;
  clock: string;
  zone: string;
}

export function stampOf({ time, utcOffsetMinutes: offset = 0 }: Pick<MessageRow, "time" | "utcOffsetMinutes">): Stamp {
  const local = new Date(Date.parse(time) + offset * 60_000);
  const [date, clock = ""] = (offset === 0 ? time : local.toISOString()).split("T");
  const minutes = Math.abs(offset) % 60 ? `:${String(Math.abs(offset) % 60).padStart(2, "0")}` : "";
  const zone = offset === 0 ? "UTC" : `UTC${offset < 0 ? "-" : "+"}${Math.floor(Math.abs(offset) / 60)}${minutes}`;
  return { day: `${WEEKDAYS[local.getUTCDay()]} ${date}`, clock: clock.slice(0, 5), zone };
}

export function lineOf({ mark, who, notes, text }: Words, when = "", more: readonly string[] = []): string {
  const all = [...more, ...notes];
  const head = [when, who, all.length > 0 ? `(${all.join(", ")})` : ""].filter(Boolean).join(" ");
  return `[${mark}] ${head && `${head}: `}${text}`;
}

export function inChannel(channel: string): string {
  return `in ${name(channel)}`;
}

function id(text: string): string {
  return PLAIN_ID.test(text) && withoutTurnMarks(`[${text}]`) === `[${text}]` ? text : promptString(text);
}

function name(text: string): string {
  return PLAIN_NAME.test(text) ? text : promptString(text);
}

export class Lines {
  readonly #lens: Lens;
  readonly #roster: Roster;
  readonly #secrets: SecretFilter | undefined;
  readonly #prefix: string;

  /**
   * With the terms that were `asked` for, even none, all other secrets are masked. `label` names the space in every
   * mark, for a text that draws on several.
   */
  constructor(lens: Lens, asked?: Iterable<string>, label?: string) {
    this.#secrets = asked && new SecretFilter(lens, asked);
    this.#prefix = label === undefined ? "" : `${label}#`;
    this.#lens = lens;
    this.#roster = lens.once(rosterOf);
  }

  mark(row: { id: string; seq: number }): string {
    return this.#prefix + id(markFor(this.#lens, row));
  }

  /** A line that stands alone. `length` cuts the text shorter than its passage. */
  message(message: MessageRow & { passage?: Passage }, length = Infinity): string {
    const { start = 0, end = message.text.length } = message.passage ?? {};
    const { day, clock, zone } = stampOf(message);
    const words = this.said(message, { start, end: Math.min(end, start + length) });
    return lineOf(words, `${day} ${clock} ${zone}`, message.channel === undefined ? [] : [inChannel(message.channel)]);
  }

  said(message: MessageRow, { start, end }: Passage): Words {
    const { text, kind, audience } = message;
    return {
      mark: this.mark(message),
      who: this.#person(message.speaker),
      notes: [...(kind === "speech" ? [] : [kind.replace("_", " ")]), ...(audience ? ["private"] : [])],
      text: promptString(`${start > 0 ? "…" : ""}${this.#part(message, start, end)}${end < text.length ? "…" : ""}`),
    };
  }

  /** A record that quotes is shown as its speaker's words, and any other with whom it is about and what it cites. */
  record(record: RecordRow, message: MessageRow, quotation: Quotation | undefined): Words {
    const { owner, source, due, progress } = record;
    const about = `about ${owner === GROUP ? "the group" : this.#person(owner)}`;
    const dates = (quotation?.days ?? []).filter((day) => !due || !day.endsWith(due));
    const notes = [
      ...(progress && progress !== "open" ? [progress] : due ? [`due ${due}`] : []),
      ...dates,
      ...(message.audience ? ["private"] : []),
    ];
    const mark = this.mark(record);
    if (!quotation) {
      const text = `${promptString(this.#part(record))} ${this.#cites(record.supports)}`;
      return { mark, who: `${about}, said by ${this.#person(source)}`, notes, text };
    }
    const { start, end, leansOn } = quotation;
    return {
      mark,
      who: this.#person(message.speaker),
      notes: owner === GROUP || owner === message.speaker ? notes : [about, ...notes],
      text:
        promptString(this.#part(message, start, end)) +
        (leansOn ? ` (${leansOn.how} ${promptString(leansOn.text)})` : ""),
    };
  }

  /** A verdict keeps its whole id, which is what `requires` takes. */
  verdict(verdict: VerdictRow): Words {
    // With alternatives, the first set of supports may be the one that has fallen.
    const grounds = verdict.alternatives?.length ? [] : [...verdict.supports, ...(verdict.lateSupports ?? [])];
    const text = `${promptString(this.#part({ seq: verdict.seq, text: verdict.claim }))}${grounds.length ? ` ${this.#cites(grounds)}` : ""}`;
    return { mark: this.#prefix + id(verdict.id), who: "", notes: [], text };
  }

  gap(row: RecallRow): string {
    return `- ${this.#person(row.id)}: ${row.status === "did_not_speak" ? "did not speak" : "nothing found"}`;
  }

  ref(ref: Ref): string {
    const entry = "id" in ref ? this.#lens.find(ref.id) : undefined;
    return entry?.type === "message" || entry?.type === "record" ? this.mark(entry) : id(showRef(ref));
  }

  #part(row: Pick<MessageRow, "seq" | "text">, start = 0, end = row.text.length): string {
    return this.#secrets?.shown(row, { start, end }) ?? row.text.slice(start, end);
  }

  #cites(refs: readonly Ref[]): string {
    const shown = refs.slice(0, MOST_CITES).map((ref) => this.ref(ref));
    return `(from ${shown.join(", ")}${refs.length > MOST_CITES ? ", …" : ""})`;
  }

  /** Anyone can choose a display name, so one that another participant bears is shown with the identity. */
  #person(identity: string): string {
    const shown = this.#roster.nameOf(identity);
    const shared = shown !== identity && this.#roster.bearersOf(shown) > 1;
    if (!shared) return name(shown);
    return `${name(shown)} <${SERIAL_ID.test(identity) ? identity : promptString(identity)}>`;
  }
}
