import { LIMITS } from "@minutebook/engine";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { all, ids, message, newBook, record, refusal, verdict } from "./support/books.js";

describe("append", () => {
  it("numbers events from 1, and gives back the fields that they were appended with", async () => {
    const { space } = await newBook();
    const call = message("c", "bot", 'weather({"city":"Oslo"})', {
      kind: "tool_call",
      callId: "call-1",
      actor: "agent-7",
      traceId: "t1",
      time: "2026-03-01T10:00:00.000Z",
      metadata: JSON.parse('{"__proto__":{"x":1},"tags":["a",null]}'),
      attachments: [{ uri: "file:map.png", digest: "sha256:00", size: 12 }],
    });
    expect(await space.head()).toBe(0);
    expect(await space.append([message("m", "Ana", ""), call])).toEqual([
      { id: "m", seq: 1, status: "accepted" },
      { id: "c", seq: 2, status: "accepted" },
    ]);
    const stored = await space.get("c");
    expect(stored).toEqual({ ...call, seq: 2, status: "valid", recordedAt: expect.stringMatching(/^20.*Z$/) });
    expect(Object.keys(stored.metadata)).toEqual(["__proto__", "tags"]);
  });

  it("takes a repeat as a duplicate, also in other spelling, and other content as a conflict", async () => {
    const { space } = await newBook();
    await space.append([message("m", "Ana", "Hi.", { time: "2026-03-01T12:00:00+02:00", metadata: { a: 1, b: 2 } })]);
    const repeat = message("m", "Ana", "Hi.", {
      time: "2026-03-01 10:00",
      metadata: { b: 2, a: 1 },
      kind: "speech",
      traceId: "t",
    });
    const fresh = message("n", "Bo", "Hi.");
    expect((await space.append([repeat, fresh, fresh])).map(({ seq, status }) => [seq, status])).toEqual([
      [1, "duplicate"],
      [2, "accepted"],
      [2, "duplicate"],
    ]);
    await expect(space.append([message("o", "Cy", "New."), { ...repeat, text: "Bye." }])).rejects.toMatchObject({
      ...refusal("conflict", /Event 2: "id" "m" .* "text" differs/),
      index: 1,
    });
    expect(await space.head()).toBe(2);
  });

  it("keeps the order of calls that are not awaited, also when one cites another", async () => {
    const { space } = await newBook();
    const calls = Array.from({ length: 30 }, (_, at) =>
      space.append([at % 10 === 9 ? verdict(`e${at}`, [`e${at - 1}`]) : message(`e${at}`, "Ana", "Hi.")]),
    );
    expect((await Promise.all(calls)).map(([{ seq }]) => seq)).toEqual(calls.map((_, at) => at + 1));
  });

  it("answers each call of one turn by itself, as if they had come one after another", async () => {
    const { space } = await newBook();
    const calls = [
      space.append([message("a", "Ana", "Hi.")]),
      space.append([verdict("lost", ["nowhere"])]),
      space.append([message("a", "Ana", "Hi."), verdict("v", ["a"])]),
      space.append([message("a", "Ana", "Bye.")]),
      space.append([message("b", "Bo", "Hi.")]),
    ];
    const results = await Promise.allSettled(calls);
    expect(
      results.map(({ value, reason }) => reason?.code ?? value.map(({ seq, status }) => `${status} ${seq}`)),
    ).toEqual([["accepted 1"], "invalid", ["duplicate 1", "accepted 2"], "conflict", ["accepted 3"]]);
  });

  it("accepts an id once when two books race to open a space with it", async () => {
    const { space, data } = await newBook();
    const rival = (await newBook({ data })).space;
    const batch = (own) => [
      message("same", "Ana", "Hi.", { audience: ["Bo"] }),
      message(own, "Bo", "Hi.", { audience: ["Ana"] }),
    ];
    const receipts = await Promise.all([space.append(batch("a")), rival.append(batch("b"))]);
    expect(receipts.map(([{ status }]) => status).sort()).toEqual(["accepted", "duplicate"]);
    expect(ids(await rival.messages({ viewer: "Ana" })).sort()).toEqual(["a", "b", "same"]);
  });

  it("never lets the time of recording go back", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-02") });
    onTestFinished(() => vi.useRealTimers());
    const { space } = await newBook();
    await space.say("Ana", "First.");
    vi.setSystemTime(new Date("2030-01-01"));
    await space.say("Ana", "Second.");
    vi.setSystemTime(new Date("2030-01-03"));
    await space.say("Ana", "Third.");
    const countAt = async (asOf) => (await space.messages({ asOf })).length;
    expect([await countAt("2030-01-01"), await countAt("2030-01-02"), await countAt("2030-01-03")]).toEqual([0, 2, 3]);
  });

  it("finishes appends under way when the book closes, and refuses later ones", async () => {
    const { book, space, data } = await newBook();
    const appending = space.say("Ana", "Last words.");
    await book.close();
    expect((await appending).seq).toBe(1);
    await expect(space.say("Ana", "Too late.")).rejects.toMatchObject(refusal("unavailable", /closed/));
    expect(await (await newBook({ data })).space.head()).toBe(1);
  });
});

describe("bad input", () => {
  const nested = (depth) => Array.from({ length: depth - 1 }).reduce((inner) => ({ inner }), {});
  const cyclic = {};
  cyclic.self = cyclic;
  const hi = (fields) => message("x", "Ana", "Hi.", fields);

  it.each([
    ["no speaker", { type: "message", text: "Hi." }, "invalid", /Event 2: "speaker" is missing/],
    ["a mistyped field", { type: "message", speaker: "Ana", txt: "Hi." }, "invalid", /"txt" is not a known field/],
    ["a number as text", hi({ text: 4 }), "invalid", /"text" must be a string, not 4/],
    ["an unknown type", { type: "note" }, "invalid", /"type" must be one of message, alias/],
    ["one of the engine's types", { type: "writer_run" }, "invalid", /"type" must be one of/],
    ["no object", null, "invalid", /must be an object, not null/],
    ["a day that does not exist", hi({ time: "2026-02-30" }), "invalid", /"time" must be an ISO 8601 time/],
    ["half a surrogate pair in an id", hi({ id: "\ud800" }), "invalid", /well-formed/],
    ["an empty audience", hi({ audience: [] }), "invalid", /"audience" must not be empty/],
    ["metadata that is not JSON", hi({ metadata: { when: new Date() } }), "invalid", /only JSON/],
    ["a person in a group layer", record("x", "Bo", "Text.", ["m"], { layer: "insight" }), "invalid", /"layer"/],
    ["an edit of another's words", hi({ speaker: "Bo", supersedes: "m" }), "invalid", /"speaker" differs/],
    ["an edit with another audience", hi({ supersedes: "m", audience: ["Bo"] }), "invalid", /keeps its audience/],
    ["a long id", hi({ id: "x".repeat(LIMITS.nameChars + 1) }), "too_large", /"id" .* 256/],
    ["a long text", hi({ text: "é".repeat(LIMITS.textBytes / 2 + 1) }), "too_large", /"text" .* 524288 bytes/],
    ["deep metadata", hi({ metadata: nested(LIMITS.metadataDepth + 1) }), "too_large", /nested deeper/],
    ["metadata that holds itself", hi({ metadata: cyclic }), "too_large", /nested deeper/],
  ])("refuses %s, and stores nothing of the batch", async (_name, event, code, reason) => {
    const { book, space } = await newBook();
    await expect(space.append([message("m", "Ana", "Hello."), event])).rejects.toMatchObject({
      ...refusal(code, reason),
      index: 1,
    });
    expect(await book.spaces()).toEqual([]);
  });

  it("takes what is just within each limit, and refuses a batch past them", async () => {
    const { book } = await newBook();
    const longest = "語".repeat(LIMITS.nameChars);
    const space = book.space(longest);
    const large = (id) =>
      message(id, longest, "word ".repeat(LIMITS.textBytes / 5), { metadata: nested(LIMITS.metadataDepth) });
    await space.append([large(longest), record("r", longest, "Text.", [longest], { matter: longest })]);
    await space.append([verdict("v", [`${longest}@${longest}`], { subject: `${longest}@${longest}` })]);
    await book
      .space("s")
      .append(Array.from({ length: 1000 }, (_, at) => message(`m${at}`, "Ana", "word ".repeat(100))));
    await expect(space.append([large("a"), large("b")])).rejects.toMatchObject(refusal("too_large", /one commit/));
    await expect(space.append(Array(LIMITS.commitEvents + 1))).rejects.toMatchObject(refusal("too_large", /Split it/));
    expect(await space.head()).toBe(3);
  });

  it("names a bad option", async () => {
    const { space } = await newBook();
    await expect(space.state({ onwer: "Bo" })).rejects.toMatchObject(refusal("invalid", /"onwer"/));
    await expect(space.state({ asOf: 1 })).rejects.toMatchObject(refusal("invalid", /ends at seq 0/));
    await expect(space.state({ asOf: "lately" })).rejects.toMatchObject(refusal("invalid", /"asOf"/));
  });
});

describe("import", () => {
  const chat = [
    { speaker: "Ana", text: "Lunch?" },
    { speaker: "Bo", text: "ok" },
    { speaker: "Bo", text: "ok" },
  ];

  it.each([
    ["with no times", chat],
    ["within one minute", chat.map((each) => ({ ...each, time: "2026-03-01T12:00" }))],
  ])("stores a chat %s once, and keeps two honest oks", async (_name, messages) => {
    const { space } = await newBook();
    expect(await space.import(messages.slice(0, 2))).toEqual({ imported: 2, duplicates: 0, skipped: 0, head: 2 });
    expect(await space.import(messages)).toEqual({ imported: 1, duplicates: 2, skipped: 0, head: 3 });
    expect(await space.import(messages)).toEqual({ imported: 0, duplicates: 3, skipped: 0, head: 3 });
  });

  it("keeps the ok of another chat", async () => {
    const { space } = await newBook();
    await space.import(chat);
    expect((await space.import([{ speaker: "Ana", text: "Dinner?" }, chat[1]])).imported).toBe(2);
  });

  it("gives ids from which the content cannot be guessed", async () => {
    const { book } = await newBook();
    for (const name of ["a", "b"]) await book.space(name).import(chat);
    const both = [...(await all(book.space("a").events())), ...(await all(book.space("b").events()))];
    expect(new Set(ids(both)).size).toBe(6);
  });

  it("splits a stream into commits, and places a fault within the whole stream", async () => {
    const { space } = await newBook();
    async function* stream(last) {
      for (let at = 0; at < 1200; at++) yield { id: `m${at}`, speaker: "Ana", text: "x ".repeat(at < 4 ? 200_000 : 1) };
      yield last;
    }
    await expect(space.import(stream({ id: "m7", speaker: "Bo", text: "Other." }))).rejects.toMatchObject({
      ...refusal("conflict", /^Message 1201: "id" "m7"/),
      index: 1200,
    });
    expect((await space.import(stream({ speaker: "Bo", text: "Fine." }))).head).toBe(1201);
  });
});
