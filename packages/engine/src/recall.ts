import {
  type RecallOptions,
  type RecallResult,
  recallOptionsSchema,
  statementSchema,
  validate,
} from "@minutebook/core";
import type { ChatClient } from "@minutebook/models";
import { recall } from "@minutebook/recall";
import { RECALL, withReadReceipt } from "./audit/receipts.js";
import { assistance } from "./chat/adviser.js";
import { requireChat } from "./chat/client.js";
import { isOvertaken } from "./chat/overtaken.js";
import { withSummaries } from "./compression/context.js";
import type { SpaceHandle } from "./handle.js";

const ATTEMPTS = 3;

/** For a recall that is part of an answer. */
interface Within {
  chat?: ChatClient;
  signal?: AbortSignal;
  /** A model's own query. It stays out of the receipt, since it may repeat evidence that is later erased. */
  searchFor?: string;
}

export async function recallIn(
  handle: SpaceHandle<"chat" | "embedding">,
  question: string,
  options: RecallOptions,
  { chat = handle.services.chat, signal = handle.services.stopping, searchFor }: Within = {},
): Promise<RecallResult> {
  const text = validate(statementSchema, question, "The question");
  const { embedding } = handle.services;
  const read = { question: text, schema: recallOptionsSchema, input: options };
  /** It counts the calls of all attempts. */
  let metered: ChatClient | undefined;
  for (let attempt = 1; ; attempt++) {
    try {
      return await withReadReceipt(handle, RECALL, read, async (lens, parsed) => {
        const steps = parsed.assist ?? [];
        if (steps.length > 0) metered ??= requireChat(chat, '"assist"').metered();
        const help = metered && assistance(handle, metered, { question: text, steps, signal });
        const byMeaning = embedding && ((asked: string) => embedding.compare(lens, asked));
        const found = await recall(lens, searchFor ?? text, parsed, { byMeaning, adviser: help?.adviser });
        const result = { ...found, ...help?.report() };
        return parsed.summaries ? withSummaries(lens, result, parsed.budget) : result;
      });
    } catch (error) {
      if (!metered || attempt === ATTEMPTS || !isOvertaken(error)) throw error;
    }
  }
}
