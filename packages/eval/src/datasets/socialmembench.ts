import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { type Conversation, said } from "./dataset.js";
import { answer, label, time } from "./fields.js";
import { readJson, readJsonLines, stemOf } from "./files.js";

// `topic` and `planted_challenges` give answers away, so they are not read.
const turnSchema = z.object({
  turn_id: label,
  speaker_display_name: z.string(),
  timestamp: time,
  message: z.string(),
  reply_to_turn_id: label.nullish(),
});
const networkSchema = z.object({ network_id: label, sessions: z.array(z.object({ turns: z.array(turnSchema) })) });
const questionSchema = z.object({
  qa_id: label,
  query_type: label,
  question: z.string(),
  answer,
  evidence_anchors: z.array(z.object({ turn_id: label.nullish() })).nullish(),
});

/** `conversations/<network>.json`, with its questions in `qa/<network>.jsonl`. */
export function readSocialMemBench(file: string): Conversation[] {
  const asked = join(dirname(file), "..", "qa", `${stemOf(file)}.jsonl`);
  if (!existsSync(asked)) return [];
  const network = readJson(file, networkSchema);
  const messages = network.sessions.flatMap(({ turns }) =>
    turns.map((turn) => ({
      ...said(turn.turn_id, turn.speaker_display_name, turn.message, turn.timestamp),
      replyTo: turn.reply_to_turn_id || undefined,
    })),
  );
  const questions = readJsonLines(asked, questionSchema).map((row) => ({
    id: row.qa_id,
    text: row.question,
    category: row.query_type,
    answer: row.answer,
    gold: (row.evidence_anchors ?? []).flatMap(({ turn_id }) => turn_id ?? []),
  }));
  return [{ name: network.network_id, messages, questions }];
}
