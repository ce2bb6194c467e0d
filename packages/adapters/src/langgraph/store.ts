import {
  BaseStore,
  type ListNamespacesOperation,
  type Operation,
  type OperationResults,
  type PutOperation,
} from "@langchain/langgraph-checkpoint";
import { type EventInput, type EventRef, type MessageRow, nameSchema, validate } from "@minutebook/core";
import { z } from "zod";
import { appendAll } from "../memory/commits.js";
import { documentEvents, jsonOf, newestFirst, withdrawal } from "../memory/documents.js";
import { checkSpace, type MemorySpace } from "../memory/space.js";
import { CHANNEL, indexedText, itemOf, labelsOf, namespaceOf, slotOf } from "./items.js";
import { search, selectNamespaces } from "./search.js";

export interface StoreOptions {
  /** Whose an item is: who may recall it, and with whom it is erased. `"langgraph"` if absent. */
  speaker?: string | ((namespace: string[]) => string);
  /** Whether everyone in the space may recall the items. The store itself always reads them all. */
  shared?: boolean;
}

const optionsSchema = z.strictObject({
  speaker: z
    .union([nameSchema, z.custom((value) => typeof value === "function")], { error: "must be a name or a function" })
    .optional(),
  shared: z.boolean().optional(),
});

const labels = z.array(z.string());
const count = z.int().min(0).optional();
const operationSchema = z.object({
  namespace: labels.optional(),
  namespacePrefix: labels.optional(),
  key: z.string().optional(),
  value: z.object({}).nullish(),
  limit: count,
  offset: count,
});

/**
 * LangGraph's long-term memory, kept in a space: one message for each version of an item.
 *
 * @example
 * const graph = builder.compile({ store: new MinutebookStore(book.space("team")) });
 */
export class MinutebookStore extends BaseStore {
  readonly #space: MemorySpace;
  readonly #options: StoreOptions;

  constructor(space: MemorySpace, options: StoreOptions = {}) {
    super();
    validate(optionsSchema, options, "Options");
    this.#space = checkSpace(space);
    this.#options = options;
  }

  /** As in LangGraph's own stores, reads see what was there before the batch, and an item's last write wins. */
  async batch<Op extends Operation[]>(operations: Op): Promise<OperationResults<Op>> {
    const puts = new Map<string, PutOperation>();
    for (const operation of operations) {
      validate(operationSchema, operation, "The operation");
      if ("value" in operation) puts.set(slotOf(operation.namespace, operation.key), operation);
    }
    const results = await Promise.all(operations.map((operation) => this.#read(operation)));
    await this.#write(puts);
    return results as OperationResults<Op>;
  }

  /** An item's current version, for a verdict to rest on. The verdict falls when the item changes or is deleted. */
  async ref(namespace: string[], key: string): Promise<EventRef | undefined> {
    const row = (await this.#versions(slotOf(namespace, key))).at(-1);
    return row && { id: row.id };
  }

  async #read(operation: Operation): Promise<unknown> {
    if ("value" in operation) return null;
    if ("namespacePrefix" in operation) return search(this.#space, operation);
    if (!("key" in operation)) return this.#namespaces(operation);
    const row = (await this.#versions(slotOf(operation.namespace, operation.key))).at(-1);
    return (row && (await itemOf(this.#space, row))) ?? null;
  }

  async #namespaces(operation: ListNamespacesOperation): Promise<string[][]> {
    const all: string[][] = [];
    for await (const row of newestFirst(this.#space, { channel: CHANNEL, metadata: labelsOf([]) })) {
      all.push(namespaceOf(row));
    }
    return selectNamespaces(all, operation);
  }

  async #write(puts: ReadonlyMap<string, PutOperation>): Promise<void> {
    const planned = await Promise.all([...puts].map(([slot, put]) => this.#eventsOf(slot, put)));
    await appendAll(this.#space, planned.flat());
    // Rival writers of one item do not see each other's version. The later one stands.
    const written = [...puts].filter(([, { value }]) => value !== null);
    const losers = await Promise.all(written.map(async ([slot]) => (await this.#versions(slot)).slice(0, -1)));
    await appendAll(
      this.#space,
      losers.flat().map((row) => withdrawal(row, "superseded", row.speaker)),
    );
  }

  /** An old version is invalidated rather than edited: when an edit is retracted, what it replaced comes back. */
  async #eventsOf(slot: string, { namespace, key, value, index }: PutOperation): Promise<EventInput[]> {
    const { speaker: whose = CHANNEL, shared } = this.#options;
    const speaker = typeof whose === "string" ? whose : whose(namespace);
    const old = await this.#versions(slot);
    if (value === null) return old.map((row) => withdrawal(row, "retracted", speaker));
    validate(z.object({ value: z.object({}) }), { value }, "The operation");
    const json = jsonOf({ key, value }, "The value");
    const text = indexedText(JSON.parse(json).value, index);
    const last = old.at(-1);
    // Graphs write the same value again and again. That is no change, and must not fell a verdict.
    if (last?.text === text && last.metadata?.json === json) return [];
    const createdAt = last && (last.metadata?.createdAt ?? last.time);
    const metadata = { ...labelsOf(namespace), ...(createdAt && { createdAt }) };
    const place = { channel: CHANNEL, callId: slot, audience: shared ? undefined : [speaker] };
    return [
      ...documentEvents({ type: "message", kind: "system", speaker, text, metadata, ...place }, json),
      ...old.map((row) => withdrawal(row, "superseded", speaker)),
    ];
  }

  /** One, unless writers have raced. */
  #versions(slot: string): Promise<MessageRow[]> {
    return this.#space.messages({ channel: CHANNEL, callId: slot });
  }
}
