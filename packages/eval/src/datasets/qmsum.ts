import { z } from "zod";
import { type Conversation, said } from "./dataset.js";
import { answer, label, UNDATED } from "./fields.js";
import { readJson, readJsonLines, stemOf } from "./files.js";

const meetingSchema = z.object({
  meeting_transcripts: z.array(z.object({ speaker: z.string(), content: z.string() })),
  specific_query_list: z.array(
    z.object({ query: z.string(), answer, relevant_text_span: z.array(z.tuple([label, label])) }),
  ),
});

/** One meeting, or JSON Lines of them. The category is the domain, where the path names one. */
export function readQmsum(file: string): Conversation[] {
  const category = /\b(Academic|Committee|Product)\b/.exec(file)?.[1] ?? "meeting";
  const meetings = file.endsWith(".jsonl") ? readJsonLines(file, meetingSchema) : [readJson(file, meetingSchema)];
  return meetings.map(({ meeting_transcripts: turns, specific_query_list: queries }, number) => {
    const messages = turns.map(({ speaker, content }, at) =>
      said(`${at}`, speaker.trim() || "unknown", content, UNDATED),
    );
    const questions = queries.map(({ query: text, answer, relevant_text_span: spans }, at) => {
      const gold = spans.flatMap(([from, to]) => messages.slice(Number(from), Number(to) + 1).map(({ id }) => id));
      return { id: `q${at}`, text, category, answer, gold };
    });
    return { name: meetings.length > 1 ? `${stemOf(file)}-${number}` : stemOf(file), messages, questions };
  });
}
