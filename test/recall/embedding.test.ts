import { cpSync, existsSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { open } from "@minutebook/engine";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ids, message, newBook } from "../support/books.js";
import { letterEmbedder } from "../support/embedders.js";
import { hasModel } from "../support/model.js";
import { scratch } from "../support/needs.js";

const many = (count, text = "note") =>
  Array.from({ length: count }, (_, at) => message(`m${at}`, "Ana", `${text} ${at}`));

describe.runIf(await hasModel("recall by meaning"))("with the default model", () => {
  test("finds what shares no word with the question, and the same again as of that position", async () => {
    const { space } = await newBook({ embedder: undefined, writer: "rules" });
    const said = { dog: "We adopted a puppy", tax: "The invoice is overdue", nuts: "Bo is allergic to peanuts." };
    await space.append(
      Object.entries(said).map(([id, text], at) => message(id, "Ana", text, { time: `2026-01-0${at + 1}` })),
    );
    await space.settled();
    const result = await space.recall("Who has a pet?");
    expect([result.messages[0].id, result.embedder]).toEqual(["dog", "current"]);
    expect((await space.recall("What can't Bo eat?")).messages[0].id).toBe("nuts");
    expect((await space.recall("How do volcanoes form?")).weak).toBe(true);
    expect((await space.status()).embedder).toEqual({ name: "Xenova/all-MiniLM-L6-v2", lag: 0 });
    await space.say("Cy", "My cat had kittens");
    await space.settled();
    expect(await space.recall("Who has a pet?", { asOf: result.asOf })).toEqual(result);

    const aside =
      "Thanks for the lovely card! Work has been hectic and the weather is dreadful. The cello is coming along.";
    await space.say("Cy", aside, { id: "aside", time: "2026-02-01" });
    await space.settled();
    expect((await space.recall("Who plays an instrument?")).messages[0].id).toBe("aside");
  });
});

test("a model that cannot be had is said once, and recall goes on by words", async () => {
  const hub = createServer((_, response) => response.writeHead(404).end());
  await new Promise((resolve) => hub.listen(0, "127.0.0.1", resolve));
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${hub.address().port}`).stubEnv("MINUTEBOOK_CACHE", scratch());
  onTestFinished(() => void [vi.unstubAllEnvs(), hub.close()]);
  const notices = [];
  const { space } = await newBook({ embedder: "acme/absent", onNotice: (notice) => notices.push(notice) });
  await space.append(many(1));
  await space.settled();
  for (const _ of [1, 2])
    expect(await space.recall("note")).toMatchObject({ embedder: "unavailable", messages: [{ id: "m0" }] });
  expect(notices).toEqual([expect.stringContaining("words alone")]);
  expect((await space.status()).embedder).toMatchObject({ lag: 1, error: expect.stringContaining("acme/absent") });
});

test.each(["nnone", { model: "m" }])("the embedder %j is refused, and nothing is created", async (embedder) => {
  const data = join(scratch(), "store");
  await expect(open({ data, embedder })).rejects.toMatchObject({ code: "invalid", field: "embedder" });
  expect(existsSync(data)).toBe(false);
});

test("a hanging embedder holds up neither appends, recall nor closing, and its lag is reported", async () => {
  const embedder = letterEmbedder((_, purpose) => purpose === "passage" && new Promise(() => undefined));
  const { book, space } = await newBook({ embedder });
  await space.append(many(300));
  expect(await space.recall("note 7", { k: 1 })).toMatchObject({ embedder: "behind", messages: [{ id: "m7" }] });
  expect((await space.status()).embedder).toEqual({ name: "letters", lag: 300 });
  const waiting = expect(space.settled()).rejects.toMatchObject({ code: "unavailable" });
  await book.close();
  await waiting;
});

test("a failure is retried, and a text that is always refused is passed over", async () => {
  let calls = 0;
  const embedder = letterEmbedder(async (texts, purpose) => {
    if (++calls <= 2 || (purpose === "passage" && texts.includes("note 3"))) throw new Error("refused");
  });
  const notices = [];
  const { space } = await newBook({ embedder, onNotice: (notice) => notices.push(notice) });
  await space.append(many(6));
  await space.settled();
  expect((await space.status()).embedder).toEqual({ name: "letters", lag: 0 });
  expect(notices).toEqual([expect.stringContaining("refuses event 4")]);
  expect(ids((await space.recall("note", { signals: ["meaning"] })).messages).sort()).toEqual([
    "m0",
    "m1",
    "m2",
    "m4",
    "m5",
  ]);
});

test("an embedder that always fails loses nothing: `settled` returns, and the work is done once it is mended", async () => {
  let broken = true;
  const { space } = await newBook({
    embedder: letterEmbedder(async () => broken && Promise.reject(new Error("quota"))),
  });
  await space.append(many(3));
  await space.settled();
  expect((await space.status()).embedder).toMatchObject({ lag: 3, error: expect.stringContaining("quota") });
  broken = false;
  await space.settled();
  expect((await space.recall("note", { signals: ["meaning"] })).messages).toHaveLength(3);
});

test("work that was left undone is taken up at the next opening, unasked", async () => {
  const first = await newBook();
  await first.space.append(many(3));
  await first.book.close();
  const { space } = await newBook({ data: first.data, embedder: letterEmbedder() });
  await vi.waitFor(async () => expect((await space.status()).embedder.lag).toBe(0), { timeout: 30_000 });
});

test("a small space does not wait for a large one", async () => {
  const batches = [];
  const { book } = await newBook({ embedder: letterEmbedder(async (texts) => void batches.push(texts[0])) });
  await Promise.all([book.space("a").append(many(1000, "large")), book.space("b").append(many(1, "small"))]);
  await book.space("a").settled();
  expect(batches.indexOf("small 0")).toBeGreaterThan(-1);
  expect(batches.indexOf("small 0")).toBeLessThan(batches.length / 2);
});

test("vectors outlive a rebuild, but not a log that was put back and grew another way", async () => {
  const [data, backup] = [scratch(), scratch()];
  const embedded = [];
  const session = async (work, options = {}) => {
    const embedder = letterEmbedder(async (texts, purpose) => void (purpose === "passage" && embedded.push(...texts)));
    const { book, space } = await newBook({ data, embedder, ...options });
    await work(space);
    await space.settled();
    await book.close();
    return embedded.splice(0);
  };
  await session((space) => space.say("Ana", "first"));
  cpSync(join(data, "log"), backup, { recursive: true });
  expect(await session((space) => space.say("Ana", "lost"), { rebuild: true })).toEqual(["lost"]);
  rmSync(join(data, "log"), { recursive: true });
  cpSync(backup, join(data, "log"), { recursive: true });
  await session((space) => space.say("Ana", "other"), { rebuild: true, embedder: "none" });
  expect(await session(() => undefined)).toEqual(["first", "other"]);
});
