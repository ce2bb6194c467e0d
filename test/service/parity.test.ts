import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { all, dependency, ids, invalidation, message, newBook, record, verdict } from "../support/books.js";
import { mirror } from "../support/feeds.js";
import { newServer } from "../support/servers.js";

const fixture = (name) => JSON.parse(readFileSync(`packages/formats/fixtures/${name}.json`, "utf8"));

const EVENTS = [
  message("m1", "Ana", "Bo is allergic to peanuts.", { time: "2026-03-01T10:00:00+02:00", metadata: { n: 1 } }),
  message("12", "Bo", "Between us.", { audience: ["Cy"], channel: "true" }),
  message("m3", "Bo", "Noted.", { replyTo: "m1" }),
  record("r1", "Bo", "Allergic to peanuts", ["m1"], { source: "Ana" }),
  verdict("v1", ["r1", "menu@7"], { subject: "7" }),
];

const BOOKS = {
  library: async (options) => (await newBook(options)).book,
  client: async (options) => (await newServer({}, options)).client,
};

it("the client has every method of a space but the one that is kept for the command", async () => {
  const { space, client } = await newServer();
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(space));
  expect(methods).toContain("recall");
  expect(methods.filter((name) => !(name in client.space("team")))).toEqual(["importChats"]);
});

describe.each(Object.entries(BOOKS))("the %s", (_, newOne) => {
  const filled = async () => {
    const book = await newOne();
    await book.space("team").append(EVENTS);
    return { book, team: book.space("team") };
  };

  it("appends all or nothing, once", async () => {
    const { team } = await filled();
    expect(await team.append([EVENTS[0], message("m4", "Cy", "Hi")])).toEqual([
      { id: "m1", seq: 1, status: "duplicate" },
      { id: "m4", seq: 6, status: "accepted" },
    ]);
    const clash = team.append([message("m5", "Cy", "Hi"), message("m1", "Ana", "Other")]);
    await expect(clash).rejects.toMatchObject({ name: "MinutebookError", code: "conflict", index: 1, field: "id" });
    expect(await team.say("Cy", "Hi")).toMatchObject({ seq: 7, status: "accepted" });
    expect(await team.head()).toBe(7);
    expect(await team.get("m1")).toMatchObject({ utcOffsetMinutes: 120, status: "valid" });
  });

  it("reads with every kind of option", async () => {
    const { team } = await filled();
    expect(ids(await team.messages({ before: "12" }))).toEqual(["m1"]);
    expect(ids(await team.messages({ before: 12, viewer: "Ana" }))).toEqual(["m1", "m3"]);
    expect(ids(await team.messages({ channel: "true" }))).toEqual(["12"]);
    expect(ids(await team.messages({ metadata: { n: 1 } }))).toEqual(["m1"]);
    expect(ids(await team.messages({ thread: "m3", until: "2026-03-02", asOf: "2999-01-01" }))).toEqual(["m1"]);
    expect(ids(await team.state({ owner: "Bo", history: true }))).toEqual(["r1"]);
    expect(await team.state({ asOf: 3 })).toEqual([]);
    expect(ids(await team.verdicts({ subject: "7" }))).toEqual(["v1"]);
    expect(ids(await team.participants())).toEqual(["Ana", "Bo"]);
    expect(ids(await all(team.events({ after: 1, limit: 2, viewer: "Ana" })))).toEqual(["m3", "r1"]);
    expect((await team.recall("peanuts", { k: 1 })).messages).toMatchObject([{ id: "m1" }]);
    expect(await team.digest({ asOf: 2 })).not.toBe(await team.digest());
  });

  it("withdraws, explains and reinstates", async () => {
    const { team } = await filled();
    expect(ids((await team.impact({ id: "m1" })).verdicts)).toEqual(["v1"]);
    await team.invalidate({ name: "pesto", version: "1" }, "revoked", { id: "i1" });
    await team.verdict({ id: "v2", claim: "Book it", supports: [{ id: "v1" }] }, { requires: ["v1"] });
    await team.append([dependency("menu@7", "pesto@1")]);
    expect(await team.check("v2")).toMatchObject({ status: "withdrawn", causes: [{ event: "i1" }] });
    expect((await team.why("v2")).nodes).toHaveLength(4);
    expect(await team.recheck()).toMatchObject([{ events: ["i1"], verdicts: ["v1", "v2"] }]);
    expect(await team.exposure({ ids: ["v1"] })).toMatchObject([{ event: "i1", reliedOnBy: ["v2"] }]);
    await expect(team.append([], { requires: ["v1"] })).rejects.toMatchObject({ code: "conflict" });
    await team.reinstate("i1");
    expect((await team.check("v2")).status).toBe("valid");
  });

  it("imports a long chat once, a lock file and an advisory", async () => {
    const team = (await newOne()).space("team");
    const chat = Array.from({ length: 1500 }, (_, n) => ({ speaker: "Ana", text: n % 2 ? "ok" : `né ${n} 🥾` }));
    expect(await team.import(chat)).toMatchObject({ imported: 1500, head: 1500 });
    expect(await team.import(chat.values())).toMatchObject({ imported: 0, duplicates: 1500 });
    expect((await all(team.events())).map(({ text }) => text)).toEqual(chat.map(({ text }) => text));
    await expect(team.import([chat[0], { speaker: "Ana" }])).rejects.toMatchObject({ code: "invalid", index: 1 });
    const failing = (async function* () {
      yield chat[0];
      throw new RangeError("the source failed");
    })();
    await expect(team.import(failing)).rejects.toThrow(RangeError);
    expect((await team.importLockfile(fixture("lockfile"), { omit: ["dev"] })).imported).toBeGreaterThan(0);
    expect(await team.importAdvisories(fixture("advisory"))).toMatchObject({ applied: 1 });
  });

  it("settles the Writer", async () => {
    const team = (await newOne({ writer: "rules" })).space("team");
    await team.say("Bo", "I live in Leeds.");
    await team.settled();
    expect(await team.state()).toMatchObject([{ owner: "Bo" }]);
    expect(await team.status()).toMatchObject({ writer: { lag: 0 } });
    expect(await team.retryFailed()).toEqual({ retried: 0, failed: 0 });
  });

  it("waits for a seq, and says when it does not come", async () => {
    const { team } = await filled();
    const read = team.messages({ minSeq: 6, limit: 1, waitMs: 60_000 });
    await expect(team.state({ minSeq: 6, waitMs: 50 })).rejects.toMatchObject({ code: "unavailable", field: "minSeq" });
    await team.say("Cy", "Late", { id: "m6" });
    expect(ids(await read)).toEqual(["m6"]);
  });

  it("follows one space and many", async () => {
    const { book, team } = await filled();
    const feeds = [team.changes({ view: "tether" }), book.changes({ view: "tether", prefix: "te" })];
    for (const feed of feeds) {
      expect((await feed.next()).value).toMatchObject({ op: "upsert", id: "v1", space: "team" });
      expect((await feed.next()).value).toMatchObject({ op: "snapshot_end" });
    }
    await team.append([invalidation("i1", "m1")]);
    for (const feed of feeds) {
      expect((await feed.next()).value).toMatchObject({ seq: 6, row: { status: "withdrawn" }, cause: { event: "i1" } });
    }
    const history = await all(team.changes({ view: "verbatim", after: 0, follow: false }));
    expect(Object.values(mirror(history))).toEqual(await team.messages());
    await expect(all(team.changes({ view: "state", after: "junk" }))).rejects.toMatchObject({ code: "invalid" });
    const waiting = feeds.map((feed) => feed.next());
    await feeds[0].return();
    await book.close();
    expect(await Promise.all(waiting)).toMatchObject([{ done: true }, { done: true }]);
  });

  it("keeps awkward names apart, through a rebuild", async () => {
    const book = await newOne();
    const names = ["-", ".", "..", "__proto__", "a b+c", "a%2Fb", "a/b", "a:b", "a?b#c", "é".repeat(256)];
    for (const name of names) await book.space(name).append(names.map((id) => message(id, "Ana", `${name} ${id}`)));
    await book.rebuild();
    expect(await book.spaces()).toEqual(names);
    for (const name of names) expect((await book.space(name).get(name)).text).toBe(`${name} ${name}`);
  });

  it("fails with the same codes", async () => {
    const { book, team } = await filled();
    const failures = [
      ["not_found", () => team.get("nothing")],
      ["not_found", () => team.check("12", { viewer: "Ana" })],
      ["invalid", () => team.get("")],
      ["invalid", () => team.state({ ower: "Bo" })],
      ["invalid", () => team.state({ asOf: 99 })],
      ["invalid", () => team.append("m1")],
      ["invalid", () => team.recall(" ")],
      ["invalid", () => all(team.events({ limit: 0 }))],
      ["invalid", async () => book.space("minutebook:keys").head()],
      ["too_large", () => team.say("Ana", "x".repeat(600_000))],
      ["too_large", () => team.say("Ana", "x".repeat(5_000_000))],
    ];
    for (const [code, fail] of failures) await expect(fail(), String(fail)).rejects.toMatchObject({ code });
    expect(await team.head()).toBe(5);
  });
});
