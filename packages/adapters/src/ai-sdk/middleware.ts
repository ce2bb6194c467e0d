import { validate } from "@minutebook/core";
import type { LanguageModelMiddleware } from "ai";
import { z } from "zod";
import type { ConversationOptions } from "../memory/options.js";
import { type Conversation, conversationOf } from "../memory/party.js";
import { memoryFor } from "../memory/recalled.js";
import type { MemorySpace } from "../memory/space.js";
import { recordInputs, recordOutput } from "./record.js";
import { type Content, inputTurns, type Prompt, textsOf } from "./turns.js";

export interface MiddlewareOptions extends ConversationOptions {
  /** With `false` nothing is put in the prompt, as when the model has `recall_memory`. */
  inject?: boolean;
  /** With `false` nothing is stored. */
  record?: boolean;
  /** Gets a failure to recall or to store, and the call goes on without. If absent, the call fails. */
  onError?(error: unknown): void;
}

const switchesSchema = z.object({
  inject: z.boolean().optional(),
  record: z.boolean().optional(),
  onError: z.custom((value) => typeof value === "function", "must be a function").optional(),
});

/**
 * Gives a model the user's brief and what the space knows about their last turn, and stores each new turn once.
 *
 * @example
 * const middleware = minutebookMiddleware(book.space("team"), { conversation: chatId, user: "Ana" });
 * await generateText({ model: wrapLanguageModel({ model, middleware }), prompt: "What can't Bo eat?" });
 */
export function minutebookMiddleware(space: MemorySpace, options: MiddlewareOptions): LanguageModelMiddleware {
  validate(switchesSchema, options, "Options");
  const { inject = true, record = true, onError, ...rest } = options;
  const talk = conversationOf(space, rest);
  const failed = (error: unknown): undefined => {
    if (!onError) throw error;
    onError(error);
  };
  const keep = async (prompt: Prompt, content: readonly Content[]): Promise<void> => {
    if (record) await recordOutput(talk, prompt, content).catch(failed);
  };

  return {
    specificationVersion: "v3",

    // Every step recalls afresh, so a verdict that falls in the middle of a tool loop is gone from the next prompt.
    async transformParams({ params }) {
      const prompt = inject ? await withMemory(talk, params.prompt).catch(failed) : undefined;
      if (record) await recordInputs(talk, params.prompt).catch(failed);
      return prompt ? { ...params, prompt } : params;
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      await keep(params.prompt, result.content);
      return result;
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const content: Content[] = [];
      const stream = result.stream.pipeThrough(
        new TransformStream({
          async transform(part, controller) {
            if (part.type === "text-delta") content.push({ type: "text", text: part.delta });
            if (part.type === "tool-call" || part.type === "tool-result") content.push(part);
            // Before the end is passed on, so that whoever has seen it can read the reply in the space.
            if (part.type === "finish" && part.finishReason.unified !== "error") await keep(params.prompt, content);
            controller.enqueue(part);
          },
        }),
      );
      return { ...result, stream };
    },
  };
}

/** Memory follows the leading instructions: several providers take system messages nowhere else. */
async function withMemory(talk: Conversation, prompt: Prompt): Promise<Prompt> {
  const question = inputTurns(prompt).findLast(({ by }) => by === "user");
  const memory = question && (await memoryFor(talk, question.text, textsOf(prompt)));
  if (!memory) return prompt;
  const at = prompt.findIndex(({ role }) => role !== "system");
  return prompt.toSpliced(at, 0, { role: "system", content: memory });
}
