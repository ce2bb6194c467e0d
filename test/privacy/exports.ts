// The smallest file of each format in which `from` says `text` to `other`, and who may then see it by default.
import { jsonLines } from "../support/cli.js";

const json = JSON.stringify;
const timeOf = (number) => new Date(Date.UTC(2026, 2, 13 + (number % 15), 9, number)).toISOString();
const secondsOf = (number) => Date.parse(timeOf(number)) / 1000;
const turnsOf = ({ from, other, text }) => [
  [from, text],
  [other, "I see"],
];
const eachTurn =
  (line, head = "") =>
  (chat) =>
    head +
    turnsOf(chat)
      .map(([who, text], at) => line(who, text, at, chat))
      .join("\n");
const cue = (at, mark) => `00:00:0${at}${mark}000 --> 00:00:0${at + 1}${mark}000`;

export const EXPORTS = {
  json: { seenBy: "both", file: ({ from, other, text }) => json({ speaker: from, text, audience: [other] }) },
  csv: { seenBy: "both", file: ({ from, other, text }) => `speaker,text,audience\n${from},${text},${other}\n` },
  text: { seenBy: "all", file: eachTurn((who, text) => `${who}: ${text}`) },
  vtt: { seenBy: "both", file: eachTurn((who, text, at) => `${cue(at, ".")}\n<v ${who}>${text}\n`, "WEBVTT\n\n") },
  srt: { seenBy: "both", file: eachTurn((who, text, at) => `${at + 1}\n${cue(at, ",")}\n${who}: ${text}\n`) },
  zoom: { seenBy: "both", file: eachTurn((who, text, at) => `09:00:0${at}\t From  ${who} : ${text}`) },
  whatsapp: {
    seenBy: "both",
    file: eachTurn((who, text, at, { number }) => `[${13 + (number % 15)}.03.26, 09:00:0${at}] ${who}: ${text}`),
  },
  slack: {
    seenBy: "both",
    file: (chat) =>
      json(
        turnsOf(chat).map(([user, text], at) => ({
          type: "message",
          user,
          text,
          ts: `${secondsOf(chat.number)}.00010${at}`,
        })),
      ),
  },
  discord: {
    seenBy: "both",
    file: (chat) =>
      json({
        guild: { id: "1", name: "Pottery" },
        channel: { id: "2", type: "GuildTextChat", name: "staff" },
        messages: turnsOf(chat).map(([id, content], at) => ({
          id: `${chat.number}${at}`,
          type: "Default",
          timestamp: timeOf(chat.number),
          content,
          author: { id, name: id },
        })),
      }),
  },
  telegram: {
    seenBy: "both",
    file: (chat) =>
      json({
        name: "Pottery",
        type: "private_group",
        id: chat.number,
        messages: turnsOf(chat).map(([from, text], id) => ({
          id,
          type: "message",
          date_unixtime: `${secondsOf(chat.number)}`,
          from,
          from_id: from,
          text,
        })),
      }),
  },
  messenger: {
    seenBy: "both",
    file: ({ from, other, text, number }) =>
      json({
        participants: [{ name: from }, { name: other }],
        messages: [{ sender_name: from, timestamp_ms: secondsOf(number) * 1000, content: text }],
      }),
  },
  chatgpt: {
    seenBy: "user",
    file: ({ text, number }) => {
      const node = (id, parent, role) => ({
        id,
        parent,
        children: [],
        message: {
          id,
          author: { role },
          create_time: secondsOf(number),
          content: { content_type: "text", parts: [text] },
        },
      });
      return json([
        {
          id: "c1",
          title: "Pottery",
          current_node: "b",
          mapping: { a: node("a", null, "user"), b: node("b", "a", "assistant") },
        },
      ]);
    },
  },
  claude: {
    seenBy: "user",
    file: ({ text, number }) =>
      json([
        {
          uuid: "c2",
          name: "Pottery",
          chat_messages: ["human", "assistant"].map((sender) => ({
            uuid: sender,
            sender,
            text,
            created_at: timeOf(number),
          })),
        },
      ]),
  },
  "claude-code": {
    seenBy: "user",
    file: ({ text, number }) =>
      jsonLines(
        ["user", "assistant"].map((role) => ({
          type: role,
          uuid: role,
          sessionId: "s1",
          timestamp: timeOf(number),
          message: { role, content: text },
        })),
      ),
  },
  codex: {
    seenBy: "user",
    file: ({ text, number }) =>
      jsonLines(
        ["user_message", "agent_message"].map((type) => ({
          timestamp: timeOf(number),
          type: "event_msg",
          payload: { type, message: text },
        })),
      ),
  },
};
