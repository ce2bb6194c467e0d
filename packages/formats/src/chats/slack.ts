// A workspace export: users.json, a listing for each kind of conversation, and <conversation>/<date>.json.
import type { ChatFormat, Context, Item } from "../chat/format.js";
import { nearest } from "../files/bundle.js";
import type { TextFile } from "../files/text.js";
import { type JsonRow, jsonRows } from "../json/rows.js";
import { attachmentsAt, compact, type Fields, fieldsOf, listOf, nameOf } from "../json/values.js";
import { slackText } from "./slack-text.js";

const FLAT = {
  holdsRows: (key: string) => key === "messages" || key === "members",
  isRow: (row: Fields) => "id" in row,
};
const LISTINGS = ["channels", "groups", "mpims", "dms"];
const INDEX_FILE = /(?:^|\/)(?:(?:org_)?users|channels|groups|mpims|dms)\.json$/;
/** A canvas's title may hold a slash. */
const DAY_FILE = /^(FC[\W_]F.*|[^/]+)\/\d{4}-\d\d-\d\d\.json$/;
const SPOKEN = /^(?:(?:bot|me)_message|(?:thread|reply)_broadcast|file_(?:share|comment)|message_changed)$/;

interface Conversation {
  id?: string;
  name?: string;
  audience?: string[];
  /** Nothing says who may see it. */
  unlisted?: boolean;
}

export const slack: ChatFormat = {
  name: "slack",
  snapshot: true,
  readsFolder: true,
  recognises: ({ row }) => "type" in row && /^\d{9,10}\.\d{6}$/.test(String(row.ts)),
  mainFiles(paths) {
    const indexes = paths.filter((path) => INDEX_FILE.test(path));
    const byFolder = new Map(indexes.map((path) => [path.replace(/[^/]*$/, ""), path]));
    const hasDays = (folder: string): boolean =>
      paths.some((path) => path.startsWith(folder) && DAY_FILE.test(path.slice(folder.length)));
    return [...byFolder].filter(([folder]) => hasDays(folder)).map(([, path]) => path);
  },
  async *read(file, context) {
    const { bundle, folder, note } = context;
    if (bundle.size === 0) {
      note("A Slack day file alone names no channel or members. Import the whole export to keep them.");
      return yield* readDay(file, { unlisted: true }, new Map(), new Set(), context);
    }
    const names = new Map<string, string>();
    for (const people of ["org_users", "users"]) {
      for await (const { fields } of listing(people, context)) {
        const name = realName(fieldsOf(fields.profile)) ?? realName(fields);
        if (name) names.set(String(fields.id), name);
      }
    }
    const conversations = await conversationsOf(context, names);
    let [last, seen] = ["", new Set<string>()];
    for (const [path, day] of bundle) {
      const name = path.startsWith(folder) ? DAY_FILE.exec(path.slice(folder.length))?.[1]?.normalize() : undefined;
      if (name === undefined) continue;
      if (name !== last) [last, seen] = [name, new Set()];
      // The comments on a file or a canvas are in a folder `FC:<id>:<title>`, which no listing has.
      const id = /^FC\W?_?(F[A-Z\d]+)/.exec(name)?.[1] ?? name.slice(0, 100);
      const conversation = conversations.get(name) ?? { id, name: name.slice(0, 200), unlisted: true };
      if (conversation.unlisted) note("A folder that no listing names is private to those who wrote in it.");
      yield* readDay(day, conversation, names, seen, context);
    }
  },
};

async function* listing(name: string, { bundle, folder }: Context): AsyncGenerator<JsonRow> {
  const file = name === "org_users" ? nearest(bundle, folder, `${name}.json`) : bundle.get(`${folder}${name}.json`);
  if (file) yield* jsonRows(file, FLAT);
}

/** By folder: a channel's is its name, a direct message's its id. Adds channels to `names`, for mentions. */
async function conversationsOf(context: Context, names: Map<string, string>): Promise<Map<string, Conversation>> {
  const conversations = new Map<string, Conversation>();
  for (const kind of LISTINGS) {
    for await (const { fields } of listing(kind, context)) {
      const [id, name] = [nameOf(fields.id), nameOf(fields.name)?.normalize()];
      const isPrivate = kind !== "channels" || fields.is_private === true;
      const audience = isPrivate ? listOf(fields.members).map(String) : undefined;
      for (const key of [id, name]) if (key) conversations.set(key, { id, name: name ?? id, audience });
      if (id && name) names.set(id, name);
    }
  }
  return conversations;
}

async function* readDay(
  file: TextFile,
  { id: channelId, name: channel, audience, unlisted }: Conversation,
  names: ReadonlyMap<string, string>,
  seen: Set<string>,
  { times, members, skip }: Context,
): AsyncGenerator<Item> {
  const idOf = (ts: string): string => `slack:${channelId ? `${channelId}:` : ""}${ts}`;
  for await (const { fields: row, where } of jsonRows(file, FLAT)) {
    const subtype = nameOf(row.subtype);
    if (unlisted) members(channelId ?? "", nameOf(row.user));
    if (subtype !== undefined && !SPOKEN.test(subtype)) {
      skip(/deleted|tombstone/.test(subtype) ? "deleted messages" : "system notices");
      continue;
    }
    const fields = { ...row, ...fieldsOf(row.message) };
    const text = slackText(fields, names);
    // A file's own address carries an access token.
    const files = listOf(fields.files).map(fieldsOf);
    const attachments = attachmentsAt(files.map(({ permalink, name }) => permalink ?? name));
    if (text.trim() === "" && !attachments) {
      skip("messages with no text");
      continue;
    }
    const [ts = "", thread] = [stampOf(row.ts), stampOf(fields.thread_ts)];
    const edits =
      subtype === "message_changed" ? stampOf(fieldsOf(row.original ?? row.message).ts ?? row.original_ts) : undefined;
    const speaker =
      nameOf(fields.user ?? fields.bot_id ?? fields.username ?? fieldsOf(fields.comment).user) ?? "unknown";
    const profile = fieldsOf(fields.user_profile ?? fields.bot_profile);
    seen.add(ts);
    const message = {
      id: idOf(ts),
      speaker,
      speakerName: names.get(speaker) ?? realName(profile) ?? nameOf(fields.username),
      text,
      time: times.read(ts, where, "ts"),
      channel,
      audience: unlisted ? members(channelId ?? "", speaker) : audience?.length === 0 ? [speaker] : audience,
      replyTo: thread !== undefined && thread !== (edits ?? ts) ? idOf(thread) : undefined,
      supersedes: edits !== undefined && edits !== ts && seen.has(edits) ? idOf(edits) : undefined,
      attachments,
      metadata: compact({
        editedAt: times.optional(fieldsOf(fields.edited).ts, where, "edited.ts"),
        bot: fields.bot_id ? true : undefined,
      }),
    };
    yield { where, message, formerId: channelId && `slack:${ts}`, hasShortId: !channelId };
  }
}

function stampOf(ts: unknown): string | undefined {
  return typeof ts === "number" ? ts.toFixed(6) : nameOf(ts);
}

function realName(person: Fields): string | undefined {
  return nameOf(person.real_name) ?? nameOf(person.display_name) ?? nameOf(person.name);
}
