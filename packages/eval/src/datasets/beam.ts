import { basename, dirname } from "node:path";
import { z } from "zod";
import { type Conversation, said } from "./dataset.js";
import { answer, label, readTime, UNDATED } from "./fields.js";
import { filesAt, folderOf, readJson } from "./files.js";

const turnSchema = z.object({ role: z.string(), id: label, content: z.string(), time_anchor: z.string().nullish() });
const chatSchema = z.array(z.object({ time_anchor: z.string().nullish(), turns: z.array(z.array(turnSchema)) }));
const idsSchema = z.array(z.union([label, z.array(label)]));
const sourcesSchema = z.union([idsSchema, z.record(z.string(), idsSchema)]).nullish();
const questionSchema = z.object({ question: z.string(), answer, source_chat_ids: sourcesSchema });
const questionsSchema = z.record(z.string(), z.array(questionSchema));

/** `chat.json`, with `probing_questions.json` in or under its folder. */
export function readBeam(file: string): Conversation[] {
  const asked = filesAt(dirname(file)).find((path) => basename(path) === "probing_questions.json");
  if (!asked) return [];
  let time = UNDATED;
  const messages = readJson(file, chatSchema).flatMap((batch) =>
    batch.turns.flat().map((turn) => {
      time = readTime(turn.time_anchor ?? batch.time_anchor ?? "") ?? time;
      return said(turn.id, turn.role, turn.content, time);
    }),
  );
  const questions = Object.entries(readJson(asked, questionsSchema)).flatMap(([category, rows]) =>
    rows.map(({ question: text, answer, source_chat_ids: ids }, at) => {
      return { id: `${category}/${at}`, text, category, answer, asker: "user", gold: Object.values(ids ?? []).flat(2) };
    }),
  );
  return [{ name: folderOf(file), messages, questions }];
}
