/** Reads the notation of labelled chats, which data/README.md describes. */
import { GROUP, MinutebookError, oneLine, type RecordKind } from "@minutebook/core";
import { NEEDS, type Need, quotationsOf, recordOf, sentencesOf } from "@minutebook/writer/inputs";
import { ends, isRepeat, type Label, type Link, type Trajectory } from "./trajectory.js";

type Message = Trajectory["messages"][number];
type Labelled = Required<Pick<Trajectory, "messages" | "labels" | "traps">>;
type Refuse = (fault: string) => never;

/** A tag, and a place in the sentence that it labels. */
interface Mark {
  message: Message;
  at: number;
  tag: string;
  refuse: Refuse;
}

const TAG = / ?\{(x|\d+ [fpicdn](?: [^{}]*)?)\}/;
const PARTS = /^(\d+) (\w)(?: @(.+?))?((?: (?:\^\d|(?:>>|[>?=+~-])\d+))*)(?: #(.+))?$/;
const KINDS: Readonly<Record<string, RecordKind>> = {
  f: "fact",
  p: "preference",
  i: "instruction",
  c: "commitment",
  d: "decision",
  n: "norm",
};
const LINKS: Readonly<Record<string, Link["how"]>> = {
  ">": "replaces",
  ">>": "replaces",
  "?": "doubts",
  "=": "repeat",
  "+": "done",
  "-": "dropped",
  "~": "resembles",
};
const MINUTE_MS = 60_000;

/** A `.chat` file: sittings, messages, and tags after the sentences that they label. */
export function parseChat(text: string, file: string): Labelled {
  const messages: Message[] = [];
  const marks: Mark[] = [];
  let channel: string | undefined;
  let clock = Number.NEGATIVE_INFINITY;
  for (const { line, refuse } of linesOf(text, file)) {
    const [, sitting, day = ""] = /^== (.+) (\d{4}-\d\d-\d\d)\b/.exec(line) ?? [];
    if (sitting) [channel, clock] = [sitting, Math.max(clock, Date.parse(`${day}T09:00Z`))];
    if (sitting || line.startsWith("agents:")) continue;
    const [, speaker, said = line.slice(2)] = /^([^\s:][^:]*): (.*)$/.exec(line) ?? [];
    if (speaker) {
      if (!Number.isFinite(clock)) refuse('needs a line such as "== general 2026-03-04" above it');
      clock += MINUTE_MS;
      messages.push({ id: `m${messages.length + 1}`, speaker, text: "", time: new Date(clock).toISOString(), channel });
    }
    const message = (speaker || line.startsWith("  ") ? messages.at(-1) : undefined) ?? refuse('is not "Name: text"');
    if (!speaker) message.text += "\n";
    for (const [at, part] of said.split(TAG).entries()) {
      if (at % 2 === 0) message.text += part;
      else marks.push({ message, at: message.text.length - 1, tag: part, refuse });
    }
  }
  return labelled(messages, marks);
}

/** A `.labels` file, for messages that are kept elsewhere: `id:offset {tag}` on each line. */
export function parseLabels(text: string, messages: Message[], file: string): Labelled {
  const byId = new Map(messages.map((message) => [message.id, message]));
  const marks = [...linesOf(text, file)].map(({ line, refuse }): Mark => {
    const [, id = "", at, tag = ""] = /^(\S+):(\d+) \{(.+)\}$/.exec(line) ?? refuse('is not "id:offset {tag}"');
    const message = byId.get(id) ?? refuse("cites a message that the conversation lacks");
    // The offset may be that of a list mark, which is no part of the sentence.
    const mark = /^\s*(?:[-*•]|\d+[.)])\s+/.exec(message.text.slice(Number(at)))?.[0].length ?? 0;
    return { message, at: Number(at) + mark, tag, refuse };
  });
  return labelled(messages, marks);
}

function labelled(messages: Message[], marks: readonly Mark[]): Labelled {
  const result: Labelled = { messages, labels: [], traps: [] };
  const { labels } = result;
  /** The label that stands for each id: a repeat is the statement that it repeats. */
  const indexes = new Map<string, number | undefined>();
  const successors = new Map<number, number>();
  const latest = (index: number): number => (successors.has(index) ? latest(successors.get(index) ?? 0) : index);
  for (const { message, at, tag, refuse } of marks) {
    const sentence = sentencesOf(message.text).findLast(
      (each) => each.at <= at && at <= each.at + each.text.length + 2,
    );
    if (tag === "x") {
      if (sentence) result.traps.push({ message: message.id, at: sentence.at });
      continue;
    }
    const [, id = "", kind = "", about, flags = "", subject] = PARTS.exec(tag.trim()) ?? refuse("has a malformed tag");
    indexes.set(id, undefined);
    // No Writer is shown code or quoted lines.
    if (!sentence) continue;
    const links = [...flags.matchAll(/ (>>|[>?=+~-])(\d+)/g)].flatMap(([, sign = "", target = ""]): Link[] => {
      const to = indexes.has(target) ? indexes.get(target) : refuse(`links to ${target}, which is not above it`);
      return to === undefined ? [] : [{ to: latest(to), how: LINKS[sign] ?? "resembles" }];
    });
    const back = /\^(\d)/.exec(flags)?.[1];
    const needs: Need = flags.includes(">>") ? "amended" : (NEEDS[Number(back ?? -1) + 1] ?? "nothing");
    const updates = links.find(ends)?.to;
    const before = messages.slice(0, messages.indexOf(message));
    const owner = about === "G" ? GROUP : (about ?? message.speaker);
    const statement = {
      ...quotationsOf(sentence, message, needs, before),
      owner,
      kind: KINDS[kind] ?? "fact",
      subject,
    };
    const { quotes, due, ...record } = recordOf(statement, needs === "amended" ? labels[updates ?? -1] : undefined);
    const label: Label = { ...record, tag: Number(id), at: sentence.at, needs, updates, links };
    indexes.set(id, isRepeat(label) ? links.find(({ how }) => how === "repeat")?.to : labels.length);
    for (const { to } of links.filter(ends)) successors.set(to, labels.length);
    labels.push(label);
  }
  return result;
}

function* linesOf(text: string, file: string): Generator<{ line: string; refuse: Refuse }> {
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    const refuse: Refuse = (fault) => {
      throw new MinutebookError("invalid", `${oneLine(file)}, line ${at + 1} ${fault}.`);
    };
    if (line.trim() && !line.startsWith("# ")) yield { line: line.trimEnd(), refuse };
  }
}
