import { validate } from "@minutebook/core";
import { z } from "zod";
import { type Conversation, type DatasetMessage, said } from "./dataset.js";
import { answer, label, time } from "./fields.js";
import { readJson } from "./files.js";

const turnsSchema = z.array(
  z.object({ speaker: z.string(), dia_id: z.string(), text: z.string(), blip_caption: z.string().nullish() }),
);

const fileSchema = z.array(
  z.object({
    sample_id: label,
    conversation: z.record(z.string(), z.unknown()),
    qa: z.array(z.object({ question: z.string(), answer, evidence: z.array(z.string()).default([]), category: label })),
  }),
);

/** Category 5 asks about things that were never said, and is not part of evidence recall. */
const CATEGORIES = new Map(Object.entries({ 1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop" }));

export function readLocomo(file: string): Conversation[] {
  return readJson(file, fileSchema).map((sample) => {
    const questions = sample.qa.flatMap((row, at) => {
      const category = CATEGORIES.get(row.category);
      const gold = row.evidence.flatMap((ids) => ids.match(/D\d+:\d+/g) ?? []);
      return category ? [{ id: `q${at}`, text: row.question, category, gold, answer: row.answer }] : [];
    });
    return { name: sample.sample_id, messages: messagesOf(sample.conversation, file), questions };
  });
}

function messagesOf(sessions: Record<string, unknown>, file: string): DatasetMessage[] {
  return Object.keys(sessions)
    .filter((key) => /^session_\d+$/.test(key))
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .flatMap((key) => {
      const when = validate(time, sessions[`${key}_date_time`], `${file}, ${key}_date_time`);
      return validate(turnsSchema, sessions[key], `${file}, ${key}`).map(({ dia_id, speaker, text, blip_caption }) =>
        said(dia_id, speaker, blip_caption ? `${text} [${blip_caption}]` : text, when),
      );
    });
}
