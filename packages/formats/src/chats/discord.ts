// The JSON of DiscordChatExporter: { guild, channel, messages }.
import type { ChatFormat } from "../chat/format.js";
import { forwarded, markLongQuote, quoted, stacked } from "../chat/quote.js";
import { jsonRows } from "../json/rows.js";
import { compact, type Fields, fieldsOf, isFields, listOf, nameOf } from "../json/values.js";

const LAYOUT = { holdsRows: (key: string) => key === "messages", describesRows: (key: string) => key === "channel" };
/** A bot's answer to a command has one of the numbered types. */
const SPOKEN = /^(?:default|reply|chatinputcommand|contextmenucommand|0|19|20|23)$/i;

export const discord: ChatFormat = {
  name: "discord",
  snapshot: true,
  recognises: ({ row, wrapper }) => isFields(wrapper.guild) && isFields(row.author),
  async *read(file, { times, members, skip }) {
    for await (const { fields, where, wrapper: chat = {} } of jsonRows(file, LAYOUT)) {
      // An export does not say who may read a server's channel.
      const audience = members(String(fieldsOf(chat.channel).id), speakerOf(fields));
      if (!SPOKEN.test(nameOf(fields.type) ?? "default")) {
        skip("system notices");
        continue;
      }
      const forward = fieldsOf(fields.forwardedMessage);
      const isBot = fieldsOf(fields.author).isBot === true;
      const text = stacked([textOf(fields, isBot), forwarded(textOf(forward, true))]);
      const attachments = [...listOf(fields.attachments), ...listOf(forward.attachments)].flatMap((each) => {
        const { url, fileSizeBytes: size } = fieldsOf(each);
        return nameOf(url) ? [compact({ uri: nameOf(url), size: Number(size) || undefined })] : [];
      });
      const message = {
        id: idOf(fields.id),
        speaker: speakerOf(fields),
        speakerName: shownName(fields.author),
        text,
        time: times.optional(fields.timestamp, where, "timestamp"),
        channel: nameOf(fieldsOf(chat.channel).name),
        audience,
        replyTo: isFields(fields.forwardedMessage) ? undefined : idOf(fieldsOf(fields.reference).messageId),
        attachments: attachments.length > 0 ? attachments : undefined,
        metadata: compact({
          editedAt: times.optional(fields.timestampEdited, where, "timestampEdited"),
          bot: isBot || undefined,
        }),
      };
      yield { where, message };
    }
  },
};

function idOf(id: unknown): string | undefined {
  return nameOf(id) && `discord:${nameOf(id)}`;
}

function speakerOf({ author }: Fields): string | undefined {
  return nameOf(fieldsOf(author).id) ?? nameOf(fieldsOf(author).name);
}

function shownName(person: unknown): string | undefined {
  return nameOf(fieldsOf(person).nickname) ?? nameOf(fieldsOf(person).name);
}

function embedText(embed: unknown): string {
  const { author, title, description, fields, footer } = fieldsOf(embed);
  const pairs = listOf(fields).map((field) => [fieldsOf(field).name, fieldsOf(field).value].filter(nameOf).join(": "));
  return stacked([fieldsOf(author).name, title, description, ...pairs, fieldsOf(footer).text]);
}

/** A bot speaks through embeds. Under a person's message they are previews of other people's pages. */
function textOf({ content, mentions, embeds }: Fields, ownsEmbeds: boolean): string {
  const names = new Map(listOf(mentions).map((each) => [nameOf(fieldsOf(each).id), shownName(each)]));
  const embedded = stacked(listOf(embeds).map(embedText));
  return stacked([markLongQuote(nameOf(content) ?? ""), ownsEmbeds ? embedded : quoted(embedded)])
    .replace(/<@!?(\d+)>/g, (_, id: string) => `@${names.get(id) ?? id}`)
    .replace(/<a?(:\w+:)\d+>/g, "$1");
}
