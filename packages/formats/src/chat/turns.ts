// The turns of a chat API are an assistant's export with no wrapping. Only a whole conversation shows that it is one.
import { bodyDigest, type DraftOf } from "@minutebook/core";
import { isUnnamedUser, userOf } from "./assistants.js";
import type { Context, Part } from "./format.js";

type Message = DraftOf<"message">;

/** Two people's conversations may open with the same greetings, but not with this many characters. */
const OPENING_CHARS = 200;

interface Conversation {
  users: Set<string>;
  /** The speakers of its model's turns. */
  models: Set<string>;
  /** A digest of how it opens, which a later and longer copy still has. */
  opening: string;
  openingChars: number;
  /** The speaker made up for its user. */
  user?: string;
}

/** Learns each conversation in a first reading of a file, to make it private in those that follow. */
export class Conversations {
  readonly #known = new Map<string, Conversation>();
  #isLearnt = false;

  /** Ends the first reading. False if no conversation is with an assistant, so that later ones give the same. */
  conclude(): boolean {
    this.#isLearnt = true;
    return [...this.#known.values()].some(isWithAssistant);
  }

  take(message: Message, part: Part, members: Context["members"]): Message {
    if (this.#isLearnt) return this.#madePrivate(message, part, members);
    this.#note(message, part);
    return message;
  }

  #note(message: Message, part: Part): void {
    const key = keyOf(message, part);
    const conversation = this.#known.get(key) ?? { users: new Set(), models: new Set(), opening: "", openingChars: 0 };
    this.#known.set(key, conversation);
    if (part.side === "other") return;
    conversation[part.side === "user" ? "users" : "models"].add(message.speaker);
    if (conversation.openingChars >= OPENING_CHARS) return;
    conversation.opening = bodyDigest(JSON.stringify([conversation.opening, message.id, message.text]));
    // One message alone may be a template.
    conversation.openingChars += Math.min(message.text.length, OPENING_CHARS / 2);
  }

  /** With a speaker of its own for an unnamed user. A row that states an audience stays as it is. */
  #madePrivate(message: Message, part: Part, members: Context["members"]): Message {
    const key = keyOf(message, part);
    const conversation = this.#known.get(key);
    if (message.audience || !conversation || !isWithAssistant(conversation)) return message;
    const isFirst = conversation.user === undefined;
    conversation.user ??= userOf(conversation.opening);
    const { user, users, models } = conversation;
    const own = (speaker: string): string => (isUnnamedUser(speaker) ? user : speaker);
    if (isFirst) for (const each of users) if (!models.has(each)) members(key, own(each));
    // A table of many people's chats files the model's answers under the person who asked.
    const isFiled = users.has(message.speaker) && models.has(message.speaker);
    const shared = members(key);
    const audience = isFiled || shared?.length === 0 ? [own(message.speaker)] : shared;
    const who = part.side === "user" ? { speaker: own(message.speaker) } : { byAgent: true as const };
    return { ...message, ...who, ...(audience && { audience }) };
  }
}

function keyOf({ channel = "" }: Message, { wrapper = 0 }: Part): string {
  return `${wrapper} ${channel}`;
}

/** A forum's members have the role "user" too, but they have names, and no model answers them. */
function isWithAssistant({ users, models }: Conversation): boolean {
  return models.size > 0 ? users.size > 0 : users.has("user") || users.has("human");
}
