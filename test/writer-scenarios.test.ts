import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { open } from "../packages/engine/src/index.js";
import { ROOT, scratch } from "./support/needs.js";

/** A space with the default Writer. Each `say` is a window of its own. */
async function team() {
  const book = await open({ data: scratch(), embedder: "none" });
  onTestFinished(() => book.close());
  const space = book.space("team");
  const append = async (...events) => {
    const receipts = await space.append(events);
    await space.settled();
    expect((await space.status()).writer).toMatchObject({ lag: 0, failed: [] });
    return receipts;
  };
  return {
    book,
    space,
    append,
    say: (speaker, text, more = {}) => append({ type: "message", speaker, text, ...more }),
    texts: async (options) => (await space.state(options)).map(({ text }) => text).sort(),
  };
}

describe("the default Writer behind the log", () => {
  it.each([
    "Jo dislikes football.",
    "jo doesnt like football lol",
    "My sister Jo can't stand football",
    "Jo told me she hates football",
  ])("scenario 1: files hearsay under its subject: %s", async (text) => {
    const { space, say } = await team();
    await say("Ana", "I love football");
    const before = await space.state({ owner: "Ana" });
    await say("Ana", text, { id: "heard" });
    expect(await space.state({ owner: "Jo" })).toContainEqual(
      expect.objectContaining({
        source: "Ana",
        layer: "profile",
        text: expect.stringContaining("football"),
        supports: [{ id: "heard" }],
      }),
    );
    expect(before).toHaveLength(1);
    expect(await space.state({ owner: "Ana" })).toEqual(before);
  });

  it.each([
    "Actually, I live in Porto now.",
    "moved to porto",
    "sorry, I meant Porto",
    "correction: Porto, not Lisbon",
  ])("scenario 4: keeps one current city and both in history: %s", async (text) => {
    const { say, texts } = await team();
    await say("Ana", "I live in Lisbon.");
    await say("Ana", text);
    expect(await texts()).toEqual([expect.stringMatching(/porto/i)]);
    expect(await texts({ history: true })).toEqual(
      expect.arrayContaining(["Ana: “I live in Lisbon.”", expect.stringMatching(/porto/i)]),
    );
  });

  it.each([
    ["record", ({ id }) => id],
    ["message", ({ supports }) => supports[0].id],
  ])("scenario 2: a retracted %s stays so after the same import and a rebuild", async (_, idOf) => {
    const { book, space, texts } = await team();
    const chat = [
      { speaker: "Bo", text: "I live in Oslo." },
      { speaker: "Ana", text: "I am vegan." },
    ];
    await space.import(chat);
    await space.settled();
    await space.invalidate({ id: idOf((await space.state({ owner: "Bo" }))[0]) }, "retracted");
    expect(await space.import(chat)).toMatchObject({ imported: 0, duplicates: 2 });
    await book.rebuild();
    await space.settled();
    expect(await texts()).toEqual(["Ana: “I am vegan.”"]);
    expect((await space.recall("Where does Bo live?")).records).toEqual([]);
  });

  it("scenario 5: supersedes nothing else when Bo's city changes", async () => {
    const { space, say } = await team();
    await say("Bo", "I live in Oslo. I work at Acme. I love skiing. I'm from Bergen.");
    await say("Ana", "I live in Oslo too");
    await say("Bo", "I moved to Rome");
    const all = await space.state({ history: true });
    expect(all).toHaveLength(6);
    expect(all.filter(({ status }) => status !== "current").map(({ text }) => text)).toEqual(["Bo: “I live in Oslo.”"]);
  });

  it("scenario 7: dates a backfilled message by its own time, and leaves the present alone", async () => {
    const { say, texts } = await team();
    await say("Ana", "I live in Oslo", { time: "2026-02-01T10:00:00Z" });
    await say("Ana", "I moved to Rome yesterday", { time: "2023-05-08T23:30:00-07:00" });
    expect(await texts()).toEqual(["Ana: “I live in Oslo”"]);
    expect(await texts({ history: true })).toContain("Ana: “I moved to Rome yesterday” [yesterday = 2023-05-07]");
  });

  it.each([
    ["The budget is $#", "What is the budget?"],
    ["my desk number is #", "What is Ana's desk number?"],
  ])("leads with the last of fifty values: %s", async (template, question) => {
    const { space, append, texts } = await team();
    const message = (value) => ({ type: "message", speaker: "Ana", text: template.replace("#", value) });
    await append(...Array.from({ length: 45 }, (_, at) => message(100 + at)));
    for (let value = 145; value < 150; value++) await append(message(value));
    expect(await texts()).toEqual([expect.stringContaining("149")]);
    expect(await texts({ history: true })).toHaveLength(50);
    expect((await space.recall(question)).records.map(({ text }) => text)).toEqual(await texts());
  });

  it("keeps look-alikes apart, and undoes a merge by alias", async () => {
    const { append, say, texts } = await team();
    await say("Dan", "I live in Leeds");
    await say("Ana", "Dana lives in York. Room 101 is booked. Room 102 is free.");
    expect(await texts({ subject: "Room 101" })).toEqual(["Ana: “Room 101 is booked.”"]);
    expect(await texts({ subject: "Room 102" })).toEqual(["Ana: “Room 102 is free.”"]);
    await append({ type: "alias", id: "same", speaker: "Dan", name: "Dana" });
    await say("Ana", "dana hates olives");
    expect(await texts({ owner: "Dan" })).toHaveLength(3);
    await append({ type: "invalidation", target: { id: "same" }, reason: "retracted" });
    expect(await texts({ owner: "Dan" })).toEqual(["Dan: “I live in Leeds”"]);
    expect(await texts({ owner: "Dana" })).toEqual(["Ana: “Dana lives in York.”", "Ana: “dana hates olives”"]);
  });

  it("loses only the retracted one of three records from a message", async () => {
    const { space, append, say, texts } = await team();
    await say("Bo", "I'm vegan. I live in Oslo. I work at Acme.");
    const { id } = (await space.state()).find(({ text }) => text.includes("Oslo"));
    await append({ type: "invalidation", id: "why", target: { id }, reason: "retracted", note: "He was joking." });
    expect(await texts()).toEqual(["Bo: “I work at Acme.”", "Bo: “I'm vegan.”"]);
    expect(await space.get("why")).toMatchObject({ reason: "retracted", note: "He was joking." });
  });

  it("scenario 16: does not grow on heartbeats and repeated prompts", async () => {
    const { append, texts } = await team();
    const round = (tick) =>
      [
        `heartbeat ${tick}: ok`,
        `I am still running, uptime ${tick}s`,
        `I processed ${tick} jobs`,
        `The service is up at 12:${10 + tick}`,
        "You are a helpful assistant. Answer briefly.",
        "I prefer short answers.",
      ].map((text, at) => ({ type: "message", speaker: at < 4 ? "agent" : "Ana", text }));
    await append(...round(0));
    const first = await texts({ history: true });
    expect(first).toContain("Ana: “I prefer short answers.”");
    await append(...Array.from({ length: 40 }, (_, tick) => round(tick + 1)).flat());
    expect(await texts({ history: true })).toEqual(first);
  });

  it("keeps private news of a public matter beside it", async () => {
    const { say, texts } = await team();
    await say("Ana", "I work at Acme");
    await say("Ana", "I got a job at Globex", { audience: ["Bo"] });
    await say("Ana", "I got a job at Initech", { audience: ["Bo"] });
    expect(await texts({ viewer: "Cy" })).toEqual(["Ana: “I work at Acme”"]);
    const seen = await texts({ viewer: "Bo" });
    expect([seen[0], seen.join()]).toEqual(["Ana: “I got a job at Initech”", expect.not.stringContaining("Globex")]);
  });
});

it("runs the custom Writer of docs/writer.md", async () => {
  const example = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/writer.md"), "utf8"))[1];
  const file = join(scratch(), "example.mts");
  const source = example
    .replace('"minutebook"', JSON.stringify(join(ROOT, "packages/engine/src/index.ts")))
    .replace('data: ".minutebook"', `embedder: "none", data: ${JSON.stringify(scratch())}`);
  writeFileSync(file, `${source}export { book };`);
  const { book } = await import(file);
  onTestFinished(() => book.close());
  const space = book.space("office");
  for (const text of ["desk 4", "desk 9"]) {
    await space.append([{ type: "message", speaker: "Ana", text }]);
    await space.settled();
  }
  expect(await space.state()).toMatchObject([{ text: "Ana sits at desk 9.", supersedes: expect.any(String) }]);
});
