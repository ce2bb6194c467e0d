import { labelOf, type Memory, type Turn } from "../memory.js";
import { isNickname } from "./names.js";

/** Text that one speaker is held to have said on one day. */
export interface Line extends Partial<Pick<Turn, "source" | "replyTo">> {
  /** In lower case. Absent when the text does not say who. */
  speaker?: string;
  day?: string;
  text: string;
  /** Its place among the lines. */
  number: number;
  /** The speaker whose name opened it, as in "bo: try again". */
  addressee?: string;
  /** It has no label, but names its speaker. */
  isReport?: boolean;
}

type Row = Omit<Line, "number">;

const DAY = /^@(\d{4}-\d\d-\d\d)$/;
const LEAD = /^(?:[-*•] )?(?:\[\d+(?: re \d+)?\] )?/;

export function linesOfMemory(memory: Memory): Line[] {
  const rows = memory.map((turn) => ({ ...turn, speaker: labelOf(turn.speaker).toLowerCase() }));
  const speakers = [...new Set(rows.map(({ speaker }) => speaker))];
  const lines = linesOf(rows, speakers);
  if (!lines.some(({ addressee }) => addressee)) return lines;
  // Where people open with each other's names, they also do so for those who last spoke before this memory.
  const absent = rows.flatMap(({ text }) => /^\s*@?(\S+?) ?[:,] /.exec(text)?.[1]?.toLowerCase() ?? []);
  return linesOf(rows, [...speakers, ...absent.filter(isNickname)]);
}

/** Whom a message is for is not one of its facts. */
function linesOf(rows: readonly Row[], speakers: readonly string[]): Line[] {
  const address = new RegExp(
    `^\\s*@?(${speakers.map(literal).join("|")})(?: ?[:,](?: |$)| (?=(?:no(?! longer| more)|nope|yes)\\b))`,
    "iu",
  );
  return rows.map((row, number) => {
    const [opening = "", name] = (!row.isReport && address.exec(row.text)) || [];
    return { ...row, number, text: row.text.slice(opening.length), addressee: name?.toLowerCase() };
  });
}

/** Reads any compressor's output: labelled lines, a list, or prose in which a sentence names its speaker. */
export function linesOfOutput(output: string, original: readonly Line[]): Line[] {
  const speakers = [...new Set(original.flatMap(({ speaker }) => speaker ?? []))].sort((a, b) => b.length - a.length);
  // A summary is served with its dates. They anchor "tomorrow" only if there is just one.
  const days = new Set(original.map(({ day }) => day));
  let day = days.size === 1 ? original[0]?.day : undefined;
  const rows = output.split("\n").map((row) => row.trim());
  const flattened = rows.filter((row) => row !== "" && !DAY.test(row)).length === 1 && original.length > 1;
  const lines: Row[] = [];
  for (const row of flattened ? rows.flatMap((each) => splitAtLabels(each, speakers)) : rows) {
    const heading = DAY.exec(row);
    if (heading) day = heading[1];
    if (heading || row === "") continue;
    const labelled = [row, row.replace(LEAD, "")].flatMap((text) => {
      const speaker = speakers.find((each) => text.slice(0, each.length + 1).toLowerCase() === `${each}:`);
      return speaker === undefined ? [] : [{ speaker, day, text: text.slice(speaker.length + 1) }];
    });
    lines.push(...(labelled.length > 0 ? labelled.slice(0, 1) : prose(row.replace(LEAD, ""), speakers, day)));
  }
  return linesOf(lines, [...speakers, ...original.flatMap(({ addressee }) => addressee ?? [])]);
}

function splitAtLabels(row: string, speakers: readonly string[]): string[] {
  return row.split(new RegExp(`(?<=[.!?]) +(?=(?:${speakers.map(literal).join("|")}):)`, "iu"));
}

/** A sentence belongs to the first speaker that it names, or else to that of the sentence before. */
function prose(row: string, speakers: readonly string[], day: string | undefined): Row[] {
  const named = new RegExp(`(?<![\\p{L}\\p{N}])(?:${speakers.map(literal).join("|")})(?![\\p{L}\\p{N}])`, "iu");
  const lines: Row[] = [];
  for (const sentence of row.split(/(?<=(?:\p{Ll}{2}|\d)[.!?])\s+/u)) {
    const last = lines.at(-1);
    const speaker = named.exec(sentence)?.[0].toLowerCase() ?? last?.speaker;
    if (last && last.speaker === speaker) last.text += ` ${sentence}`;
    else lines.push({ speaker, day, text: sentence, isReport: true });
  }
  return lines;
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
