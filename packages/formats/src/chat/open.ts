import { dirname } from "node:path";
import { type DraftOf, EXPIRY_PREFIX, parseEvent, quote } from "@minutebook/core";
import { isBundle, openPath } from "../files/bundle.js";
import type { InputFile } from "../files/spool.js";
import { openText } from "../files/text.js";
import { type Fields, isBlank } from "../json/values.js";
import { type TimeOptions, TimeReader } from "../time/reader.js";
import { faultAt, located, type Where } from "../where.js";
import { AccessSurvey, Roster } from "./access.js";
import { isUnnamedUser } from "./assistants.js";
import type { ColumnMap } from "./columns.js";
import { detectFormat, formatNamed, type Member, membersOf } from "./detect.js";
import type { Context, Found, Item, Origin } from "./format.js";
import { Conversations } from "./turns.js";

type Message = DraftOf<"message">;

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
  const roster = new Roster(file.name);
  const members: Context["members"] = (key, ...present) => (options.audience ? undefined : roster.add(key, present));
  const conversations = new Conversations();
  const read = (times: TimeReader): AsyncIterable<Item> =>
    format.read(file, { times, columns, beside, members, note: (text) => notes.add(text) });
  const settled = (item: Item, survey?: AccessSurvey): ChatItem => {
    if ("skipped" in item) return item;
    const { where, message: found, part, formerId, hasShortId } = item;
    const given = checked(found, where, options.channel);
    if (!given) return { where, skipped: "messages with no text" };
    const message = asChosen(part ? conversations.take(given, part, members) : given, options);
    const isGrowing = message === given && !format.statesAudience;
    survey?.note(message, isGrowing ? (found.audience as string[] | undefined) : message.audience);
    const content = format.statesAudience || !given.audience ? given : { ...given, audience: undefined };
    return { where, message, content, part, formerId, hasShortId };
  };

  const times = new TimeReader(options, format.anyCalendar);
  let survey = new AccessSurvey();
  const skipped: Record<string, number> = {};
  const [ids, edited]: [string[], string[]] = [[], []];
  let messages = 0;
  for await (const each of read(times)) {
    const item = settled(each, survey);
    if ("skipped" in item) skipped[item.skipped] = (skipped[item.skipped] ?? 0) + 1;
    else {
      const { id, supersedes } = item.message;
      if (id !== undefined && !format.snapshot) ids.push(id);
      if (supersedes !== undefined && !format.snapshot) edited.push(supersedes);
      if (++messages % 1000 === 0) options.onChecked?.(messages);
    }
  }
  if (conversations.conclude()) {
    survey = new AccessSurvey();
    for await (const item of read(times)) settled(item, survey);
  }
  roster.sort();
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
    async *items() {
      const dated = new TimeReader({ timezone, dateOrder: options.dateOrder ?? found }, format.anyCalendar);
      for await (const item of read(dated)) yield settled(item);
    },
  };
}

/** Undefined if it says nothing. An edit may leave no text, and a tool may answer with none. */
function checked(found: Found, where: Where, channel: string | undefined): Message | undefined {
  const { text, attachments, supersedes, kind } = found;
  if (isBlank(text) && !attachments && supersedes === undefined && kind !== "tool_result") return undefined;
  found.channel ??= channel;
  const input: Fields = { type: "message" };
  for (const key in found) if (found[key as keyof Found] !== undefined) input[key] = found[key as keyof Found];
  if (String(found.id).startsWith(EXPIRY_PREFIX)) {
    const fault = `"id" starts with ${quote(EXPIRY_PREFIX)}, which is kept for the expiry of verdicts.`;
    throw faultAt(where, fault, { field: "id" });
  }
  try {
    return parseEvent(input, "Event 1", 0) as Message;
  } catch (error) {
    throw located(error, () => where);
  }
}

function asChosen(message: Message, { audience, user }: ChatOptions): Message {
  if (audience === undefined && user === undefined) return message;
  const named = (speaker: string): string => (user !== undefined && isUnnamedUser(speaker) ? user : speaker);
  if (audience === undefined && ![message.speaker, ...(message.audience ?? [])].some(isUnnamedUser)) return message;
  const { audience: own, ...rest } = { ...message, speaker: named(message.speaker) };
  const chosen = audience ?? own?.map(named);
  if (!Array.isArray(chosen)) return rest;
  // A row need not say so, but a model's name must open no chat.
  const isModel = audience !== undefined && (rest.speaker === "assistant" || (rest.kind ?? "speech") !== "speech");
  return { ...rest, audience: chosen, ...(isModel && { byAgent: true }) };
}
