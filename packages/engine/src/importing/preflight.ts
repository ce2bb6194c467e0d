// A long chat is stored as many commits. What the ledger would refuse in a late one is found here, before the first.
import { type DraftOf, differingField, membersOf, quote, unknownRef } from "@minutebook/core";
import { type Chat, type ChatItem, faultAt, showWhere, type Where } from "@minutebook/formats";
import type { Lens } from "@minutebook/views";
import { generationsOf } from "./copies.js";

type Message = DraftOf<"message">;
interface Known {
  message: Message;
  place: string;
  isStored?: boolean;
}

export async function preflight(chats: readonly Chat[], lens: Lens, replace = false): Promise<void> {
  // An export's known ids are reconciled as it is stored, and cannot clash.
  const strict = chats.filter(({ snapshot }) => !snapshot);
  // Only the ids that are used twice or edited need be held.
  const [seen, cited] = [new Set<string>(), new Set<string>()];
  for (const { ids, edited } of strict) {
    for (const id of edited) cited.add(id);
    for (const id of ids) (seen.has(id) ? cited : seen).add(id);
  }
  if ((lens.position === 0 || seen.size === 0) && cited.size === 0) return;

  const held = new Map<string, Known>();
  const find = (id: string): Known | undefined => {
    const entry = held.has(id) ? undefined : generationsOf(lens, id).at(-1);
    const event = entry && entry.erasedAt === undefined ? lens.event(entry) : undefined;
    if (!event) return held.get(id);
    const { seq, recordedAt, key, requires, ...message } = event;
    return { message: message as Message, place: `seq ${seq} of space ${quote(lens.space)}`, isStored: true };
  };
  const check = ({ message: given, where, part }: ChatItem): void => {
    const message = given.supersedes === undefined ? given : asEdit(given, find(given.supersedes), where);
    if (message.id === undefined) return;
    const found = find(message.id);
    const isCopy = found?.isStored && found.message.type === "message";
    const known = isCopy && (replace || (part && isSameTurn(message, found.message))) ? undefined : found;
    if (!known && cited.has(message.id)) held.set(message.id, { message, place: showWhere(where) });
    const field = known && differingField(asFirstStored(known.message), asFirstStored(message));
    if (!known || field === undefined) return;
    const remedy = known.isStored ? "if it was imported wrongly before, pass --replace; " : "";
    const fault = `"id" ${quote(message.id)} is taken by an event whose "${field}" differs (${known.place}). Use a new id, with "supersedes" if it is an edit; ${remedy}if this is another chat, give it its own --space.`;
    throw faultAt(where, fault, { code: "conflict", field: "id" });
  };
  for (const chat of strict) for await (const item of chat.items()) check(item);
}

/** Who a turn's user is, and who may see it, is the import's choice. A tool's result was once stored as raw JSON. */
function isSameTurn({ text, kind, callId }: Message, copy: Message): boolean {
  return copy.text === text || (kind === "tool_result" && !copy.callId && copy.text.includes(`"${callId}"`));
}

/** A reply follows its parent to the id under which that was stored again. */
function asFirstStored(message: Message): Message {
  const first = (id?: string): string | undefined => id?.replace(/~\d+$/, "");
  return { ...message, replyTo: first(message.replyTo), supersedes: first(message.supersedes) };
}

/** The edit as it will be stored, with what it inherits. */
function asEdit(edit: Message, known: Known | undefined, where: Where): Message {
  const refuse = (field: string, fault: string): Error => faultAt(where, `"${field}" ${fault}.`, { field });
  if (known?.message.type !== "message") throw refuse("supersedes", unknownRef(edit.supersedes ?? ""));
  const { speaker, audience, byAgent, channel, replyTo, kind } = known.message;
  const stored = { audience, channel, replyTo, kind, ...edit, byAgent };
  if (edit.speaker !== speaker) throw refuse("speaker", "differs from that of the message it edits");
  if (JSON.stringify(membersOf(stored)) !== JSON.stringify(membersOf(known.message)))
    throw refuse("audience", "differs from that of the message it edits");
  return stored;
}
