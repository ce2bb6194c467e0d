// Telegram Desktop's result.json: one chat, or a whole account under chats.list.
import type { ChatFormat } from "../chat/format.js";
import { forwarded, quoted } from "../chat/quote.js";
import { filesNamed } from "../files/bundle.js";
import { jsonRows } from "../json/rows.js";
import { asList, compact, type Fields, fieldsOf, isFields, nameOf } from "../json/values.js";

const LAYOUT = {
  holdsRows: (key: string) => ["chats", "left_chats", "list", "messages"].includes(key),
  describesRows: (key: string) => ["id", "name", "type"].includes(key),
};
const CHAT_TYPE = /_(?:chat|group|supergroup|channel|messages)$/;

export const telegram: ChatFormat = {
  name: "telegram",
  snapshot: true,
  recognises: ({ row, wrapper }) =>
    "date_unixtime" in row || "text_entities" in row || ("date" in row && CHAT_TYPE.test(String(wrapper.type))),
  mainFiles: filesNamed(/result\.json/),
  async *read(file, { times, members, skip }) {
    let [last, number]: [Fields | undefined, number] = [undefined, 0];
    for await (const { fields, where, wrapper } of jsonRows(file, LAYOUT)) {
      if (wrapper !== last) [last, number] = [wrapper, number + 1];
      const chat = wrapper ?? {};
      const isPublic = String(chat.type).startsWith("public_");
      const audience = isPublic ? undefined : members(String(number), ...presentIn(fields, chat));
      if (fields.type === "service") {
        skip("system notices");
        continue;
      }
      const said = textOf(fields);
      const text = "forwarded_from" in fields ? forwarded(said, nameOf(fields.forwarded_from)) : said;
      // In place of the path of a file that was left out, there is a remark in brackets.
      const uri = [fields.photo, fields.file, fields.file_name].map(nameOf).find((it) => it && !it.startsWith("("));
      // Message numbers repeat from chat to chat.
      const idOf = (id: unknown): string | undefined =>
        nameOf(chat.id) && nameOf(id) && `telegram:${nameOf(chat.id)}:${nameOf(id)}`;
      const timeOf = (key: string): string | undefined => {
        const field = fields[`${key}_unixtime`] ? `${key}_unixtime` : key;
        return times.optional(fields[field], where, field);
      };
      const isBot = chat.type === "bot_chat" && fields.from_id === `user${nameOf(chat.id)}`;
      const message = {
        id: idOf(fields.id),
        speaker: speakerOf(fields),
        speakerName: nameOf(fields.from_id) && nameOf(fields.from),
        text,
        time: timeOf("date"),
        utcOffsetMinutes: offsetOf(fields),
        attachments: uri && [{ uri }],
        channel: nameOf(chat.name) ?? nameOf(chat.id),
        audience,
        replyTo: fields.reply_to_peer_id ? undefined : idOf(fields.reply_to_message_id),
        metadata: compact({
          editedAt: timeOf("edited"),
          forwardedFrom: nameOf(fields.forwarded_from),
          bot: isBot || undefined,
        }),
      };
      yield { where, message };
    }
  },
};

function speakerOf(row: Fields): string | undefined {
  return nameOf(row.from_id) ?? nameOf(row.from) ?? (row.from === null ? "Deleted Account" : undefined);
}

function presentIn(row: Fields, { type, id }: Fields): (string | undefined)[] {
  // A one-to-one chat has the id of the other person, who may never have written.
  const other =
    type === "personal_chat" && nameOf(id) && String(row.from_id).startsWith("user") ? `user${id}` : undefined;
  return [speakerOf(row), nameOf(row.actor_id), other];
}

/** `date` is the exporter's clock at the instant `date_unixtime`. */
function offsetOf({ date, date_unixtime: seconds }: Fields): number | undefined {
  const minutes = (Date.parse(`${date}Z`) / 1000 - Number(seconds)) / 60;
  return minutes !== 0 && minutes % 15 === 0 && Math.abs(minutes) <= 14 * 60 ? minutes : undefined;
}

function textOf({ text, poll }: Fields): string {
  let whole = "";
  let isAfterQuote = false;
  for (const each of asList(text ?? "")) {
    const part: Fields = isFields(each) ? each : { text: each };
    const isQuote = part.type === "blockquote";
    const words = part.href ? `${part.text} (${part.href})` : String(part.text ?? "");
    if (words === "") continue;
    if ((isQuote || isAfterQuote) && /[^\n]/.test(whole.slice(-1)) && (isQuote || !words.startsWith("\n")))
      whole += "\n";
    whole += isQuote ? quoted(words) : words;
    isAfterQuote = isQuote;
  }
  return whole || (nameOf(fieldsOf(poll).question) ?? "");
}
