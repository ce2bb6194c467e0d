import { describe, expect, it } from "vitest";
import { ids, message, newBook, record, refusal, verdict } from "../support/books.js";
import { clerk, newTalk, onDay } from "../support/clerk.js";

it("filters records by kind, subject and progress", async () => {
  const { space } = await newBook();
  await space.append([
    message("m", "Bo", "hi"),
    record("promise", "Bo", "index", ["m"], { kind: "commitment", subject: "LW-7", due: "2026-03-05" }),
    record("fact", "Bo", "open", ["m"], { kind: "fact", subject: "lw-7" }),
    record("plain", "Bo", "tall", ["m"]),
  ]);
  const found = async (query) => ids(await space.state(query));
  expect(await space.state({ kind: "commitment" })).toMatchObject([{ due: "2026-03-05", progress: "open" }]);
  expect(await found({ subject: "LW-7" })).toEqual(["promise", "fact"]);
  expect([await found({ subject: "LW-7", owner: "Ana" }), await found({ progress: "done" })]).toEqual([[], []]);
  await expect(space.append([record("x", "Bo", "x", ["m"], { due: "2026-03-05" })])).rejects.toMatchObject(
    refusal("invalid", /"commitment"/),
  );
});

describe("a repeat", () => {
  it("keeps its record past the retraction of the first message, and does not grow it", async () => {
    const { space, say, statuses } = await newTalk();
    await say("first", "Bo", "city=Oslo");
    const [row] = await space.state();
    await space.append(Array.from({ length: 60 }, (_, at) => message(`again${at}`, "Bo", "city=Oslo")));
    await space.append([verdict("v", ["again7"])]);
    await space.settled();
    expect(await space.state({ history: true })).toEqual([row]);
    await space.invalidate({ id: "first" }, "retracted");
    expect(await space.state()).toEqual([{ ...row, supports: [{ id: "again59" }] }]);
    await say("moved", "Bo", "city=Rome");
    expect(await statuses("v")).toEqual(["withdrawn"]);
  });

  it("in private does not hold up a public record", async () => {
    const { space, say, texts } = await newTalk();
    await say("first", "Bo", "city=Oslo");
    await say("dm", "Bo", "city=Oslo", { audience: ["Ana"] });
    await space.invalidate({ id: "first" }, "retracted");
    expect(await texts({ viewer: "Cy" })).toEqual([]);
  });
});

describe("messages that are read out of order", () => {
  const DAYS = { 1: "day=thursday", 2: "day=friday", 3: "day=thursday" };

  it.each(["123", "132", "213", "231", "312", "321"])("come out right by time: %s", async (order) => {
    const { space, say, texts, statuses } = await newTalk();
    for (const day of order) await say(`m${day}`, "Bo", DAYS[day], onDay(Number(day), { channel: day }));
    await space.append([verdict("friday", ["m2"]), verdict("last", ["m3"])]);
    expect([await texts(), await statuses("friday", "last")]).toEqual([["day thursday"], ["withdrawn", "valid"]]);
    await space.invalidate({ id: "m3" }, "retracted");
    expect(await texts()).toEqual(["day friday"]);
  });

  it("of one instant go by their order in the log", async () => {
    const { space, texts } = await newTalk();
    await space.append(["a", "b", "a"].map((channel, at) => message(`m${at}`, "Bo", `n=${at}`, { channel })));
    await space.settled();
    expect(await texts()).toEqual(["n 2"]);
  });

  it("are rare, since the channel that spoke first is read first", async () => {
    const read = [];
    const { space } = await newTalk({ writer: clerk("clerk", async ({ messages }) => read.push(...ids(messages))) });
    await space.append([3, 1, 2].map((day) => message(`m${day}`, "Bo", "hi", onDay(day, { channel: `c${day}` }))));
    await space.settled();
    expect(read).toEqual(["m1", "m2", "m3"]);
  });
});

describe("a person's last word", () => {
  it("outlasts the same words said again, a second import and a new Writer, but not real news", async () => {
    const { space, book, data, idOf, say, texts } = await newTalk();
    const chat = ["pet=cat", "city=Olso", "job=nurse"].map((text, at) => ({ speaker: "Bo", text, ...onDay(at + 1) }));
    await space.import(chat);
    await space.settled();
    await space.removeRecord(await idOf("pet cat"), { actor: "Bo" });
    const fixed = await space.correctRecord(await idOf("city Olso"), { text: "city Oslo", kind: "fact" });
    expect(await space.state({ kind: "fact" })).toMatchObject([{ id: fixed.id, subject: "city", time: onDay(2).time }]);
    await space.import(chat);
    await say("again", "Bo", "pet=cat");
    await say("and-again", "Bo", "city=Olso");
    expect(await texts()).toEqual(["city Oslo", "job nurse"]);
    await book.close();
    const next = await newTalk({ data, writer: clerk("new") });
    await next.space.derive();
    expect(await next.texts()).toEqual(["city Oslo", "job nurse (new)"]);
    await next.say("moved", "Bo", "city=Rome");
    expect(await next.texts({ subject: "city" })).toEqual(["city Rome (new)"]);
  });

  it("on a link outlasts the newer statement said again in other words", async () => {
    const write = ({ messages: [{ id, text }], memory }) => {
      const first = memory.recent(10).find((each) => each.text.includes("Friday"));
      const fields = { owner: "Bo", source: "Bo", layer: "core", text, supports: [id] };
      return [first ? { op: "UPDATE", target: first.id, ...fields } : { op: "ADD", ...fields }];
    };
    const { space, say, idOf, texts } = await newTalk({ writer: { name: "eager", write } });
    const said = ["Demo on Friday", "Launch on Monday", "Reminder: launch on Monday"];
    await say("demo", "Bo", said[0]);
    await say("launch", "Bo", said[1]);
    await space.rejectLink(await idOf(said[0]), await idOf(said[1]));
    await say("again", "Bo", said[2]);
    expect(await texts()).toEqual(said);
    await say("news", "Bo", "Demo is off");
    expect(await texts()).not.toContain(said[0]);
  });

  it("is refused for what is not a current record, or changes nothing", async () => {
    const { space, book, say, idOf } = await newTalk();
    await say("m", "Bo", "pet=cat");
    const id = await idOf("pet cat");
    await expect(space.removeRecord("m")).rejects.toMatchObject(refusal("invalid", /Name a record/));
    await expect(space.correctRecord(id, {})).rejects.toMatchObject(refusal("invalid", /changes nothing/));
    const inPrivate = book
      .withGrant({ role: "writer", spaces: ["team"], prefixes: [], audience: ["Ana", "Bo"] })
      .space("team");
    await expect(inPrivate.correctRecord(id, { text: "a secret" })).rejects.toMatchObject({ code: "forbidden" });
    const fix = { id: "fix", owner: "GROUP", due: "2026-03-05" };
    const mark = `^${(await space.get(id)).seq}`;
    const { seq } = await space.correctRecord(mark, fix);
    expect(await space.state()).toMatchObject([{ layer: "interaction", kind: "commitment", progress: "open" }]);
    expect(await space.correctRecord(mark, fix)).toEqual({ id: "fix", seq, status: "duplicate" });
    await expect(space.correctRecord(id, { text: "x" })).rejects.toMatchObject(refusal("conflict", /withdrawn/));
  });

  it("is limited, for a bound key, to what is theirs", async () => {
    const { space, book, say, idOf, statuses } = await newTalk();
    const [ana, bo] = ["Ana", "Bo"].map((participant) =>
      book.withGrant({ role: "writer", spaces: ["team"], prefixes: [], participant }).space("team"),
    );
    await say("yes", "Ana", "release=go");
    await ana.append([verdict("v", ["yes"], { actor: "Ana" })]);
    await say("no", "Bo", "release=hold");
    const [go, hold] = [await idOf("release go"), await idOf("release hold")];
    for (const trespass of [
      () => ana.removeRecord(hold),
      () => ana.correctRecord(hold, { text: "release go" }),
      () => ana.rejectLink(go, hold),
      () => bo.confirmVerdict("v"),
      () => bo.append([record("x", "Bo", "x", ["yes"])]),
      () => bo.append([{ type: "repeat", target: { id: hold }, supports: [{ id: "yes" }] }]),
    ])
      await expect(trespass()).rejects.toMatchObject({ code: "forbidden" });
    await bo.rejectLink(go, hold);
    await expect(bo.confirmLink(go, hold)).rejects.toMatchObject({ code: "forbidden" });
    await bo.correctRecord(hold, { subject: "other release" });
    expect([await statuses("v"), (await space.state()).length]).toEqual([["valid"], 2]);
  });
});

it("derives again without doubling a record or withdrawing a verdict", async () => {
  const { space, book, data, say, idOf } = await newTalk();
  for (const [at, text] of ["city=Oslo", "pet=cat", "city=Rome", "pet=dog", "job=nurse"].entries())
    await say(`m${at}`, "Bo", text);
  const rome = await idOf("city Rome");
  await space.append([verdict("record", [rome]), verdict("said", ["m4"]), verdict("heeds", ["m1", "m3"])]);
  await space.append([verdict("fallen", ["m1"])]);
  await book.close();
  const next = await newTalk({ data, writer: clerk("new") });
  expect(await next.space.derive()).toMatchObject({ written: 3, retired: 3, verdicts: [] });
  expect(await next.texts()).toEqual(["city Rome", "job nurse (new)", "pet dog (new)"]);
  expect(await next.statuses("record", "said", "heeds", "fallen")).toEqual(["valid", "valid", "valid", "withdrawn"]);
});
