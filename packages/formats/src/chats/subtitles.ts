// WebVTT and SubRip: cues of a timing line and some text. Teams names speakers with `<v Name>`, Zoom with `Name: text`.

import { entriesOf } from "../chat/entries.js";
import type { ChatFormat, Context, Item } from "../chat/format.js";
import { splitLabel } from "../chat/labels.js";
import type { TextFile } from "../files/text.js";
import { faultAt, type Where } from "../where.js";

const OFFSET = String.raw`(?:\d+:)?\d\d?:\d\d(?:[.,:]\d{1,3})?`;
const TIMING = new RegExp(String.raw`^\s*(${OFFSET})\s*-->\s*(${OFFSET})`);
const VOICE = /<v(?:\.[^\s<>]*)?\s+([^<>]+)>|<\/v>/gi;
const MARKUP = /<\/?(?:[biuc]|ruby|rt|lang|font|v)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}/gi;
const UNKNOWN = "unknown";

interface Cue {
  where: Where;
  startMs: number;
  endMs: number;
  text: string;
}

export const vtt: ChatFormat = {
  name: "vtt",
  recognises: ({ lines }) => /^\s*WEBVTT\b/i.test(lines[0] ?? ""),
  read: readCues,
};

export const srt: ChatFormat = {
  name: "srt",
  recognises: ({ lines }) => lines.slice(0, 5).some((line) => TIMING.test(line)),
  read: readCues,
};

/** One message for each voice of each cue. A recording's offsets are not dates, so they go into `metadata`. */
async function* readCues(file: TextFile, { members, note, skip }: Context): AsyncGenerator<Item> {
  const { decodeHTMLStrict } = await import("entities/decode");
  const clean = (text: string): string => decodeHTMLStrict(text).replace(/\s+/g, " ").trim();
  const usesLabels = await isLabelled(file);
  for await (const { where, startMs, endMs, text } of cuesOf(file, note)) {
    const plain = text.replace(MARKUP, (tag) => (/^<\/?v/i.test(tag) ? tag : ""));
    const turns = voicesOf(plain, usesLabels)
      .map((turn) => ({ speaker: clean(turn.speaker ?? "") || UNKNOWN, text: clean(turn.text) }))
      .filter((turn) => turn.text !== "");
    if (turns.length === 0) skip("messages with no text");
    for (const turn of turns) {
      if (turn.speaker === UNKNOWN) note(`Cues that name no speaker were filed under "${UNKNOWN}".`);
      yield { where, message: { ...turn, metadata: { startMs, endMs }, audience: members("", turn.speaker) } };
    }
  }
}

async function* cuesOf(file: TextFile, note?: Context["note"]): AsyncGenerator<Cue> {
  const timingOf = (text: string, line: number): RegExpExecArray | undefined => {
    const timing = TIMING.exec(text);
    if (timing || !/^\s*[\d:.,]{5,}\s*-+>/.test(text)) return timing ?? undefined;
    throw faultAt({ file: file.name, line }, "is not a cue's timing. Write it like 00:01:02.500 --> 00:01:04.000.");
  };
  const onPreamble = (text: string): void => {
    const paragraphs = blocksOf(text.replace(/\n[^\n]+$/, "")).filter((block) => block.trim()).length - 1;
    if (paragraphs > 0) note?.(`Paragraphs before the first cue were not read (${paragraphs}).`);
  };
  for await (const { where, head, rest, isLast } of entriesOf(file, timingOf, onPreamble)) {
    // The line just above the next timing is that cue's name or number. Any other blank line in the text is a slip.
    const own = isLast ? rest : rest.replace(/\n\n[^\n]+$|\n\n\d+\n+$|(?<=.)\n\d+$/, "");
    yield { where, startMs: msOf(head[1] ?? ""), endMs: msOf(head[2] ?? ""), text: blocksOf(own).join("\n").trim() };
  }
}

function blocksOf(text: string): string[] {
  return text.split(/\n{2,}/).filter((block, at) => at === 0 || !/^(?:NOTE|STYLE|REGION)\b/.test(block));
}

function msOf(offset: string): number {
  const [clock = "", fraction = ""] = offset.replace(/^(\d+:\d+:\d+):/, "$1.").split(/[.,]/);
  const seconds = clock.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  return seconds * 1000 + Number(fraction.padEnd(3, "0"));
}

/** In a transcript that does not label its speakers, "Remember: lock up" is not said by Remember. */
async function isLabelled(file: TextFile): Promise<boolean> {
  let [cues, labelled] = [0, 0];
  for await (const { text } of cuesOf(file)) {
    if (/<v[\s.]/i.test(text)) return false;
    if (labelOf(text.replace(MARKUP, ""))) labelled++;
    if (++cues >= 200) break;
  }
  return labelled * 4 >= cues;
}

function labelOf(line: string): { speaker: string; text: string } | undefined {
  const bare = line.replace(/^(?:[-–—]|>>|&gt;&gt;)\s*/, "");
  const [, speaker, text = ""] = /^\[([^\]\n]{1,60})\]:?[ \t]+(\S.*)$/s.exec(bare) ?? [];
  return speaker === undefined ? splitLabel(bare) : { speaker, text };
}

function voicesOf(text: string, usesLabels: boolean): { speaker?: string; text: string }[] {
  const turns: { speaker?: string; text: string }[] = [];
  // Splitting on a pattern with one group gives text, then name and text by turns. An end tag gives no name.
  const parts = text.split(VOICE);
  for (let at = 0; at < parts.length; at += 2) turns.push({ speaker: parts[at - 1], text: parts[at] ?? "" });
  if (!usesLabels || turns.length > 1) return turns;
  const labelled: typeof turns = [];
  for (const line of text.split("\n")) {
    const last = labelled.at(-1);
    const label = labelOf(line);
    // A wrapped line may hold a colon too, but does not start with a capital or a dash.
    if (last && !(label && /^[^\p{Ll}]/u.test(line))) last.text += ` ${line}`;
    else labelled.push(label ?? { text: line });
  }
  return labelled;
}
