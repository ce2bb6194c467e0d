// One thread of Facebook's or Instagram's download, or of Messenger's own export of encrypted chats.
import { isUtf8 } from "node:buffer";
import { channelOf } from "../chat/assistants.js";
import type { ChatFormat } from "../chat/format.js";
import { quoted, stacked } from "../chat/quote.js";
import { filesNamed } from "../files/bundle.js";
import { DOCUMENTS, jsonRows } from "../json/rows.js";
import { attachmentsAt, type Fields, fieldsOf, listOf, nameOf } from "../json/values.js";
import { faultAt } from "../where.js";

const REACTION = /^(?:Liked a message|(?:R|.{1,60} r)eacted \P{L}+ to your message)$/u;
const NOTICE = /^(?:Call|Subscribe|Unsubscribe)$/;
const MEDIA = ["photos", "videos", "audio_files", "files", "gifs", "media"];

export const messenger: ChatFormat = {
  name: "messenger",
  recognises: ({ row, wrapper }) =>
    "messages" in wrapper &&
    (("sender_name" in row && "timestamp_ms" in row) || ("senderName" in row && "threadName" in wrapper)),
  // The file with the highest number is the oldest.
  mainFiles: (paths) =>
    filesNamed(/message_\d+\.json/)(paths).sort((a, b) => b.localeCompare(a, "en", { numeric: true })),
  async *read(file, { times, members, skip }) {
    let number = 0;
    for await (const { fields: thread, where } of jsonRows(file, DOCUMENTS)) {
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
        if (row.is_unsent || row.isUnsent) skip("deleted messages");
        else if ("call_duration" in row || NOTICE.test(String(row.type))) skip("system notices");
        else if (REACTION.test(text)) skip("reactions");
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
