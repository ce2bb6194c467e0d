import { describe, expect, test } from "vitest";
import { all, ids, invalidation, message, newBook, record, refusal, verdict } from "./support/books.js";

/** Files each clause `matter=value` under its speaker, in its own wording, and updates a matter that it can see. */
const clerk = (name, before = async (_window) => {}) => ({
  name,
  async write(window) {
    await before(window);
    const actions = [];
    for (const { id, speaker, text } of window.messages) {
      for (const [, matter, value] of text.matchAll(/(\w+)=(\w+)/g)) {
        const own = actions.findLastIndex((each) => each.owner === speaker && each.matter === matter);
        const target = own >= 0 ? own : window.memory.byMatter(speaker, matter)[0]?.id;
        const wording = name === "old" ? `${matter} ${value}` : `${name}: ${matter} ${value}`;
        const fields = { owner: speaker, source: speaker, layer: "core", text: wording, matter, supports: [id] };
        actions.push(target === undefined ? { op: "ADD", ...fields } : { op: "UPDATE", target, ...fields });
      }
    }
    return actions;
  },
});

const said = (lines, from = 1) =>
  lines.map((text, at) =>
    message(`m${from + at}`, "Bo", text, { time: new Date(1e12 + (from + at) * 1e5).toISOString() }),
  );
const filler = (length) => Array(length).fill("hm");
const texts = async (space, options = {}) => (await space.state(options)).map(({ text }) => text).sort();
const idOf = async (space, text) => (await space.state({ history: true })).find((each) => each.text === text).id;
/** Two windows, with a matter that moves on in the second. */
const MOVES = said(["city=Oslo", "pet=cat", ...filler(28), "city=Bergen"]);

async function written(events) {
  const { book, data, space } = await newBook({ writer: clerk("old") });
  await space.append(events);
  await space.settled();
  await book.close();
  return { data, reopen: (writer) => newBook({ data, writer }), ...(await newBook({ data })) };
}

describe("deriving again", () => {
  test("replaces the records, explains why, and leaves history whole", async () => {
    const { space: before, reopen } = await written(MOVES);
    const old = await idOf(before, "pet cat");
    await before.append([verdict("v2", ["m2"])]);
    const [head, digest, events] = [await before.head(), await before.digest(), await all(before.events())];
    const counts = { pass: 1, messages: 31, retired: 3, verdicts: [], failed: 0 };
    expect(await before.derive({ dryRun: true })).toMatchObject(counts);
    expect(await before.head()).toBe(head);

    const { book, space } = await reopen(clerk("new"));
    expect(await space.derive()).toEqual({ ...counts, writer: "new", written: 3 });
    expect(await texts(space)).toEqual(["new: city Bergen", "new: pet cat"]);
    expect(await texts(space, { history: true })).toContain("new: city Oslo");
    expect((await space.check(old)).causes).toMatchObject([
      {
        reason: "superseded",
        path: [{ id: old }],
        note: 'Derived again by the Writer "new", in pass 1.',
      },
    ]);
    expect(await texts(space, { asOf: head })).toEqual(["city Bergen", "pet cat"]);
    expect(await space.digest({ asOf: head })).toBe(digest);
    expect(await all(space.events({ asOf: head }))).toEqual(events);
    const now = await space.digest();
    await book.rebuild();
    expect(await space.digest()).toBe(now);

    await space.append(said(["city=Rome"], 40));
    await space.settled();
    expect(await texts(space)).toEqual(["new: city Rome", "new: pet cat"]);
    await book.close();
    const third = await reopen(clerk("old"));
    expect(await third.space.derive()).toMatchObject({ pass: 2, written: 4, retired: 4, verdicts: [] });
    expect(await texts(third.space)).toEqual(["city Rome", "pet cat"]);
  });

  test("leaves alone what users appended, though they name the Writer as actor", async () => {
    const { space: before, reopen } = await written(said(["hm", "pet=cat"]));
    await before.append([record("mine", "Bo", "pet dog", ["m1"], { matter: "pet", actor: "old" })]);
    const { space } = await reopen(clerk("new"));
    await space.derive();
    expect(await texts(space)).toEqual(["new: pet cat", "pet dog"]);
  });

  test("does not bring a user's record back that later news had replaced", async () => {
    const [first, second] = said(["hm", "pet=cat"]);
    const { reopen } = await written([first, record("mine", "Bo", "pet dog", ["m1"], { matter: "pet" }), second]);
    const { space } = await reopen(clerk("new"));
    await space.derive();
    expect(await space.state()).toMatchObject([{ text: "new: pet cat", supersedes: "mine" }]);
  });

  test.each([
    ["retracted", (space, id) => space.invalidate({ id }, "retracted"), []],
    ["erased", (space, id) => space.erase({ ids: [id] }), []],
    ["corrected", (space, id) => space.append([record("fix", "Bo", "no pet", ["m1"], { supersedes: id })]), ["no pet"]],
  ])("does not bring back a fact that was %s, and keeps the rest of its message", async (_, overrule, more) => {
    const { space: before, reopen } = await written(said(["pet=cat job=nurse", "city=Oslo"]));
    await overrule(before, await idOf(before, "pet cat"));
    for (const name of ["new", "newer"]) {
      const { book, space } = await reopen(clerk(name));
      await space.derive();
      expect(await texts(space)).toEqual(["job nurse", `${name}: city Oslo`, ...more]);
      await book.close();
    }
  });

  test("does not draw a retracted fact from a repetition, unless that came afterwards", async () => {
    const { space: before, reopen } = await written(said(["pet=cat", "pet=cat", "job=nurse", "city=Oslo"]));
    for (const text of ["pet cat", "job nurse"]) await before.invalidate({ id: await idOf(before, text) }, "retracted");
    await before.append([...said(["really, job=nurse"], 9), invalidation("gone", "m4")]);
    const { space } = await reopen(clerk("new"));
    await space.settled();
    await space.derive();
    expect(await texts(space)).toEqual(["new: job nurse"]);
    await space.reinstate("gone");
    expect(await texts(space)).toEqual(["city Oslo", "new: job nurse"]);
  });

  test("heeds a retraction that arrives while the Writer is reading", async () => {
    const { space: before, reopen } = await written(said(["pet=cat", "city=Oslo"]));
    const retraction = invalidation("no", await idOf(before, "pet cat"));
    const { space } = await reopen(clerk("new", () => before.append([retraction])));
    await space.derive();
    expect(await texts(space)).toEqual(["new: city Oslo"]);
  });

  test("keeps private records private, and their retirement too", async () => {
    const { reopen } = await written([
      message("m1", "Bo", "pet=cat", { audience: ["Ana"] }),
      message("m2", "Bo", "job=nurse"),
    ]);
    const { space } = await reopen(clerk("new"));
    await space.derive();
    expect(await texts(space, { viewer: "Ana" })).toEqual(["new: job nurse", "new: pet cat"]);
    const seen = await all(space.events({ viewer: "Cy" }));
    expect(seen.filter(({ type }) => type === "invalidation")).toHaveLength(1);
    expect(JSON.stringify(seen)).not.toContain('cat"');
  });

  test.each([null, [{ op: "ADD" }]])(
    "keeps the old records where the Writer returns %j, and retries there",
    async (junk) => {
      const { reopen } = await written(MOVES);
      let broken = true;
      const good = clerk("new");
      const { space } = await reopen({
        name: "new",
        write: (w) => (broken && w.messages[0].id === "m1" ? junk : good.write(w)),
      });
      expect(await space.derive()).toMatchObject({ pass: 1, failed: 1 });
      expect(await texts(space)).toEqual(["new: city Bergen", "pet cat"]);
      expect((await space.status()).writer.failed).toHaveLength(1);
      broken = false;
      expect(await space.derive()).toMatchObject({ pass: 1, failed: 0, written: 3, retired: 3 });
      expect(await texts(space)).toEqual(["new: city Bergen", "new: pet cat"]);
    },
  );

  test("takes over the windows on which the first reading failed", async () => {
    const { book, data, space: first } = await newBook({ writer: { name: "old", write: () => null } });
    await first.append(said(["pet=cat"]));
    await first.settled();
    const { space } = await newBook({ data, writer: clerk("new") });
    await Promise.all([first.retryFailed(), space.derive()]);
    expect(await first.retryFailed()).toEqual({ retried: 0, failed: 0 });
    expect(await texts(space)).toEqual(["new: pet cat"]);
    await book.close();
  });

  test("goes on where it stopped, and only with its own Writer", async () => {
    const { reopen } = await written(MOVES);
    let stop = () => {};
    const stopped = new Promise((resolve) => (stop = resolve));
    const first = await reopen(clerk("new", ({ messages }) => messages[0].id === "m1" || new Promise(stop)));
    const cut = expect(first.space.derive()).rejects.toMatchObject(refusal("unavailable", /closed/));
    await stopped;
    await first.book.close();
    await cut;

    const other = await reopen(clerk("old"));
    await other.space.settled();
    expect((await other.space.status()).writer.deriving).toEqual({ pass: 1, writer: "new", lag: 6 });
    const read = [];
    const { space } = await reopen(clerk("new", ({ messages }) => read.push(...ids(messages))));
    await space.settled();
    expect(read).toEqual(ids(MOVES.slice(25)));
    expect(await texts(space)).toEqual(["new: city Bergen", "new: pet cat"]);
    expect((await space.status()).writer.deriving).toBeUndefined();
  });

  test("is shared by rivals, who double nothing", async () => {
    const { reopen } = await written(said(Array.from({ length: 80 }, (_, at) => `k${at}=v`)));
    const rivals = await Promise.all([1, 2, 3].map(() => reopen(clerk("new"))));
    const results = await Promise.all(rivals.map(({ space }) => space.derive()));
    expect(results).toMatchObject(Array(3).fill({ pass: 1, written: 80, retired: 80 }));
    expect(await rivals[0].space.state({ withdrawn: true })).toHaveLength(160);
  });

  test("gives way to a later pass with another Writer", async () => {
    const { reopen } = await written(MOVES);
    const later = await reopen(clerk("newer"));
    const { space } = await reopen(clerk("new", ({ messages }) => messages[0].id === "m1" || later.space.derive()));
    await expect(space.derive()).rejects.toMatchObject(refusal("conflict", /taken over/));
    expect(await texts(space)).toEqual(["newer: city Bergen", "newer: pet cat"]);
  });

  test("needs a Writer and a space", async () => {
    const { space, book } = await written(MOVES);
    await expect(space.derive()).rejects.toMatchObject(refusal("invalid", /no Writer/));
    await expect(book.space("typo").derive()).rejects.toMatchObject(refusal("not_found", /no events/));
  });
});
