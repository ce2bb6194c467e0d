import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineProjection, open } from "@minutebook/engine";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { open as openBuilt } from "../../dist/index.js";
import { all, ids, invalidation, message, newBook, record, refusal, verdict } from "../support/books.js";
import { shell } from "../support/cli.js";
import { scratch } from "../support/needs.js";
import { newServer } from "../support/servers.js";

/** Everything that a speaker has said, until they say "forget". Each row depends on many events. */
const said = (fields = {}) =>
  defineProjection({
    name: "said",
    version: 1,
    fold: vi.fn((event, rows) => {
      rows.put("#types", [...(rows.get("#types") ?? []), event.type]);
      if (event.type !== "message") return;
      if (event.text === "forget") rows.delete(event.speaker);
      else rows.put(event.speaker, [...(rows.get(event.speaker) ?? []), event.text]);
    }),
    ...fields,
  });

const tableOf = (rows) => Object.fromEntries(rows.map(({ key, row }) => [key, row]));

function apply(table, changes) {
  for (const { op, id, row } of changes) {
    if (op === "upsert") table[id] = row;
    else delete table[id];
  }
  return table;
}

async function folded({ fold }, events) {
  const table = new Map();
  const rows = {
    get: (key) => table.get(key),
    put: (key, row) => table.set(key, row),
    delete: (key) => table.delete(key),
  };
  for (const event of await all(events)) fold(event, rows);
  return Object.fromEntries(table);
}

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith("data.mdb"))
    .map((name) => readFileSync(join(folder, name), "latin1"))
    .join();

it("gives each reader, at each position and in its feed, the fold of the events that they may see", async () => {
  const projection = said();
  const { book } = await newBook({ projections: [projection] });
  const person = fc.constantFrom("Ana", "Bo", "Cy");
  const talk = fc.array(fc.tuple(person, fc.option(person), fc.constantFrom("a", "b", "forget")), { minLength: 6 });
  for (const [number, lines] of fc.sample(talk, { seed: 1, numRuns: 3 }).entries()) {
    const space = book.space(`world ${number}`);
    await space.append(lines.map(([from, to, text], at) => message(`m${at}`, from, text, to && { audience: [to] })));
    await space.append([record("r", "Ana", "Spoke", ["m1"]), verdict("v", ["m2"]), invalidation("i", "m0")]);
    for (const sight of [
      {},
      { viewer: "Ana" },
      { viewer: "Di" },
      { audience: ["Bo", "Cy"] },
      { audience: "everyone" },
    ]) {
      for (const asOf of [0, 3, undefined]) {
        const due = await folded(projection, space.events({ ...sight, asOf }));
        expect(tableOf(await space.projection("said").list({ ...sight, asOf }))).toEqual(due);
        expect(await space.projection("said").get("Bo", { ...sight, asOf })).toEqual(due.Bo);
      }
      const due = await folded(projection, space.events(sight));
      const feed = (after) => all(space.changes({ view: "said", after, follow: false, ...sight }));
      for (const changes of [await feed(), await feed(0)]) {
        expect(apply({}, changes)).toEqual(due);
        for (const [at, { cursor }] of [...changes.entries()].slice(0, 3))
          expect(await feed(cursor)).toEqual(changes.slice(at + 1));
      }
      const raw = await all(space.changes({ view: "events", after: 0, follow: false, ...sight }));
      expect(raw.map(({ row }) => row)).toEqual(await all(space.events(sight)));
    }
  }
});

it("fills itself when added late, goes on where it was, and is alone folded again for a new version", async () => {
  const { book, space, data } = await newBook();
  await space.append(Array.from({ length: 300 }, (_, at) => message(`m${at}`, `S${at}`, "Hi")));
  await book.close();
  const count = (version) => ({
    name: "count",
    version,
    fold: vi.fn((_, rows) => rows.put("", (rows.get("") ?? 0) + version)),
  });
  const run = async (version) => {
    const projections = [count(version), { name: "last", version: 1, fold: vi.fn(({ id }, rows) => rows.put("", id)) }];
    const { book, space } = await newBook({ data, projections });
    await space.say("Ana", "Again");
    await space.settled();
    const calls = projections.map(({ fold }) => fold.mock.calls.length);
    expect((await space.status()).projections).toMatchObject([{ name: "count", version, lag: 0 }, { lag: 0 }]);
    const total = await space.projection("count").get("");
    await book.close();
    return [...calls, total];
  };
  expect([await run(1), await run(1), await run(2)]).toEqual([
    [301, 301, 301],
    [1, 1, 302],
    [303, 1, 606],
  ]);
});

describe("a fold that throws", () => {
  const picky = {
    name: "picky",
    version: 1,
    fold(event, rows) {
      rows.put("last", event.id);
      if (event.text?.startsWith("Psst")) throw Object.assign(new Error(`Cannot read ${event.text}`), { code: 7 });
    },
  };

  it("halts only itself, there, and for those who see the event, until it is mended", async () => {
    const { book, space, data } = await newBook({ projections: [picky, said()] });
    await space.append([message("m1", "Ana", "Hi"), message("m2", "Ana", "Psst, kiln", { audience: ["Bo"] })]);
    await space.say("Cy", "Hello", { id: "m3" });
    await space.settled();
    const halted = refusal("unavailable", /"picky" is halted in space "team" after seq 1: .*Cannot read/);
    await expect(space.projection("picky").get("last")).rejects.toMatchObject(halted);
    await expect(all(space.changes({ view: "picky", after: 0 }))).rejects.toMatchObject(halted);
    expect(await space.projection("picky").get("last", { asOf: 1 })).toBe("m1");
    expect(await space.projection("said").get("Cy")).toEqual(["Hello"]);
    expect((await space.status()).projections).toMatchObject([{ lag: 2, error: /kiln/ }, { lag: 0 }]);
    const cy = book.withGrant({ role: "reader", spaces: ["team"], prefixes: [], participant: "Cy" }).space("team");
    expect(await cy.projection("picky").get("last")).toBe("m3");
    expect(JSON.stringify(await cy.status())).not.toContain("kiln");
    await book.close();
    const mended = await newBook({ data, projections: [{ ...picky, fold: ({ id }, rows) => rows.put("last", id) }] });
    expect(await mended.space.projection("picky").get("last")).toBe("m3");
  });

  it.each([
    [async () => {}, /must be synchronous/],
    [(_, rows) => rows.put("k", { seen: new Set() }), /holds a Set/],
    [(_, rows) => rows.put("k", rows.get("k") + 1), /holds a NaN/],
    [(_, rows) => rows.put("k"), /must not be undefined/],
    [(event, rows) => rows.put(event.channel, 1), /key: is missing/],
    [(_, rows) => rows.put("k".repeat(513), 1), /limit of 512/],
  ])("says what was wrong with %s", async (fold, pattern) => {
    const { space } = await newBook({ projections: [{ name: "p", version: 1, fold }] });
    await space.say("Ana", "Hi");
    await expect(space.projection("p").list()).rejects.toMatchObject(refusal("unavailable", pattern));
  });
});

it("refuses definitions and names that it cannot serve", async () => {
  expect(() => said({ name: "state" })).toThrow(/built-in view/);
  await expect(open({ data: scratch(), projections: [said(), said()] })).rejects.toThrow(/two of one name/);
  const { space } = await newBook({ projections: [said()] });
  await expect(space.projection("sad").get("Ana")).rejects.toMatchObject(refusal("not_found", /no projection "sad"/));
  await expect(space.projection("said").get()).rejects.toMatchObject({ code: "invalid" });
  await expect(all(space.changes({ view: "sad" }))).rejects.toMatchObject(refusal("invalid", /verbatim.*said/));
});

it("loses erased words and keys from its rows, its file and its subscribers, whoever erases", async () => {
  const { book, space, data } = await newBook({ projections: [said()] });
  await space.append([message("m1", "Zuleika", "My kiln is in Oaxaca"), message("m2", "Bo", "Fine")]);
  await book.space("other").say("Cy", "Kept");
  await book.space("other").settled();
  const feed = space.changes({ view: "said" });
  const first = [];
  while (first.at(-1)?.op !== "snapshot_end") first.push((await feed.next()).value);
  const table = apply({}, first);
  expect(bytesIn(join(data, "projections"))).toContain("Oaxaca");

  await (await newBook({ data })).space.erase({ speaker: "Zuleika" });
  const bytes = bytesIn(join(data, "projections"));
  expect([bytes.includes("Oaxaca"), bytes.includes("Kept")]).toEqual([false, true]);
  expect(await space.projection("said").get("Zuleika", { asOf: 2 })).toBeUndefined();
  await space.say("Di", "Last");
  while (!table.Di) apply(table, [(await feed.next()).value]);
  expect(table).toEqual(tableOf(await space.projection("said").list()));
  expect(Object.keys(table)).not.toContain("Zuleika");
  await expect(all(space.changes({ view: "said", after: first.at(-1).cursor }))).rejects.toMatchObject(
    refusal("conflict", /start from a snapshot/),
  );
  const raw = await all(space.changes({ view: "events", after: 0, follow: false }));
  expect(raw).toContainEqual(expect.objectContaining({ op: "erase", id: "m1" }));
  expect(JSON.stringify(raw)).not.toMatch(/Zuleika|Oaxaca/);
});

it("is followed in many spaces, from any cursor, within a key's sight, and through an erasure", async () => {
  const { book, withKey } = await newServer({}, { projections: [said()] });
  const names = ["acme/a", "acme/b", "globex/a"];
  for (const name of names) {
    const psst = message("m2", "Bo", "Psst", { audience: ["Cy"] });
    await book.space(name).append([message("m1", "Zuleika", "Oaxaca"), psst, message("m3", "Di", name)]);
  }
  await book.space("acme/b").say("Di", "forget");
  const keyed = (changes) => changes.map((change) => ({ ...change, id: `${change.space} ${change.id}` }));
  const due = async (...spaces) => {
    const lists = await Promise.all(spaces.map((name) => book.space(name).projection("said").list({ viewer: "Di" })));
    return Object.fromEntries(lists.flatMap((rows, at) => rows.map(({ key, row }) => [`${spaces[at]} ${key}`, row])));
  };
  const client = await withKey({ role: "reader", prefixes: ["acme/"], participant: "Di" });
  const read = (after) => all(client.changes({ view: "said", after, follow: false }));
  const snapshot = await read();
  for (const changes of [snapshot, await read(0)]) {
    expect(apply({}, keyed(changes))).toEqual(await due("acme/a", "acme/b"));
    for (const [at, { cursor }] of changes.entries()) expect(await read(cursor)).toEqual(changes.slice(at + 1));
  }

  const { cursor } = snapshot.at(-1);
  await book.space("globex/a").erase({ ids: ["m1"] });
  await book.space("acme/new").say("Ed", "Hello");
  const feed = book.changes({ view: "said", prefix: "acme/", viewer: "Di", after: cursor });
  const table = apply({}, keyed(snapshot));
  while (!table["acme/new Ed"]) apply(table, keyed([(await feed.next()).value]));
  await book.erase({ speaker: "Zuleika", prefix: "acme/" });
  const renewal = [];
  while (renewal.at(-1)?.op !== "snapshot_end") renewal.push((await feed.next()).value);
  await feed.return();
  expect(renewal).toContainEqual(expect.objectContaining({ space: "acme/b", id: "Zuleika", op: "erase" }));
  expect(apply(table, keyed(renewal))).toEqual(await due("acme/a", "acme/b", "acme/new"));
  expect(JSON.stringify(table)).not.toMatch(/Zuleika|Oaxaca|Psst/);
  await expect(read(cursor)).rejects.toMatchObject(refusal("conflict", /start from a snapshot/));
});

it("is served over HTTP, where a key learns no more than from the events", async () => {
  const { space, withKey } = await newServer({}, { projections: [said()] });
  await space.append([message("m1", "Ana", "Hi"), message("m2", "Ana", "Psst", { audience: ["Bo"] })]);
  await space.recall("Hi", { receipt: true });
  const as = async (terms) => (await withKey({ spaces: ["team"], ...terms })).space("team");
  for (const [terms, types] of [
    [{ role: "auditor" }, ["message", "message", "receipt"]],
    [{ role: "reader" }, ["message", "message"]],
    [{ role: "reader", participant: "Cy" }, ["message"]],
  ]) {
    const team = await as(terms);
    expect(await team.projection("said").get("#types")).toEqual(types);
    expect(apply({}, await all(team.changes({ view: "said", follow: false })))["#types"]).toEqual(types);
    const raw = await all(team.changes({ view: "events", after: 0, follow: false }));
    expect(ids(raw)).toEqual(ids(await all(team.events())));
    expect(await team.projection("said").list({ after: "#types", prefix: "A" })).toMatchObject([{ key: "Ana" }]);
  }
});

it("folds a module's projections on a thread, where they halt and are erased like any other", async () => {
  const module = join(scratch(), "mine.mjs");
  writeFileSync(
    module,
    `import { isMainThread } from "node:worker_threads";
    export const where = { name: "where", version: 1, fold: (e, rows) => e.text && rows.put(e.text, isMainThread) };
    export const picky = { name: "picky", version: 1, fold() { throw new Error("No"); } };`,
  );
  const data = scratch();
  const book = await openBuilt({ data, embedder: "none", writer: "none", projections: module, onNotice() {} });
  onTestFinished(() => book.close());
  const space = book.space("team");
  await space.append([message("m1", "Zuleika", "Oaxaca"), message("m2", "Bo", "Psst", { audience: ["Cy"] })]);
  expect(tableOf(await space.projection("where").list())).toEqual({ Oaxaca: false, Psst: false });
  expect(tableOf(await space.projection("where").list({ viewer: "Di" }))).toEqual({ Oaxaca: false });
  await expect(space.projection("picky").list()).rejects.toMatchObject(refusal("unavailable", /halted.*No/));
  await space.erase({ speaker: "Zuleika" });
  expect(tableOf(await space.projection("where").list())).toEqual({ Psst: false });
  expect(bytesIn(join(data, "projections"))).not.toContain("Oaxaca");
  await expect(open({ data, projections: `${module}.gone` })).rejects.toMatchObject(refusal("invalid", /Cannot load/));
});

it("closes although the module keeps a timer going on its thread", async () => {
  const module = join(scratch(), "mine.mjs");
  writeFileSync(
    module,
    `import { isMainThread } from "node:worker_threads";
    if (!isMainThread) setInterval(() => {}, 1000);
    export const last = { name: "last", version: 1, fold: (e, rows) => rows.put(e.speaker, e.text) };`,
  );
  const book = await openBuilt({ data: scratch(), embedder: "none", writer: "none", projections: module });
  await book.space("team").say("Ana", "Hi");
  expect(await book.space("team").projection("last").get("Ana")).toBe("Hi");
  await expect(book.close()).resolves.toBeUndefined();
});

it("is loaded from a module by the command", async () => {
  const { cwd, text } = shell();
  const { book } = await newBook({ data: join(cwd, "store") });
  await book.space("default").say("Ana", "Hi");
  await book.close();
  writeFileSync(
    join(cwd, "mine.mjs"),
    'export const last = { name: "last", version: 1, fold: (e, rows) => rows.put(e.speaker, e.text) };',
  );
  const flags = ["--data", "store", "--projections", "mine.mjs"];
  await text(["project", "--once", ...flags]);
  expect(bytesIn(join(cwd, "store/projections"))).toContain('"Hi"');
  expect(await text(["watch", "--view", "last", "--no-follow", ...flags])).toContain('upsert  "Hi"  [Ana]');
});
