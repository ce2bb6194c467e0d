// The conversations.json of Claude's data export: [{ uuid, name, account, chat_messages }].
import { channelOf, conversationsIn, itemsOfTurn, oldestOf, userOf } from "../chat/assistants.js";
import { type Piece, piecesOf } from "../chat/content.js";
import type { ChatFormat } from "../chat/format.js";
import { stacked } from "../chat/quote.js";
import { filesNamed } from "../files/bundle.js";
import { attachmentsAt, type Fields, fieldsOf, listOf, nameOf } from "../json/values.js";
import { faultAt } from "../where.js";

export const claude: ChatFormat = {
  name: "claude",
  snapshot: true,
  recognises: ({ row, wrapper }) => Array.isArray(wrapper.chat_messages) && "sender" in row && "uuid" in wrapper,
  mainFiles: filesNamed(/conversations\.json/, /users\.json/),
  async *read(file, context) {
    let oldest: string | undefined;
    const titles = new Set<string | undefined>();
    for await (const { fields: conversation, where } of conversationsIn(file)) {
      const { chat_messages: turns, account, name, uuid } = conversation;
      if (!Array.isArray(turns)) throw faultAt(where, '"chat_messages" is missing.', { field: "chat_messages" });
      // A team's export holds the conversations of many accounts.
      const owner = nameOf(fieldsOf(account).uuid);
      if (!owner) oldest ??= await oldestOf(file, markOf);
      const title = channelOf(name) ?? nameOf(uuid);
      const channel = titles.has(title) ? `${title} (${nameOf(uuid)?.slice(0, 8)})` : title;
      titles.add(title);
      const chat = { where, user: userOf(owner ?? oldest ?? ""), channel };
      for (const turn of turns.map(fieldsOf)) {
        const time = context.times.optional(turn.created_at, where, "created_at");
        // Read as plain JSON, it has the bare id.
        const formerId = nameOf(turn.uuid);
        const id = formerId && `claude:${nameOf(uuid)}:${formerId}`;
        const role = /assistant/i.test(String(turn.sender)) ? "assistant" : "user";
        yield* itemsOfTurn({ ...chat, id, formerId, role, time }, piecesOfTurn(turn), context);
      }
    }
  },
};

function markOf({ created_at, uuid, chat_messages }: Fields): unknown[] {
  const first = fieldsOf(listOf(chat_messages)[0]);
  return [created_at ?? first.created_at, uuid, first.text];
}

/** The text of an attached file is not its sender's speech. `text` repeats `content`, with the model's reasoning. */
function piecesOfTurn({ content, text, attachments, files }: Fields): Piece[] {
  const pieces = piecesOf(listOf(content).length > 0 ? content : text);
  const attached = [...listOf(attachments), ...listOf(files)].map(fieldsOf);
  const speech = stacked(pieces.filter(({ kind }) => !kind).map((piece) => piece.text));
  const extracts = attached.flatMap(({ extracted_content }) => nameOf(extracted_content) ?? []);
  return [
    ...pieces.filter(({ kind }) => kind),
    { text: speech, attachments: attachmentsAt(attached.map(({ file_name }) => file_name)) },
    ...extracts.map((extract): Piece => ({ kind: "tool_result", tool: "attachment", text: extract })),
  ];
}
