import { dirname } from "node:path";
import { type DraftOf, EXPIRY_PREFIX, parseEvent, quote } from "@minutebook/core";
import { isBundle, openPath } from "../files/bundle.js";
import type { InputFile } from "../files/spool.js";
import { openText } from "../files/text.js";
import type { Fields } from "../json/values.js";
import { type TimeOptions, TimeReader } from "../time/reader.js";
import { faultAt, showWhere, type Where } from "../where.js";
import { AccessSurvey } from "./access.js";
import { isUnnamedUser } from "./assistants.js";
import type { ColumnMap } from "./columns.js";
import { detectFormat, formatNamed, type Member, membersOf } from "./detect.js";
import type { Context, Origin } from "./format.js";
import { Conversations } from "./turns.js";

type Message = DraftOf<"message">;

/** The largest WhatsApp group. Each message holds its audience, and a larger chat is hardly a private one. */
const MOST_MEMBERS = 1024;

export interface ChatOptions extends TimeOptions {
  /** What errors call the file. Its path if absent. */
  name?: string;
  format?: string;
  encoding?: string;
  columns?: ColumnMap;
  /** The channel of messages that name none. */
  channel?: string;
  /** Who may see it, in place of what the file implies. */
  audience?: string[] | "everyone";
  /** The speaker of an assistant's user. */
  user?: string;
  /** Called now and then while the files are checked. */
  onChecked?(messages: number): void;
}

/**
 * A valid message with where it came from, or the reason why something was left out. `content` is what names a
 * message that has no id: the same whoever may see it, and whoever has joined the chat since.
 */
export type ChatItem = (Origin & { message: Message; content: Message }) | { where: Where; skipped: string };

/** A chat file that has been read to its end without a fault. */
export interface Chat {
  name: string;
  format: string;
  encoding: string;
  /** What was assumed in reading it. */
  notes: string[];
  /** Who may see it, in a sentence. */
  access: string;
  messages: number;
  /** How many were left out, by reason. */
  skipped: Record<string, number>;
  /** See `ChatFormat.snapshot`. */
  snapshot: boolean;
  /** Its times are a clock's, in no zone, so that another reading of the file may give other instants. */
  zoneless: boolean;
  /** Its channels are a title or an option, which may be another next time. */
  renamable: boolean;
  /** The ids that its messages have and that they edit, unless it is a snapshot. */
  ids: string[];
  edited: string[];
  /** Streams it again from the start. */
  items(): AsyncIterable<ChatItem>;
}

/** Checks every chat in a file, a folder or a zip archive. Call `close` after the last use of `items`. */
export async function openChats(path: InputFile, options: ChatOptions = {}): Promise<{ chats: Chat[]; close(): void }> {
  const format = options.format === undefined ? undefined : formatNamed(options.format);
  const { content, close } = await openPath(path, options.name);
  try {
    const members = isBundle(content) ? membersOf(content, format) : [{ source: content, format, beside: new Map() }];
    if (members.length === 0) {
      throw faultAt(
        { file: options.name ?? String(path) },
        "holds no chat files (.json, .jsonl, .txt, .csv, .tsv, .vtt, .srt).",
      );
    }
    const chats: Chat[] = [];
    for (const member of members) chats.push(await checkChat(member, options));
    const others = isBundle(content) && !members[0]?.format?.readsFolder ? content.size - members.length : 0;
    if (others > 0)
      chats[0]?.notes.push(`Other text files that came with it were not read (${others}); name any that are chats.`);
    return { chats, close };
  } catch (error) {
    close();
    throw error;
  }
}

async function checkChat({ source, beside, ...member }: Member, options: ChatOptions): Promise<Chat> {
  const { columns = {}, timezone } = options;
  const file = await openText(source, options.encoding);
  const format = member.format ?? (await detectFormat(file, columns));
  const notes = new Set<string>();
  const chats = new Map<string, { known: Set<string>; audience: string[] }>();
  const members: Context["members"] = (key, ...present) => {
    if (options.audience) return undefined;
    const chat = chats.get(key) ?? { known: new Set(), audience: [] };
    chats.set(key, chat);
    for (const member of present) {
      if (member === undefined || chat.known.has(member)) continue;
      chat.known.add(member);
      chat.audience.push(member);
    }
    if (chat.audience.length <= MOST_MEMBERS) return chat.audience;
    const fault = `has a chat of over ${MOST_MEMBERS} people, and does not say who may see it. Pass --public or --audience.`;
    throw faultAt({ file: file.name }, fault, { code: "too_large" });
  };
  const conversations = new Conversations();
  async function* read(times: TimeReader, survey?: AccessSurvey, isFirst = false): AsyncGenerator<ChatItem> {
    for await (const item of format.read(file, { times, columns, beside, members, note: (text) => notes.add(text) })) {
      if ("skipped" in item) {
        yield item;
        continue;
      }
      const input: Fields = { type: "message" };
      item.message.channel ??= options.channel;
      for (const [key, value] of Object.entries(item.message)) if (value !== undefined) input[key] = value;
      const given = parseEvent(input, showWhere(item.where)) as Message;
      const { part } = item;
      if (part && isFirst) conversations.note(given, part);
      const message = asChosen(part && !isFirst ? conversations.madePrivate(given, part, members) : given, options);
      const isGrowing = message === given && !format.statesAudience;
      survey?.note(message, isGrowing ? (item.message.audience as string[] | undefined) : message.audience);
      yield { ...item, message, content: format.statesAudience ? given : { ...given, audience: undefined } };
    }
  }

  const times = new TimeReader(options, format.anyCalendar);
  let survey = new AccessSurvey();
  const skipped: Record<string, number> = {};
  const [ids, edited]: [string[], string[]] = [[], []];
  let messages = 0;
  for await (const item of read(times, survey, true)) {
    if ("skipped" in item) skipped[item.skipped] = (skipped[item.skipped] ?? 0) + 1;
    else {
      const { id, supersedes } = item.message;
      if (id?.startsWith(EXPIRY_PREFIX)) {
        const fault = `"id" starts with ${quote(EXPIRY_PREFIX)}, which is kept for the expiry of verdicts.`;
        throw faultAt(item.where, fault, { field: "id" });
      }
      if (id !== undefined && !format.snapshot) ids.push(id);
      if (supersedes !== undefined && !format.snapshot) edited.push(supersedes);
      if (++messages % 1000 === 0) options.onChecked?.(messages);
    }
  }
  if (conversations.hasAssistant) {
    survey = new AccessSurvey();
    for await (const _ of read(times, survey));
  }
  for (const { audience } of chats.values()) audience.sort();
  for (const note of survey.notes()) notes.add(note);
  const found = times.survey.decide(format.chronological ?? false);
  if (found) notes.add(`Dates were read in the order ${found}; --date-order overrides that.`);
  if (times.zoneless && !timezone) notes.add("Times with no zone were read as UTC; --timezone overrides that.");
  if (file.encoding === "windows-1252" && !options.encoding) {
    notes.add("It is not UTF-8, and was read as Windows-1252; --encoding overrides that.");
  }
  return {
    name: format.readsFolder && beside.size > 0 ? dirname(file.name) : file.name,
    format: format.name,
    encoding: file.encoding,
    notes: [...notes],
    access: survey.sentence(),
    zoneless: times.zoneless,
    renamable: options.channel !== undefined || !format.statesAudience,
    messages,
    ids,
    edited,
    skipped,
    snapshot: format.snapshot ?? false,
    items: () => read(new TimeReader({ timezone, dateOrder: options.dateOrder ?? found }, format.anyCalendar)),
  };
}

function asChosen(message: Message, { audience, user }: ChatOptions): Message {
  const named = (speaker: string): string => (user !== undefined && isUnnamedUser(speaker) ? user : speaker);
  if (audience === undefined && ![message.speaker, ...(message.audience ?? [])].some((each) => named(each) !== each)) {
    return message;
  }
  const { audience: own, ...rest } = { ...message, speaker: named(message.speaker) };
  const chosen = audience ?? own?.map(named);
  if (!Array.isArray(chosen)) return rest;
  // A row need not say so, but a model's name must open no chat.
  const isModel = audience !== undefined && (rest.speaker === "assistant" || (rest.kind ?? "speech") !== "speech");
  return { ...rest, audience: chosen, ...(isModel && { byAgent: true }) };
}
