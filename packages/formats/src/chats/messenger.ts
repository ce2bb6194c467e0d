// One thread of Facebook's or Instagram's download, or of Messenger's own export of encrypted chats.
import { isUtf8 } from "node:buffer";
import { channelOf } from "../chat/assistants.js";
import type { ChatFormat } from "../chat/format.js";
import { quoted, stacked } from "../chat/quote.js";
import { jsonRows } from "../json/rows.js";
import { attachmentsAt, type Fields, fieldsOf, listOf, nameOf } from "../json/values.js";
import { READ_LIMITS } from "../limits.js";
import { faultAt } from "../where.js";

const LAYOUT = { holdsRows: () => false, maxChars: READ_LIMITS.documentChars };
const REACTION = /^(?:Liked a message|(?:R|.{1,60} r)eacted \P{L}+ to your message)$/u;
const MEDIA = ["photos", "videos", "audio_files", "files", "gifs", "media"];

export const messenger: ChatFormat = {
  name: "messenger",
  recognises: ({ json }) =>
    json !== undefined &&
    (("sender_name" in json.fields && "timestamp_ms" in json.fields) ||
      ("senderName" in json.fields && "threadName" in json.wrapper)) &&
    "messages" in json.wrapper,
  // The file with the highest number is the oldest.
  mainFiles: (paths) =>
    paths
      .filter((path) => /(?:^|\/)message_\d+\.json$/.test(path))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true })),
  async *read(file, { times, members }) {
    let number = 0;
    for await (const { fields: thread, where } of jsonRows(file, LAYOUT)) {
      if (!Array.isArray(thread.messages)) throw faultAt(where, '"messages" is missing.', { field: "messages" });
      const [key, channel] = [String(number++), channelOf(textOf(thread.title ?? thread.threadName))];
      for (const each of listOf(thread.participants)) members(key, textOf(fieldsOf(each).name ?? each));
      const rows = thread.messages.map(fieldsOf);
      if (rows.some((row) => "timestamp_ms" in row)) rows.reverse();
      for (const row of rows.sort((a, b) => Number(stampOf(a)) - Number(stampOf(b)))) {
        const speaker = textOf(row.sender_name ?? row.senderName) ?? "Unknown";
        const audience = members(key, speaker);
        const { link, share_text: shared } = fieldsOf(row.share);
        const said = textOf(row.content ?? row.text);
        const text = stacked([said, said?.includes(String(link)) ? "" : textOf(link), quoted(textOf(shared) ?? "")]);
        const media = MEDIA.flatMap((kind) => listOf(row[kind]));
        const attachments = attachmentsAt(media.map((each) => textOf(fieldsOf(each).uri)));
        if (row.is_unsent || row.isUnsent) yield { where, skipped: "deleted messages" };
        else if ("call_duration" in row || /^(?:Call|Subscribe|Unsubscribe)$/.test(String(row.type))) {
          yield { where, skipped: "system notices" };
        } else if (REACTION.test(text)) yield { where, skipped: "reactions" };
        else {
          const time = times.read(stampOf(row), where, "timestamp_ms");
          yield { where, message: { speaker, text, time, channel, audience, attachments } };
        }
      }
    }
  },
};

function stampOf(row: Fields): unknown {
  return row.timestamp_ms ?? row.timestamp ?? null;
}

function textOf(value: unknown): string | undefined {
  return nameOf(typeof value === "string" ? ungarbled(value) : value);
}

/** Facebook writes each byte of UTF-8 as a character of its own. */
export function ungarbled(text: string): string {
  if (!/[\u00c2-\u00f4][\u0080-\u00bf]/.test(text) || /[\u0100-\uffff]/.test(text)) return text;
  const bytes = Buffer.from(text, "latin1");
  return isUtf8(bytes) ? bytes.toString() : text;
}
