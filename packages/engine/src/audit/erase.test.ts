import { rmSync } from "node:fs";
import { join } from "node:path";
import { bodyDigest, newCommitHead, sealEvents, toIso } from "@minutebook/core";
import { EmbeddedLog } from "@minutebook/log";
import { Vectors, Views } from "@minutebook/views";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  all,
  dependency,
  ids,
  invalidation,
  message,
  newBook,
  record,
  verdict,
} from "../../../../test/support/books.js";
import { filesHolding } from "../../../../test/support/traces.js";

const WORD = "zyxqwv";
const NAME = "Anaxq";
const at = (minute) => ({ time: `2026-03-01T10:0${minute}:00Z` });

const BOS = [
  message("b1", "Bo", "The kiln is booked for Friday.", at(1)),
  message("b2", "Bo", "The kiln is hot.", at(5)),
];
const CHAT = [
  message("a1", NAME, `My nickname is ${WORD}, by the kiln.`, { ...at(0), speakerName: "Quillon Vex" }),
  BOS[0],
  message("a2", NAME, `My nickname is ${WORD}2, by the kiln.`, { ...at(0), supersedes: "a1" }),
  BOS[1],
];
const DERIVED = [
  { type: "alias", id: "al", speaker: NAME, name: "Nixxy" },
  record("r1", NAME, `Nickname ${WORD}`, ["a2"]),
  record("r2", "Nixxy", "Books the kiln", ["b1"], { source: "Bo" }),
  record("r3", "Bo", "Booked the kiln", ["b1"]),
  verdict("v1", ["r1"], { claim: `The code ${WORD} works`, subject: WORD }),
  verdict("v2", ["v1"], { claim: `Open it with ${WORD}` }),
  verdict("v3", ["b1"]),
  invalidation("i1", "a1", { note: `typo in ${WORD}` }),
];

async function storeWithAna(options) {
  const made = await newBook(options);
  await made.space.append([...CHAT, ...DERIVED]);
  return made;
}

function stub(object, method, replacement) {
  const spy = vi.spyOn(object, method).mockImplementation(replacement);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

function withoutForget() {
  const { forget } = EmbeddedLog.prototype;
  EmbeddedLog.prototype.forget = undefined;
  onTestFinished(() => {
    EmbeddedLog.prototype.forget = forget;
  });
}

/** Appends to the log behind the engine's back, as a node that had not seen the latest commits would. */
async function appendRaw(data, drafts) {
  const log = new EmbeddedLog(join(data, "log"));
  const { secret } = JSON.parse((await log.read(0, 0))[0].commit.head);
  const events = sealEvents(drafts, { space: "team", secret, appendedAt: toIso(Date.now()) });
  const head = JSON.stringify(newCommitHead("team", drafts.length, secret, false));
  await log.append("team", { head, events: events.map(({ envelope }) => envelope) });
  await log.close();
}

describe("erasing a person", () => {
  it("shows what will go, and changes nothing", async () => {
    const { space } = await storeWithAna();
    const before = await space.digest();
    const plan = await space.planErasure({ speaker: "nixxy" });
    expect(ids(plan.events)).toEqual(["a1", "a2", "al", "r1", "r2", "v1", "v2", "i1"]);
    expect(plan).toMatchObject({ withdrawn: ["v1", "v2"], mentions: [], logForgets: true });
    expect([await space.digest(), await space.head()]).toEqual([before, 12]);
  });

  it("leaves no word or name of hers in any file, at any position, and keeps Bo's", async () => {
    const { space, data } = await storeWithAna();
    await space.settled();
    for (const word of [WORD, NAME, "Quillon", "Nixxy"]) expect(filesHolding(data, word)).toHaveLength(2);
    await space.erase({ speaker: NAME });
    for (const word of [WORD, NAME, "Quillon", "Nixxy"]) expect(filesHolding(data, word)).toEqual([]);
    expect(filesHolding(data, "Friday")).toHaveLength(2);
    expect(ids(await space.messages({ asOf: 4 }))).toEqual(["b1", "b2"]);
    expect(ids(await space.state({ history: true, withdrawn: true }))).toEqual(["r3"]);
    expect(ids(await space.participants())).toEqual(["Bo"]);
    await expect(space.get("a1")).rejects.toMatchObject({
      code: "not_found",
      message: expect.stringMatching(/erased at seq 13/),
    });
  });

  it("scores the past as if her messages had never been there", async () => {
    const { space } = await storeWithAna();
    const clean = (await newBook()).space;
    await clean.append(BOS);
    const scores = async (each, asOf) =>
      (await each.recall("kiln Friday", { asOf, signals: ["words"] })).messages.map(({ id, score }) => [id, score]);
    expect(await scores(space, 4)).not.toEqual(await scores(clean, 2));
    await space.erase({ speaker: NAME });
    expect(await scores(space, 4)).toEqual(await scores(clean, 2));
  });

  it("withdraws what rested on her from the erasure on, with the path to her message", async () => {
    const { space } = await storeWithAna();
    await space.append([message("act", "Bo", "Opened.")], { requires: ["v2"] });
    const { erasures } = await space.erase({ speaker: NAME });
    const path = ["v2", "v1", "r1", "a2"].map((id) => ({ id }));
    expect((await space.check("v2")).causes).toEqual([{ event: erasures[0], reason: "erased", path, set: 0 }]);
    expect((await space.check("v2", { asOf: 13 })).status).toBe("valid");
    expect((await space.get("act")).seq).toBe(13);
    expect(await space.verdicts({ status: "withdrawn" })).toMatchObject([
      { id: "v1", claim: "[erased]", erased: true },
      { id: "v2" },
    ]);
    await expect(space.reinstate(erasures[0])).rejects.toMatchObject({ code: "invalid" });
  });

  it("equals a rebuild, and a node that starts from the log alone", async () => {
    const { book, space, data } = await storeWithAna();
    await space.erase({ speaker: NAME });
    const live = [await space.digest(), await space.digest({ asOf: 8 }), await space.head()];
    await book.rebuild();
    expect([await space.digest(), await space.digest({ asOf: 8 }), await space.head()]).toEqual(live);
    await book.close();
    rmSync(join(data, "views"), { recursive: true });
    const fresh = (await newBook({ data })).space;
    expect([await fresh.digest(), await fresh.digest({ asOf: 8 }), await fresh.head()]).toEqual(live);
  });

  it("is not undone by importing the chat again, or by a record that cites her", async () => {
    const { space, data } = await newBook();
    const chat = [...CHAT, { speaker: NAME, text: `No id, but ${WORD}` }];
    await space.import(chat);
    await space.erase({ speaker: NAME });
    expect(await space.import(chat)).toMatchObject({ imported: 0, duplicates: 5, erased: 3 });
    await expect(space.append([record("r", "Bo", WORD, ["a2"])])).rejects.toMatchObject({
      message: expect.stringMatching(/been erased/),
    });
    expect(await space.erase({ speaker: NAME })).toMatchObject({ erasures: [], erased: [] });
    expect(filesHolding(data, WORD)).toEqual([]);
  });

  it("lists what others said of her, and keeps a verdict that has other grounds", async () => {
    const { space } = await storeWithAna();
    await space.append([
      message("b3", "Bo", "Ask quillon about it."),
      message("b4", "Bo", "Thanks!", { replyTo: "a2" }),
      message("b5", "Bo", "Psst.", { audience: [NAME] }),
      message("b6", "Bo", "Quillons are part of a sword."),
      verdict("v4", ["a2"], { alternatives: [[{ id: "b1" }]] }),
    ]);
    const { mentions } = await space.erase({ speaker: NAME });
    expect(mentions.map(({ id, how }) => `${id} ${how}`)).toEqual([
      "b3 names",
      "b4 replies",
      "b5 audience",
      "v4 cites",
    ]);
    expect(await space.get("v4")).toMatchObject({ status: "valid", claim: "Claim v4" });
  });

  it("refuses a display name that two people share, and spares the namesake", async () => {
    const { space } = await newBook();
    await space.append(["U1", "U2"].map((id) => message(id, id, "Hello", { speakerName: "Sam" })));
    await space.append([record("r", "Sam", "Says hello", ["U2"])]);
    await expect(space.erase({ speaker: "Sam" })).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringMatching(/"U1", "U2"/),
    });
    expect((await space.erase({ speaker: "U1" })).erased).toEqual(["U1"]);
  });

  it("takes the summaries of her words, and what was built on or served from them", async () => {
    const compress = (turns) => `${JSON.stringify(turns).includes(WORD) ? WORD : "kiln"} talk`;
    const { book, space, data } = await newBook({ compressors: [{ name: "gist", version: "1", compress }] });
    const talk = " The kiln is booked for Friday, and the glaze is mixed and waiting on the shelf.";
    await space.append([
      message("a1", NAME, WORD + talk),
      message("b1", "Bo", `Hi.${talk}`),
      message("b2", "Bo", talk),
    ]);
    await space.certify({ compressors: ["gist"], memoryTokens: 20 });
    await space.overrideRefusal({ compressor: "gist", reason: "A trial." });
    await space.consolidate();
    const [hers, ...bos] = await space.summaries();
    expect([hers.text, bos.length > 0]).toEqual([`${WORD} talk`, true]);
    await space.append([verdict("v1", [hers.id], { claim: WORD })]);
    const { receipt, asOf } = await space.context({ receipt: true });

    expect((await space.erase({ speaker: NAME })).erased.sort()).toEqual(["a1", hers.id, "v1", receipt].sort());
    expect(filesHolding(data, WORD)).toEqual([]);
    expect([await space.summaries({ asOf }), (await space.verify()).faults]).toEqual([bos, []]);
    const digest = await space.digest();
    await book.rebuild();
    expect(await space.digest()).toBe(digest);
  });

  it("spans several commits when it is large", async () => {
    const { space, data } = await newBook();
    await space.import(Array.from({ length: 2500 }, (_, n) => message(`${n}`.padEnd(250, "-"), NAME, WORD)));
    const { erasures, erased } = await space.erase({ speaker: NAME, note: "ticket 7" });
    expect([erasures.length, erased.length]).toEqual([3, 2500]);
    expect(await space.get(erasures[2])).toMatchObject({ note: "ticket 7" });
    expect([...filesHolding(data, WORD), ...filesHolding(data, NAME)]).toEqual([]);
  });
});

describe("erasing events or a space", () => {
  it("takes every edit of a message, and a verdict with a late edge to it", async () => {
    const { space } = await storeWithAna();
    await space.append([verdict("v5", ["b1"]), { ...dependency("v5", "a2"), id: "d1" }]);
    expect((await space.erase({ ids: ["a1"] })).erased).toEqual(["a1", "a2", "r1", "v1", "v2", "i1", "v5", "d1"]);
  });

  it("leaves other spaces alone, and the space usable", async () => {
    const { book, space, data } = await storeWithAna();
    await book.space("other").append(CHAT.slice(1, 2));
    await space.erase({ all: true });
    expect((await all(space.events())).map(({ type }) => type)).toEqual(["erasure"]);
    expect([...filesHolding(data, WORD), ...filesHolding(data, "is hot")]).toEqual([]);
    expect(ids(await book.space("other").messages())).toEqual(["b1"]);
    expect((await space.erase({ all: true })).erased).toEqual([]);
    await space.say("Bo", "Anew", { id: "new" });
    await book.rebuild();
    expect(ids(await space.messages())).toEqual(["new"]);
  });

  it("refuses a request that is unclear", async () => {
    const { space } = await storeWithAna();
    for (const request of [{}, { all: true, speaker: "Bo" }, { ids: [] }, { all: false }])
      await expect(space.erase(request)).rejects.toMatchObject({ code: "invalid" });
    await expect(space.erase({ ids: ["a1", "nope"] })).rejects.toMatchObject({ code: "not_found" });
    expect(await space.head()).toBe(12);
  });
});

describe("what races an erasure", () => {
  it("is caught if it landed between the plan and the commit", async () => {
    const { space, data } = await storeWithAna();
    const { append } = EmbeddedLog.prototype;
    const spy = stub(EmbeddedLog.prototype, "append", async function (...args) {
      spy.mockRestore();
      await appendRaw(data, [message("a3", NAME, WORD), record("late", "Bo", WORD, ["a2"])]);
      return append.apply(this, args);
    });
    expect((await space.erase({ speaker: NAME })).erased).toEqual(expect.arrayContaining(["a3", "late"]));
    expect(filesHolding(data, WORD)).toEqual([]);
  });

  it("is forgotten if it was rejected, before the erasure or after", async () => {
    const { space, data } = await storeWithAna();
    await appendRaw(data, [message("b1", NAME, WORD)]);
    await space.erase({ speaker: NAME });
    expect(filesHolding(data, WORD)).toEqual([]);
    await appendRaw(data, [record("late", "Bo", WORD, ["a2"])]);
    expect(ids(await space.state())).toEqual(["r3"]);
    expect(filesHolding(data, WORD)).toEqual([]);
  });

  it("keeps the bodies of a commit that the log holds twice", async () => {
    const { book, space, data } = await storeWithAna();
    const log = new EmbeddedLog(join(data, "log"));
    await log.append("team", (await log.read(0, 0))[0].commit);
    await log.close();
    await space.erase({ speaker: NAME });
    await book.rebuild();
    expect([ids(await space.messages()), filesHolding(data, WORD)]).toEqual([["b1", "b2"], []]);
  });

  it("leaves nothing of a Writer's errors, past or under way", async () => {
    let onWrite = async () => {};
    const write = async ({ messages, earlier }) => {
      await onWrite();
      throw new Error([...earlier, ...messages].map(({ text }) => text).join());
    };
    const { space, data } = await newBook({ writer: { name: "quoting", write } });
    await space.append(CHAT);
    await space.settled();
    expect((await space.status()).writer.failed[0].error).toContain(WORD);
    onWrite = () => space.erase({ speaker: NAME });
    await space.say("Bo", "More");
    await space.settled();
    expect(filesHolding(data, WORD)).toEqual([]);
  });
});

describe("an erasure's other steps", () => {
  it("drop her vectors and embed nothing again, also when done with no embedder", async () => {
    const embed = vi.fn(async (texts) => texts.map((text) => Float32Array.of(text.includes(WORD) ? 1 : 0, 1, 0, 0)));
    const embedder = { model: "toy", dimensions: 4, embed };
    const { book, space, data } = await storeWithAna({ embedder });
    await space.settled();
    await book.close();
    await (await newBook({ data })).space.erase({ speaker: NAME });
    const log = new EmbeddedLog(join(data, "log"));
    const vectors = new Vectors(join(data, "vectors"), log.identity);
    expect(vectors.progress({ model: "toy", space: "team" }).rows).toEqual({ message: 2, record: 1, verdict: 1 });
    await Promise.all([vectors.close(), log.close()]);
    embed.mockClear();
    const again = (await newBook({ data, embedder })).space;
    await again.settled();
    expect(embed).not.toHaveBeenCalled();
    expect(ids((await again.recall("kiln")).messages).sort()).toEqual(["b1", "b2"]);
  });

  it.each([
    [EmbeddedLog.prototype, "forget"],
    [Views.prototype, "replaceInSteps"],
  ])("hide the text at once if one fails, and are finished by the next opening (%#)", async (object, method) => {
    const { book, space, data } = await storeWithAna();
    const spy = stub(object, method, () => {
      throw new Error("disk full");
    });
    await expect(space.erase({ speaker: NAME })).rejects.toThrow(/disk full/);
    expect(ids(await space.messages())).toEqual(["b1", "b2"]);
    await book.close();
    expect(filesHolding(data, WORD)).not.toEqual([]);
    spy.mockRestore();
    await newBook({ data });
    expect(filesHolding(data, WORD)).toEqual([]);
  });

  it("say so on a log that cannot forget, and keep the words out of every new fold", async () => {
    withoutForget();
    const { book, space, data } = await storeWithAna();
    expect((await space.erase({ speaker: NAME })).logForgets).toBe(false);
    const [digest, head] = [await space.digest(), await space.head()];
    await book.close();
    rmSync(join(data, "views"), { recursive: true });
    const again = (await newBook({ data })).space;
    expect(filesHolding(data, WORD)).toEqual([join("log", "1", "data.mdb")]);
    expect([await again.digest(), await again.head()]).toEqual([digest, head]);
  });

  it("do not excuse a body that no erasure names", async () => {
    const { book, space, data } = await storeWithAna();
    await space.erase({ speaker: NAME });
    const log = new EmbeddedLog(join(data, "log"));
    await log.forget(new Set([bodyDigest((await log.read(0, 0))[0].commit.events[1].body)]));
    await log.close();
    await book.rebuild();
    await expect(space.messages()).rejects.toMatchObject({
      code: "corrupt",
      message: expect.stringMatching(/event 2, which no erasure/),
    });
  });
});
