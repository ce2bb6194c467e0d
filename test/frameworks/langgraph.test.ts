import { HumanMessage } from "@langchain/core/messages";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { InMemoryStore, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { MinutebookStore } from "@minutebook/adapters/langgraph";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { refusal } from "../support/books.js";
import { hasModel } from "../support/model.js";
import { FACT, TRANSPORTS } from "./spaces.js";

const keys = (items) => items.map(({ key }) => key);
const modelRuns = await hasModel("LangGraph's search by meaning");

describe.each(TRANSPORTS)("LangGraph over %s", (_, newSpace) => {
  it("scenario 19: a graph recalls across twenty threads, and nothing that it stores is speech", async () => {
    const { space, local } = await newSpace({ writer: "rules" });
    const model = new FakeListChatModel({ responses: ["Avoid the satay."] });
    const store = new MinutebookStore(space);
    await store.put(["users", "ana"], "bo", { note: FACT });
    await store.put(["users", "ana"], "car", { note: "The car is due for a service." });
    const recalled = [];
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("answer", async ({ messages }, { store }) => {
        const [best] = await store.search(["users", "ana"], { query: messages.at(-1).content, limit: 1 });
        recalled.push(best.value.note);
        const reply = await model.invoke([{ role: "system", content: best.value.note }, ...messages]);
        await store.put(["threads"], "last", { prompt: best.value.note, reply: reply.content });
        return { messages: [reply] };
      })
      .addEdge(START, "answer")
      .compile({ store });
    for (let turn = 0; turn < 20; turn++) await graph.invoke({ messages: [new HumanMessage("Who is allergic?")] });
    await local.settled();

    expect(recalled).toEqual(Array(20).fill(FACT));
    expect((await store.get(["threads"], "last")).value.reply).toBe("Avoid the satay.");
    expect([await local.messages({ kind: "speech" }), await local.state(), await local.head()]).toEqual([[], [], 3]);
  });

  it("agrees with InMemoryStore on any sequence of writes", async () => {
    const { space } = await newSpace();
    const [store, oracle] = [new MinutebookStore(space), new InMemoryStore()];
    const namespace = fc.array(fc.constantFrom("acme", "acme-corp", "__proto__"), { minLength: 1, maxLength: 2 });
    const key = fc.constantFrom("a_b", "a-b", "__proto__");
    const value = fc.option(fc.record({ n: fc.nat(4), tag: fc.constantFrom("x", "y") }), { freq: 4 });
    const filters = [undefined, { tag: "x" }, { n: { $gt: 1, $lte: 3 } }, { tag: { $ne: "x" }, n: { $in: [0, 4] } }];
    const bare = (items) => items.map((item) => JSON.stringify([item?.namespace, item?.key, item?.value])).sort();
    const batches = fc.sample(fc.array(fc.record({ namespace, key, value }), { maxLength: 6 }), {
      seed: 19,
      numRuns: 24,
    });
    for (const [at, puts] of batches.entries()) {
      const gets = puts.map(({ namespace, key }) => ({ namespace, key }));
      const read = async (from) => [
        bare(
          structuredClone(await from.batch([...puts, ...gets])).map(
            (item, index) => index >= puts.length && item && { ...item, value: 0 },
          ),
        ),
        bare(await from.batch(gets)),
        bare(await from.search(puts[0]?.namespace.slice(0, at % 3) ?? [], { filter: filters[at % 4], limit: 99 })),
      ];
      expect(await read(store)).toEqual(await read(oracle));
    }
    const live = new InMemoryStore();
    for (const item of await oracle.search([], { limit: 99 })) await live.put(item.namespace, item.key, item.value);
    for (const options of [
      {},
      { prefix: ["acme"] },
      { suffix: ["*", "acme"] },
      { maxDepth: 1 },
      { offset: 1, limit: 2 },
    ]) {
      const listed = await store.listNamespaces(options);
      expect(listed).not.toEqual([]);
      expect(listed).toEqual(await live.listNamespaces(options));
    }
  });

  it("ranks by the query within a prefix, pages, and honours index", async () => {
    const { space } = await newSpace();
    const store = new MinutebookStore(space);
    await store.put(["acme"], "kiln", { text: "The kiln needs a new thermostat.", at: "2026-01-05" });
    await store.put(["acme", "x"], "glaze", { text: "Order more glaze.", hidden: "kiln", at: "2026-02-05" }, ["text"]);
    await store.put(["acme"], "off", { text: "kiln kiln", nested: { a: [1] } }, false);
    await store.put(["acme-corp"], "other", { text: "Their kiln thermostat broke." });
    const found = await store.search(["acme"], { query: "kiln thermostat" });
    expect(found.map(({ key, score }) => [key, score > 0])).toEqual([
      ["kiln", true],
      ["off", false],
      ["glaze", false],
    ]);
    expect(keys(await store.search(["acme"], { query: "kiln", offset: 1, limit: 1 }))).toEqual(["off"]);
    expect(keys(await store.search([], { query: "kiln", filter: { at: { $gt: "2026-02" } } }))).toEqual(["glaze"]);
    expect(keys(await store.search([], { filter: { nested: { a: [1] } } }))).toEqual(["off"]);
  });

  it.runIf(modelRuns)("finds an item by meaning, with the real model", async () => {
    const { space, local } = await newSpace({ embedder: undefined });
    const store = new MinutebookStore(space);
    const notes = { food: "She loves sushi and ramen.", car: "The brakes squeal.", work: "The audit is due in May." };
    for (const [key, note] of Object.entries(notes)) await store.put(["ana"], key, { note });
    await local.settled();
    expect(keys(await store.search(["ana"], { query: "favourite Japanese cuisine", limit: 1 }))).toEqual(["food"]);
  });

  it("withdraws a verdict when its item changes, and brings back no old value on delete", async () => {
    const { space, local } = await newSpace();
    const store = new MinutebookStore(space);
    await store.put(["bo"], "city", { name: "Leeds" });
    const first = await store.get(["bo"], "city");
    await local.verdict({ id: "v1", claim: "Bo can come", supports: [await store.ref(["bo"], "city")] });
    await store.put(["bo"], "city", { name: "Leeds" });
    expect((await local.check("v1")).status).toBe("valid");

    await Promise.all(["Oslo", "Lima"].map((name) => new MinutebookStore(space).put(["bo"], "city", { name })));
    expect((await local.check("v1")).status).toBe("withdrawn");
    expect(await local.messages()).toHaveLength(1);
    const { createdAt, updatedAt } = await store.get(["bo"], "city");
    expect([createdAt, updatedAt > createdAt]).toEqual([first.createdAt, true]);
    await store.delete(["bo"], "city");
    expect([await store.get(["bo"], "city"), await store.listNamespaces()]).toEqual([null, []]);
  });

  it("keeps a large value, shows an item to its speaker alone, and erases it with them", async () => {
    const { space, local } = await newSpace();
    const store = new MinutebookStore(space, { speaker: ([, name]) => name });
    const value = { note: "locker", blob: '語"😀'.repeat(30_000) };
    await store.put(["users", "Ana"], "k".repeat(3000), value, ["note"]);
    await new MinutebookStore(space, { shared: true }).put(["all"], "floor", { note: "The locker is upstairs." });
    expect((await store.get(["users", "Ana"], "k".repeat(3000))).value.blob === value.blob).toBe(true);
    const hits = async (viewer) => (await local.recall("locker", { viewer, signals: ["words"] })).messages.length;
    expect([await hits("Ana"), await hits("Bo")]).toEqual([2, 1]);
    await local.erase({ speaker: "Ana" });
    expect(keys(await store.search([]))).toEqual(["floor"]);
  });

  it("refuses what it could only misread", async () => {
    const { space, local } = await newSpace();
    const store = new MinutebookStore(space);
    for (const [attempt, pattern] of [
      [() => store.search([], { filter: { n: { $regex: "a" } } }), /"\$regex", which is not an operator/],
      [() => store.search([], { limit: -1 }), /"limit" must be at least 0/],
      [() => store.put(["a"], "k", { tags: new Set([1]) }), /holds a Set/],
      [() => store.put(["a"], "k", undefined), /"value" is missing/],
    ]) {
      await expect(attempt()).rejects.toMatchObject(refusal("invalid", pattern));
    }
    expect(await local.head()).toBe(0);
  });
});
