/*
 * Who takes part in a conversation, and so who may read what is said and recalled in it.
 *
 * 1. One audience serves both ways: what is stored is for it, and what is recalled is what all of it may see.
 * 2. It holds people alone. An agent talks to many, so whoever bore its name would read every chat.
 */
import {
  audienceSchema,
  bodyDigest,
  briefOptionsSchema,
  EVERYONE,
  kindSchema,
  type MessageInput,
  nameSchema,
  randomToken,
  recallOptionsSchema,
  type ViewerOptions,
  validate,
} from "@minutebook/core";
import { z } from "zod";
import type { ConversationOptions, PartyOptions } from "./options.js";
import { checkSpace, type MemorySpace } from "./space.js";

/** What is shown for a user who has no name. */
export const NAMELESS = "user";
/** Speakers that stores hold for agents, as members of their chats' audiences. */
const AGENT_NAME = /^(?:person:)*(?:assistant|langgraph|agent:.*)$/s;
const PERSON = "person:";

const { k, where, budget } = recallOptionsSchema.shape;
export const partySchema = z
  .strictObject({
    user: nameSchema.optional(),
    agent: nameSchema.default("assistant"),
    audience: audienceSchema.optional(),
    shared: z.boolean().default(false),
    recall: z.strictObject({ k, where, budget: budget.default(1000) }).prefault({}),
    brief: z.union([z.literal(false), briefOptionsSchema.pick({ budget: true })]).default({}),
    // So that one object can configure both a conversation and its tools.
    conversation: nameSchema.optional(),
  })
  .refine(({ audience, shared }) => !(audience && shared), {
    path: ["audience"],
    message: 'cannot be given with "shared", which is for everyone',
  });

/** A user and an agent, and the space in which they talk. */
export interface Party extends Pick<z.output<typeof partySchema>, "agent" | "recall" | "brief"> {
  space: MemorySpace;
  /** The speaker of the user's turns. */
  user: string;
  /** What is shown for them, if not that. */
  userName?: string;
  /** Undefined when it is everyone. */
  audience: string[] | undefined;
  /** The options of every read. */
  readFor: ViewerOptions;
}

export interface Conversation extends Party {
  conversation: string;
}

/** One thing that was said or done, free of any framework's shapes. */
export const turnSchema = z.strictObject({
  by: z.enum(["user", "agent"]),
  kind: kindSchema,
  text: z.string(),
  callId: z.string().optional(),
});

export type Turn = z.infer<typeof turnSchema>;

export function partyOf(space: MemorySpace, options: PartyOptions): Party {
  const { user: name, agent, shared, recall, brief, ...given } = validate(partySchema, options, "Options");
  const speakerOf = (person: string): string =>
    person === agent || AGENT_NAME.test(person) ? PERSON + person : person;
  const nameless = `${NAMELESS}-${bodyDigest(given.conversation ?? randomToken()).slice(0, 16)}`;
  const user = name === undefined ? nameless : speakerOf(name);
  const others = (given.audience ?? []).filter((member) => member !== agent).map(speakerOf);
  const audience = shared ? undefined : [...new Set([user, ...others])];
  const userName = user === name ? undefined : (name ?? NAMELESS);
  const readFor: ViewerOptions = { audience: audience ?? EVERYONE };
  return { space: checkSpace(space), user, userName, agent, audience, readFor, recall, brief };
}

export function conversationOf(space: MemorySpace, options: ConversationOptions): Conversation {
  const { conversation } = validate(z.object({ conversation: nameSchema }), options ?? {}, "Options");
  return { ...partyOf(space, options), conversation };
}

export function messageOfTurn(talk: Conversation, turn: Turn): MessageInput {
  const { user, userName, agent, audience, conversation } = talk;
  return {
    type: "message",
    ...(turn.by === "user" ? { speaker: user, speakerName: userName } : { speaker: agent, byAgent: true }),
    text: turn.text,
    kind: turn.text === "" ? "system" : turn.kind,
    callId: turn.callId?.trim() ? turn.callId.slice(0, nameSchema.maxLength ?? undefined) : undefined,
    channel: conversation,
    audience,
  };
}
