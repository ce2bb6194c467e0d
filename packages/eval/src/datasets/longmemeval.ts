import { z } from "zod";
import { type Conversation, said } from "./dataset.js";
import { answer, label, time } from "./fields.js";
import { readJson } from "./files.js";

const turnSchema = z.object({ role: z.string(), content: z.string(), has_answer: z.boolean().nullish() });
const fileSchema = z.array(
  z.object({
    question_id: label,
    question_type: label,
    question: z.string(),
    answer,
    haystack_dates: z.array(time),
    haystack_sessions: z.array(z.array(turnSchema)),
  }),
);

/** Each question has a history of its own. The sessions' ids say which hold the answer, so they are not read. */
export function readLongMemEval(file: string): Conversation[] {
  return readJson(file, fileSchema).map((row) => {
    const turns = row.haystack_sessions.flatMap((session, number) =>
      session.map((turn, at) => ({ ...turn, id: `${number}:${at}`, time: row.haystack_dates[number] })),
    );
    const messages = turns.map((turn) => said(turn.id, turn.role, turn.content, turn.time));
    const gold = turns.filter((turn) => turn.has_answer).map(({ id }) => id);
    const { question_id: id, question: text, question_type: category } = row;
    return { name: id, messages, questions: [{ id, text, category, answer: row.answer, asker: "user", gold }] };
  });
}
