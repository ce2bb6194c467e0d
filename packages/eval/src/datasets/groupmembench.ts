import { dirname } from "node:path";
import { z } from "zod";
import { type Conversation, said } from "./dataset.js";
import { answer, label, time } from "./fields.js";
import { filesAt, readJson, readJsonLines, stemOf } from "./files.js";

const rowSchema = z.object({
  msg_node: label,
  content: z.string(),
  author: label,
  timestamp: time,
  reply_to: label.nullish(),
});
const channelsSchema = z.record(z.string(), z.array(rowSchema));
const questionSchema = z.object({ id: label, question: z.string(), answer, asking_user_id: label.nullish() });

/**
 * A file of channels. Its questions are the JSON Lines files in and under its folder, each named for its category.
 * The set names no evidence, so it can score answers and not recall.
 */
export function readGroupMemBench(file: string): Conversation[] {
  const messages = Object.entries(readJson(file, channelsSchema)).flatMap(([channel, rows]) =>
    rows.map((row) => ({
      ...said(`${channel}/${row.msg_node}`, row.author, row.content, row.timestamp),
      channel,
      replyTo: row.reply_to ? `${channel}/${row.reply_to}` : undefined,
    })),
  );
  const asked = filesAt(dirname(file)).filter((path) => path.endsWith(".jsonl"));
  const questions = asked.flatMap((path) =>
    readJsonLines(path, questionSchema).map(({ id, question: text, answer, asking_user_id: asker }) => {
      return { id: `${stemOf(path)}/${id}`, text, category: stemOf(path), answer, asker: asker ?? undefined, gold: [] };
    }),
  );
  return [{ name: stemOf(file), messages, questions }];
}
