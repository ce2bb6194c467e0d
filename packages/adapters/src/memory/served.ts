// The rules of a conversation as operations of the server, so that an adapter in another language holds none of them.
import { type MessageInput, type MethodsOf, messageSchema, nameSchema, operation } from "@minutebook/core";
import { z } from "zod";
import { conversationOf, messageOfTurn, partySchema, turnSchema } from "./party.js";
import { itemsIn, memoryFor, ownWords } from "./recalled.js";
import type { MemorySpace } from "./space.js";

/** Of the turns of one request together. Each of their lines may cost a read. */
export const TURN_CHARS = 200_000;
/** Of the items that a model was given, the latest so many are looked for in its reply. */
export const SERVED_ITEMS = 500;

const party = partySchema.safeExtend({ conversation: nameSchema });
const served = z
  .array(z.object({ id: z.string().max(1000), text: z.string() }))
  .describe("Items that the model was given.");

export const CONVERSATION_OPERATIONS = {
  memory: operation("POST /conversation/memory", "reader", {
    summary: "For an adapter: the user's brief and what bears on their question, framed for a prompt",
    input: z.strictObject({
      party,
      question: z.string().max(TURN_CHARS),
      known: z.array(z.string()).describe("Texts that the prompt holds anyway."),
    }),
    output: z.object({ memory: z.string(), served }),
  }),
  messages: operation("POST /conversation/messages", "reader", {
    summary: "For an adapter: turns as the messages to append, with their audience and without recalled text",
    input: z.strictObject({
      party,
      turns: z
        .array(turnSchema)
        .max(2000)
        .refine(
          (turns) => turns.reduce((chars, { text }) => chars + text.length, 0) <= TURN_CHARS,
          `must hold at most ${TURN_CHARS} characters together; send fewer at once`,
        ),
      served: served.max(SERVED_ITEMS),
    }),
    output: z.object({ messages: z.array(messageSchema), served }),
  }),
};

export function conversationMethods(space: MemorySpace): MethodsOf<typeof CONVERSATION_OPERATIONS> {
  return {
    async memory({ party, question, known }) {
      const memory = await memoryFor(conversationOf(space, party), question, known);
      return { memory, served: itemsIn([memory]) };
    },
    async messages({ party, turns, served: earlier }) {
      const talk = conversationOf(space, party);
      const served = [...earlier, ...itemsIn(turns.map(({ text }) => text))].slice(-SERVED_ITEMS);
      const messages: MessageInput[] = [];
      for (const each of turns) messages.push(messageOfTurn(talk, await ownWords(talk, each, served)));
      return { messages, served };
    },
  };
}
