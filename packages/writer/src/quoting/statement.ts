/*
 * A record quotes. Its text is the speaker's own sentences, then what they need to stand alone:
 *
 *   Dana: “me” (after Priya: “who has LW-219?”)
 *   Priya: “make it 4” (amending Priya: “retro is Friday 3pm”)
 *   Marco: “I'll add the index by Thursday” [Thursday = 2026-03-05]
 */
import { GROUP, type Layer, type MessageRow, type RecordKind } from "@minutebook/core";
import type { Content } from "../actions.js";
import { daysIn } from "./dates.js";

export type Spoken = Pick<MessageRow, "id" | "speaker" | "speakerName" | "text" | "time" | "utcOffsetMinutes">;

export interface Quotation {
  message: Spoken;
  /** A part of its text. */
  text: string;
}

/** What a Writer found worth keeping. */
export interface Statement {
  said: Quotation;
  /** The words of an earlier message that it answers or refers to. */
  after?: Quotation;
  owner: string;
  kind: RecordKind;
  subject?: string;
}

/** The earlier record without whose words a statement cannot be understood. */
type Amended = { text: string; supports: readonly string[] };

export type QuotedRecord = Content & { supports: string[]; quotes: { message: string; text: string }[] };

const DATE_NOTE = / \[[^[\]]+ = \d{4}-\d\d-\d\d\]/g;
const CONTEXT = /(?<=[”\]]) \((?:after|amending) /;

export function recordOf({ said, after, owner, kind, subject }: Statement, amended?: Amended): QuotedRecord {
  const source = said.message.speaker;
  const isPromise = kind === "commitment";
  const quoted = after && !amended ? [said, after] : [said];
  const days = quoted.map(({ text, message }) => daysIn(text, message, isPromise));
  const [own, earlier] = quoted.map(({ message, text }, at) => {
    const notes = days[at]?.map(({ words, date }) => ` [${words} = ${date}]`) ?? [];
    return `${message.speakerName ?? message.speaker}: “${text}”${[...new Set(notes)].join("")}`;
  });
  const context = amended ? ` (amending ${shortened(amended.text)})` : earlier ? ` (after ${earlier})` : "";
  const [due, ...otherDays] = new Set(days.find((each) => each.length > 0)?.map(({ date }) => date));
  const isAhead =
    due !== undefined && otherDays.length === 0 && !/^(?:yesterday|last)|ago$/i.test(days[0]?.[0]?.words ?? "");
  return {
    owner,
    source,
    layer: layerOf(owner, source, kind),
    text: `${own}${context}`,
    kind,
    subject,
    due: isPromise && isAhead ? due : undefined,
    supports: [...new Set([...(amended?.supports ?? []), ...quoted.map(({ message }) => message.id).reverse()])],
    quotes: quoted.map(({ message, text }) => ({ message: message.id, text })),
  };
}

/** A record's own words and those that it leans on, without notes. Any other Writer's text is all its own. */
export function partsOf(text: string): { own: string; context: string } {
  const [own = "", ...rest] = text.replace(DATE_NOTE, "").split(CONTEXT);
  return { own, context: rest.join(" ").replace(/\)+$/, "") };
}

/** Of a run of amendments, the first statement and the last say what is meant. */
function shortened(text: string): string {
  const [own = "", ...rest] = text.split(CONTEXT);
  return rest.length > 1 ? `${own} (amending ${rest.at(-1)?.replace(/\)+$/, "")})` : text;
}

function layerOf(owner: string, source: string, kind: RecordKind): Layer {
  if (owner === GROUP) return kind === "norm" ? "insight" : "interaction";
  return owner === source ? "core" : "profile";
}
