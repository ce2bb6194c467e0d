import type { MessageInput } from "@minutebook/core";
import type { Bundle } from "../files/bundle.js";
import type { TextFile } from "../files/text.js";
import type { Fields } from "../json/values.js";
import type { TimeReader } from "../time/reader.js";
import type { Where } from "../where.js";
import type { ColumnMap } from "./columns.js";

/** A message as a format found it. Its values are checked afterwards, in one place, where one that says nothing is skipped. */
export type Found = { [K in Exclude<keyof MessageInput, "type">]?: unknown };

/** A row's part in a conversation with a model. */
export interface Part {
  side: "user" | "model" | "other";
  /** Which of the file's wrappers it is in. */
  wrapper?: number;
}

export interface Item<Message = Found> {
  where: Where;
  message: Message;
  /** The id that it has in a lesser export or reading of the same chat. */
  formerId?: string;
  /** Its id is `app:message`, where a fuller export gives `app:chat:message`. */
  hasShortId?: boolean;
  part?: Part;
}

/** What a format is recognised by. */
export interface Sample {
  name: string;
  columns: ColumnMap;
  /** The first lines that are not blank, unless the file is JSON. */
  lines: readonly string[];
  /** The first object of a JSON file, and the wrapper around it. Both are empty for any other file. */
  row: Fields;
  wrapper: Fields;
}

export interface Context {
  times: TimeReader;
  columns: ColumnMap;
  /** The archive or folder that the file came in, if any, and the path in it of the file's own folder. */
  bundle: Bundle;
  folder: string;
  /** Says how something was read, for the user to see. */
  note(text: string): void;
  /** Counts something that is left out. */
  skip(what: string): void;
  /** The audience of a private chat that lists no members: all who show up in it, earlier or later in the file. */
  members(chat: string, ...present: (string | undefined)[]): string[] | undefined;
}

/** One kind of chat file. To add another, write one of these in `chats/` and list it in `chats/index.ts`. */
export interface ChatFormat {
  /** The value of `--format`. */
  name: string;
  recognises(sample: Sample): boolean;
  read(file: TextFile, context: Context): AsyncIterable<Item>;
  /** Which files to read, if these are the paths of such an export's folder or archive. */
  mainFiles?(paths: readonly string[]): string[];
  /** The chat is spread over the files beside the main one. */
  readsFolder?: boolean;
  /** Rows state their own audience, which is then part of what they say. */
  statesAudience?: boolean;
  /** Written by a phone, in its own calendar. */
  anyCalendar?: boolean;
  /** Messages come oldest first, which can settle the date order. */
  chronological?: boolean;
  /** A later export shows the same ids with today's names, members and edited texts. */
  snapshot?: boolean;
}
