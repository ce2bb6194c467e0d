import { hasCode, type MessageInput } from "@minutebook/core";
import { appendAll, piecesOf, TEXT_CHARS } from "../memory/commits.js";
import { newId } from "../memory/documents.js";
import { type Conversation, messageOfTurn, type Turn } from "../memory/party.js";
import { itemsIn, ownWords, type RecalledItem } from "../memory/recalled.js";
import { type Content, inputTurns, outputTurns, type Prompt, textsOf } from "./turns.js";

/** How many of the user's earlier turns, and how much of the transcript, place a prompt. */
const [EARLIER_TURNS, TRANSCRIPT_ROWS] = [3, 50];

/** Stores what has come in since the model last spoke, unless it is stored already. */
export async function recordInputs(talk: Conversation, prompt: Prompt): Promise<void> {
  const start = prompt.findLastIndex(({ role }) => role === "assistant") + 1;
  const inputs = await messagesOf(talk, inputTurns(prompt.slice(start)));
  if (inputs.length === 0) return;
  const history = prompt.slice(0, start).filter(({ role }) => role === "user");
  const earlier = await messagesOf(talk, inputTurns(history.slice(-EARLIER_TURNS)));

  // Ids follow from the place in the transcript, so two processes that get the same request store it once. They must
  // not follow from the text: an id outlives erasure, and would let the text be guessed.
  const stored = await talk.space.messages({ channel: talk.conversation, limit: inputs.length + TRANSCRIPT_ROWS });
  const last = stored.at(-1);
  const placed = unrecorded(inputs, earlier, stored).map((message, at) => ({
    ...message,
    id: last ? `turn:${last.seq}.${at}` : newId(),
  }));
  try {
    if ((await appendAll(talk.space, placed)).every(({ status }) => status === "accepted")) return;
  } catch (error) {
    if (!hasCode(error, "conflict")) throw error;
  }
  // The place is taken: by this very turn, by a rival one, or by one that has since been retracted or erased.
  const since = await talk.space.messages({ channel: talk.conversation, after: last?.seq ?? 0, limit: 1000 });
  const isStored = ({ id, text }: MessageInput): boolean => since.some((row) => row.id === id && row.text === text);
  await appendAll(talk.space, placed.filter((message) => !isStored(message)).map(withNewId));
}

export async function recordOutput(talk: Conversation, prompt: Prompt, content: readonly Content[]): Promise<void> {
  const messages = await messagesOf(talk, outputTurns(content), itemsIn(textsOf(prompt)));
  await appendAll(talk.space, messages.map(withNewId));
}

function withNewId(message: MessageInput): MessageInput {
  return { ...message, id: newId() };
}

async function messagesOf(talk: Conversation, turns: Turn[], served?: RecalledItem[]): Promise<MessageInput[]> {
  const own = await Promise.all(turns.map((turn) => ownWords(talk, turn, served)));
  return own
    .filter(({ text }) => text.trim() !== "")
    .flatMap((turn) => piecesOf(turn.text, TEXT_CHARS).map((text) => messageOfTurn(talk, { ...turn, text })));
}

type Said = Pick<MessageInput, "speaker" | "kind" | "text" | "callId">;

/**
 * Which of a prompt's last inputs are new. Prompts carry no ids, and an application may send the whole history, a
 * window of it or none, so the prompt is laid against the end of the transcript.
 *
 * @param inputs what follows the model's last turn in the prompt
 * @param earlier the inputs before that turn
 * @param stored the end of the transcript, oldest first
 */
function unrecorded<T extends Said>(inputs: readonly T[], earlier: readonly Said[], stored: readonly Said[]): T[] {
  // A retry: they were stored, and never answered.
  for (let count = Math.min(inputs.length, stored.length); count > 0; count--) {
    if (endAlike(inputs.slice(0, count), stored)) return inputs.slice(count);
  }
  // A request for another answer: the history ends where the transcript does only if the inputs are counted in.
  const speaker = inputs.find(({ kind }) => kind === "speech")?.speaker;
  const spoken = (turns: readonly Said[]): Said[] =>
    turns.filter((it) => it.kind === "speech" && it.speaker === speaker);
  const [before, kept] = [spoken(earlier), spoken(stored)];
  const isAgain = before.length > 0 && endAlike([...before, ...spoken(inputs)], kept) && !endAlike(before, kept);
  return isAgain ? [] : [...inputs];
}

/** Whether the shorter list is the end of the longer. */
function endAlike(a: readonly Said[], b: readonly Said[]): boolean {
  for (let back = 1; back <= Math.min(a.length, b.length); back++) {
    const [x, y] = [a.at(-back), b.at(-back)];
    if (x?.speaker !== y?.speaker || x?.kind !== y?.kind || x?.callId !== y?.callId || x?.text !== y?.text)
      return false;
  }
  return true;
}
