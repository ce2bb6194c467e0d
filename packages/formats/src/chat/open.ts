import { dirname } from "node:path";
import { type ChatPreview, type DraftOf, EXPIRY_PREFIX, parseEvent, quote } from "@minutebook/core";
import { openPath } from "../files/bundle.js";
import type { InputFile } from "../files/source.js";
import { type Fields, isBlank } from "../json/values.js";
import { TimeReader } from "../time/reader.js";
import { faultAt, located, type Where } from "../where.js";
import { Roster, Survey } from "./access.js";
import { isUnnamedUser } from "./assistants.js";
import { detectFormat, formatNamed, type Member, membersOf } from "./detect.js";
import type { Context, Found, Item } from "./format.js";
import type { ChatOptions } from "./options.js";
import { Conversations } from "./turns.js";

type Message = DraftOf<"message">;

export interface ChatItem extends Item<Message> {
  /** What names a message that has no id: the same whoever may see it, and whoever has joined the chat since. */
  content: Message;
}

/** A chat file that has been read to its end without a fault. */
export interface Chat extends Omit<ChatPreview, "speakers" | "channels" | "private" | "first" | "last" | "sample"> {
  /** See `ChatFormat.snapshot`. */
  snapshot: boolean;
  /** Its times are a clock's, in no zone, so that another reading of the file may give other instants. */
  zoneless: boolean;
  /** Its channels are a title or an option, which may be another next time. */
  renamable: boolean;
  /** The ids that its messages have and that they edit, unless it is a snapshot. */
  ids: string[];
  edited: string[];
  /** Streams its messages again from the start. */
  items(): AsyncIterable<ChatItem>;
}

/** Checks every chat in a file, a folder or a zip archive. Call `close` after the last use of `items`. */
export async function openChats(path: InputFile, options: ChatOptions = {}): Promise<{ chats: Chat[]; close(): void }> {
  const format = options.format === undefined ? undefined : formatNamed(options.format);
  const { name = String(path) } = options;
  const { file, bundle, close } = await openPath(path, name, options.encoding);
  try {
    const members = file ? [{ file, format, bundle, folder: "" }] : membersOf(bundle, format);
    if (!members[0])
      throw faultAt({ file: name }, "holds no chat files (.json, .jsonl, .txt, .csv, .tsv, .vtt, .srt).");
    const chats: Chat[] = [];
    for (const member of members) chats.push(await checkChat(member, options));
    const others = members[0].format?.readsFolder ? 0 : bundle.size - members.length;
    if (others > 0)
      chats[0]?.notes.push(`Other text files that came with it were not read (${others}); name any that are chats.`);
    return { chats, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** The first reading learns what only the whole file shows: the order of its dates, and who is in each chat. */
async function checkChat({ file, bundle, folder, ...member }: Member, options: ChatOptions): Promise<Chat> {
  const { columns = {}, timezone } = options;
  const format = member.format ?? (await detectFormat(file, columns));
  const { snapshot = false, statesAudience, anyCalendar } = format;
  const [notes, roster, conversations] = [new Set<string>(), new Roster(file.name), new Conversations()];
  const members: Context["members"] = (key, ...present) => (options.audience ? undefined : roster.add(key, present));

  async function* read(times: TimeReader, survey?: Survey): AsyncGenerator<ChatItem> {
    const skip = (what: string): void => survey?.skip(what);
    const context: Context = { times, columns, bundle, folder, members, skip, note: (text) => notes.add(text) };
    for await (const { where, message: found, part, formerId, hasShortId } of format.read(file, context)) {
      const given = checked(found, where, options.channel);
      if (!given) skip("messages with no text");
      else {
        const message = asChosen(part ? conversations.take(given, part, members) : given, options);
        const isGrowing = message === given && !statesAudience;
        survey?.note(message, isGrowing ? (found.audience as string[] | undefined) : message.audience);
        const content = statesAudience || !given.audience ? given : { ...given, audience: undefined };
        yield { where, message, content, part, formerId, hasShortId };
      }
    }
  }

  const times = new TimeReader(options, anyCalendar);
  const [ids, edited]: [string[], string[]] = [[], []];
  let survey = new Survey();
  for await (const { message } of read(times, survey)) {
    if (message.id !== undefined && !snapshot) ids.push(message.id);
    if (message.supersedes !== undefined && !snapshot) edited.push(message.supersedes);
    if (survey.messages % 1000 === 0) options.onChecked?.(survey.messages);
  }
  if (conversations.conclude()) {
    survey = new Survey();
    for await (const _ of read(times, survey));
  }
  roster.sort();
  const dateOrder = times.survey.decide(format.chronological ?? false);
  if (dateOrder) notes.add(`Dates were read in the order ${dateOrder}; --date-order overrides that.`);
  if (times.zoneless && !timezone) notes.add("Times with no zone were read as UTC; --timezone overrides that.");
  return {
    name: format.readsFolder && bundle.size > 0 ? dirname(file.name) : file.name,
    format: format.name,
    encoding: file.encoding,
    notes: [...notes, ...survey.notes()],
    access: survey.sentence(),
    messages: survey.messages,
    skipped: survey.skipped,
    snapshot,
    zoneless: times.zoneless,
    renamable: options.channel !== undefined || !statesAudience,
    ids,
    edited,
    items: () => read(new TimeReader({ timezone, dateOrder: options.dateOrder ?? dateOrder }, anyCalendar)),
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
