import { type EventInput, type MessageRow, membersOf, validate } from "@minutebook/core";
import type { AgentInputItem, CallModelInputFilter, Session } from "@openai/agents";
import { z } from "zod";
import { appendAll } from "../memory/commits.js";
import { documentEvents, newestFirst, readDocument, withdrawal } from "../memory/documents.js";
import type { ConversationOptions } from "../memory/options.js";
import { type Conversation, conversationOf, messageOfTurn, NAMELESS, type Turn } from "../memory/party.js";
import { itemsIn, memoryFor, ownWords, type RecalledItem } from "../memory/recalled.js";
import type { MemorySpace } from "../memory/space.js";
import { itemFromPython, itemOfRow, SILENT, storedForm, textOf, turnOf } from "./items.js";

const MARK = { adapter: "openai-agents" };
const itemsSchema = z.array(z.object({}));

/**
 * A run's history, kept in a space: one message for each item.
 *
 * @example
 * const session = new MinutebookSession(book.space("team"), { conversation: chatId, user: "Ana" });
 * await run(agent, "What can't Bo eat?", { session, callModelInputFilter: session.recall });
 */
export class MinutebookSession implements Session {
  readonly #talk: Conversation;
  /** What the model has been given since it last had its turns stored. */
  #served: RecalledItem[] = [];

  constructor(space: MemorySpace, options: ConversationOptions) {
    this.#talk = conversationOf(space, options);
  }

  /** A `callModelInputFilter` that adds to the instructions the user's brief and what bears on their last turn. */
  readonly recall: CallModelInputFilter = async ({ modelData }) => {
    const question = modelData.input.map(turnOf).findLast(({ by }) => by === "user");
    if (!question) return modelData;
    const memory = await memoryFor(this.#talk, question.text, modelData.input.map(textOf));
    this.#served.push(...itemsIn([memory]));
    return { ...modelData, instructions: [modelData.instructions, memory].filter(Boolean).join("\n\n") || undefined };
  };

  async getSessionId(): Promise<string> {
    return this.#talk.conversation;
  }

  async getItems(limit = Number.POSITIVE_INFINITY): Promise<AgentInputItem[]> {
    return (await this.#latest(limit)).map(({ item }) => item).reverse();
  }

  async addItems(items: AgentInputItem[]): Promise<void> {
    validate(itemsSchema, items, "The items");
    const served = [...this.#served, ...itemsIn(items.map(textOf))];
    const turns = await Promise.all(items.map((item) => ownWords(this.#talk, turnOf(item), served)));
    const events = items.flatMap((item, at) => this.#eventsOf(item, turns[at] ?? SILENT));
    await appendAll(this.#talk.space, events);
    if (turns.some(({ by }) => by === "agent")) this.#served = [];
  }

  /** Retracts the last item, and with it all that was drawn from it. */
  async popItem(): Promise<AgentInputItem | undefined> {
    const { space, agent } = this.#talk;
    for (let lost: string | undefined; ; ) {
      const [last] = await this.#latest(1);
      if (!last) return undefined;
      // Of rival callers, one wins this id. If it is taken and the item is still there, the item was reinstated.
      const event = withdrawal(last.row, "retracted", agent);
      const [receipt] = await space.append([lost === last.row.id ? event : { ...event, id: `pop:${last.row.seq}` }]);
      if (receipt?.status === "accepted") return last.item;
      lost = last.row.id;
    }
  }

  /** Retracts every item, and with them all that was drawn from them. The log keeps them; `erase` does not. */
  async clearSession(): Promise<void> {
    const { space, agent } = this.#talk;
    const events: EventInput[] = [];
    for await (const row of this.#history()) events.push(withdrawal(row, "retracted", agent));
    await appendAll(space, events);
  }

  /** Starts the history afresh from these items. Without it the runner would clear the session, and retract it all. */
  async replaceHistoryWithCompaction(items: AgentInputItem[]): Promise<void> {
    const events = items.flatMap((item, at) => this.#eventsOf(item, { ...SILENT, by: turnOf(item).by }, at === 0));
    await appendAll(this.#talk.space, events);
  }

  prepareHistoryItemsForPersistenceComparison(items: AgentInputItem[]): AgentInputItem[] {
    return items.map(storedForm);
  }

  #eventsOf(item: AgentInputItem, turn: Turn, restart = false): EventInput[] {
    const message = messageOfTurn(this.#talk, turn);
    const metadata = restart ? { ...MARK, restart } : MARK;
    const stored = storedForm(item);
    const repeatsOthers = message.kind === "speech" && textOf(stored) !== turn.text;
    return documentEvents({ ...message, metadata }, JSON.stringify(stored), repeatsOthers);
  }

  /** Newest first. One user is kept out of another's private history, should they ever share a conversation's id. */
  async *#history(first?: number): AsyncGenerator<MessageRow> {
    const { space, conversation, audience, userName } = this.#talk;
    // Stores hold the earlier turns of a user with no name under the speaker "user".
    const isNameless = audience?.length === 1 && userName === NAMELESS;
    for await (const row of newestFirst(space, { channel: conversation, metadata: MARK }, first)) {
      const members = membersOf(row);
      const isOwn = audience?.every((member) => members?.includes(member));
      if (!members || isOwn || (isNameless && members.includes(NAMELESS))) yield row;
    }
  }

  /** Newest first. */
  async #latest(limit: number): Promise<{ row: MessageRow; item: AgentInputItem }[]> {
    const { space } = this.#talk;
    const found: { row: MessageRow; item: AgentInputItem }[] = [];
    if (!(limit >= 1)) return found;
    for await (const row of this.#history(Math.floor(limit))) {
      const stored = await readDocument<AgentInputItem>(space, row);
      const item = stored && row.metadata?.sdk === "python" ? itemFromPython(stored, row) : (stored ?? itemOfRow(row));
      if (item) found.push({ row, item });
      if (found.length + 1 > limit || row.metadata?.restart) break;
    }
    return found;
  }
}
