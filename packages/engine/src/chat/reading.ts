// What a model is asked in order to answer, and how its reply is read.
import { LIMITS, promptString } from "@minutebook/core";
import type { ChatRequest } from "@minutebook/models";
import { z } from "zod";
import { DATA_RULE, oneOf, prompt } from "./forms.js";

const MOST_CITES = 12;
const QUOTE_CHARS = 200;
const REPLY_TOKENS = 1200;

const SYSTEM = `You answer a question about a conversation from the evidence alone. Reply with JSON.
${DATA_RULE}
Who said a thing is not always whom it is about. Later evidence replaces earlier. Count words like "tomorrow" from the date of their message, which may stand in a heading above it.
- cites: the evidence that your answer rests on. Each is {"id","quote"}: the id in square brackets, and a few words copied exactly from inside its double quotes.
- answer: as short as the question allows, or null if the evidence does not hold the answer. Never guess.`;
const ASK = `- search: if the answer is null and one more search could find what is missing, a question to search for. Otherwise null.`;

/** Blank is null. */
const said = z
  .string()
  .nullable()
  .transform((text) => text?.trim() || null);

/** A quotation that reached the limit may have been cut within a word. */
const quoted = z.string().transform((text) => (text.length < QUOTE_CHARS ? text : text.replace(/\s\S*$/, "")));

export const replySchema = z.object({
  cites: z.array(z.object({ id: z.coerce.string(), quote: quoted.default("") })).default([]),
  answer: z.preprocess((value) => (typeof value === "number" ? String(value) : value), said),
  search: said.refine((text) => (text?.length ?? 0) <= LIMITS.statementChars).catch(null),
});

export interface Reading {
  question: string;
  asker: string | undefined;
  context: string;
  ids: readonly string[];
  mayAsk: boolean;
}

export function readingRequest({ question, asker, context, ids, mayAsk }: Reading, stage: string): ChatRequest {
  const lines = [
    "Evidence:",
    context || "None was found.",
    ...(asker === undefined ? [] : [`Asked by: ${promptString(asker)}`]),
    `Question: ${promptString(question)}`,
  ];
  // Citations come first, so that the answer is written from them. That has no limit, which would cut it unseen.
  const cite = z.object({ id: oneOf(ids), quote: z.string().max(QUOTE_CHARS) });
  const form = z.object({
    cites: z.array(cite).max(Math.min(ids.length, MOST_CITES)),
    answer: z.string().nullable(),
    ...(mayAsk && { search: z.string().max(200).nullable() }),
  });
  return prompt(stage, mayAsk ? `${SYSTEM}\n${ASK}` : SYSTEM, lines, form, REPLY_TOKENS);
}

/** The first search's evidence, then what the second adds. Each line stays under its heading. */
export function joinContexts(first: string, second: string): string {
  const known = new Set(first.split("\n").filter((line) => /^[[-]/.test(line)));
  const fresh = second.split("\n").filter((line) => !known.has(line));
  const isHeading = (line: string | undefined): boolean => line === undefined || line.endsWith(":");
  const kept = fresh.filter((line, at) => !isHeading(line) || !isHeading(fresh[at + 1]));
  return [...(first ? [first] : []), "From a second search:", ...kept].join("\n");
}
