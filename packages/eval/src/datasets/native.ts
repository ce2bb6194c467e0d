import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { MinutebookError, messageSchema, quote, storedIdSchema } from "@minutebook/core";
import { z } from "zod";
import type { Conversation } from "./dataset.js";
import { answer, label } from "./fields.js";
import { folderOf, readJsonLines } from "./files.js";

const rowSchema = messageSchema.extend({ type: z.literal("message").default("message"), id: storedIdSchema });

const questionSchema = z.object({
  id: label.optional(),
  question: z.string().min(1),
  evidence: z.array(z.string()).default([]),
  category: label.default("all"),
  asker: z.string().optional(),
  answer,
  options: z.union([z.record(z.string(), z.string()), z.array(z.string())]).nullish(),
  correctOption: label.nullish(),
});

/** A `messages.jsonl` in the native chat format, and the `questions.jsonl` beside it. */
export function readNative(file: string): Conversation[] {
  const asked = join(dirname(file), "questions.jsonl");
  if (!existsSync(asked)) return [];
  const messages = readJsonLines(file, rowSchema);
  const ids = new Set(messages.map(({ id }) => id));
  const questions = readJsonLines(asked, questionSchema).map((row, at) => {
    const id = row.id ?? `q${at + 1}`;
    const unknown = row.evidence.find((evidence) => !ids.has(evidence));
    if (unknown !== undefined)
      throw new MinutebookError(
        "invalid",
        `${asked}: ${quote(id)} cites ${quote(unknown)}, which is not a message's id.`,
      );
    const option = Object.entries(row.options ?? {}).find(([key]) => key === row.correctOption)?.[1];
    const { question: text, category, asker } = row;
    return { id, text, category, asker, answer: row.answer ?? option, gold: row.evidence };
  });
  return [{ name: folderOf(file), messages, questions }];
}
