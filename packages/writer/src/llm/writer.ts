import { type ChatClient, ChatFailure } from "@minutebook/models";
import type { Writer, WriterWindow } from "../contract.js";
import type { LlmAction } from "./labels.js";
import { charsOf, llmRequest } from "./prompt.js";
import { parseLlmReply } from "./reply.js";

/** Of message text in one prompt: with the rest and the reply, it fits a context of about 12,000 tokens. */
const PROMPT_CHARS = 12_000;
const EARLIER_MESSAGES = 5;

/** Has a chat model read each window: in one call, or by halves if the window is long or the reply is cut off. */
export function llmWriter(chat: ChatClient): Writer {
  return {
    name: `llm:${chat.model}`,
    async write(window, signal) {
      const pending: LlmAction[] = [];
      const read = async (from: number, to: number): Promise<void> => {
        const part = { ...partOf(window, from, to), pending };
        const canSplit = to - from > 1;
        if (!canSplit || charsOf(part.messages) <= PROMPT_CHARS) {
          try {
            pending.push(...(await chat.read(llmRequest(part), (text) => parseLlmReply(text, part), signal)));
            return;
          } catch (error) {
            if (!canSplit || !(error instanceof ChatFailure && error.kind === "truncated")) throw error;
          }
        }
        const middle = Math.ceil((from + to) / 2);
        await read(from, middle);
        await read(middle, to);
      };
      await read(0, window.messages.length);
      return pending;
    },
  };
}

function partOf({ messages, earlier, ...rest }: WriterWindow, from: number, to: number): WriterWindow {
  const before = [...earlier, ...messages.slice(0, from)].slice(-EARLIER_MESSAGES);
  return { ...rest, messages: messages.slice(from, to), earlier: before };
}
