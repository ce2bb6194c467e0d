// Release 1 itself, as the writer of old stores and as the older of two nodes.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LATEST, newCommitHead, parseCommit, sealEvents, versionsFor } from "@minutebook/core";
import { EmbeddedLog } from "@minutebook/log";
import { describe, expect, it } from "vitest";
import { rewriteLog } from "./audit/tamper.js";
import { all, dependency, ids, invalidation, message, newBook, record, refusal, verdict } from "./support/books.js";
import { scratch } from "./support/needs.js";
import { hasRelease1, oldBook } from "./support/release-1.js";
import { filesHolding } from "./support/traces.js";

const OLD_EVENTS = [
  message("m1", "Ana", "I live in Lisbon."),
  message("m2", "Ana", "I am ill.", { audience: ["Bo"] }),
  message("m3", "Ana", "I live in Porto.", { supersedes: "m1" }),
  record("r1", "Ana", "Is ill.", ["m2"]),
  verdict("v1", ["m1"], { alternatives: [[{ name: "lib", version: "1.0.0" }]] }),
  verdict("v2", ["m3"]),
  dependency("v2", "zip@2.1.0", "m2"),
  invalidation("x1", { name: "zip", range: "<3" }),
];
const NEW_EVENT = record("r2", "Ana", "Lives in Porto.", ["m3"], { kind: "fact" });

async function withLog(data, work) {
  const log = new EmbeddedLog(join(data, "log"));
  try {
    return await work(log);
  } finally {
    await log.close();
  }
}

/** A commit of one event under the space's own secret, changed by `alter`. */
async function appendAltered(data, alter) {
  await withLog(data, async (log) => {
    const { secret } = JSON.parse((await log.read(0, 0))[0].commit.head);
    const context = { space: "team", secret, appendedAt: new Date().toISOString() };
    const [{ header, envelope }] = sealEvents([message("raw", "Ana", "Hi.")], context);
    const events = [{ ...envelope, header: JSON.stringify({ ...header, ...alter }) }];
    await log.append("team", { head: JSON.stringify(newCommitHead("team", 1, secret, false)), events });
  });
}

describe("a commit", () => {
  it("names the lowest versions that can express it", async () => {
    const { space, data } = await newBook();
    await space.append(OLD_EVENTS);
    await space.append([NEW_EVENT]);
    await space.say("Ana", "Plain again.");
    const commits = await withLog(data, (log) => log.read(0, 0));
    expect(commits.map(({ commit }) => parseCommit(commit).head.format)).toEqual([1, 2, 1]);
    expect(versionsFor([{ ...OLD_EVENTS[0], mood: "glad" }])).toEqual({ format: 2, rules: 1 });
    expect(versionsFor([{ type: "poll" }])).toEqual(LATEST);
  });

  it("of an unknown event type halts its space, says so, and leaves the others", async () => {
    const notices = [];
    const { book, space, data } = await newBook({ onNotice: (notice) => notices.push(notice) });
    await space.say("Ana", "Before.");
    await appendAltered(data, { type: "poll" });
    await expect(space.head()).rejects.toMatchObject(refusal("unavailable", /after seq 1.*"poll".*Upgrade/));
    expect(notices).toEqual([expect.stringMatching(/"team" is halted/)]);
    expect((await book.space("other").say("Bo", "Fine.")).seq).toBe(1);
  });
});

describe.runIf(hasRelease1("the tests against release 1"))("release 1", () => {
  const answersOf = async (space) => ({
    digests: await Promise.all(OLD_EVENTS.map((_, at) => space.digest({ asOf: at + 1 }))),
    checks: await Promise.all(["m1", "r1", "v1", "v2"].map((id) => space.why(id))),
    seen: ids(await space.verdicts({ viewer: "Cy" })),
    events: await all(space.events()),
  });

  it.each([
    ["release 1", oldBook, newBook],
    ["this release", newBook, oldBook],
  ])("and this one give the same answers from a store that %s wrote", async (_, writer, reader) => {
    const { book, space, data } = await writer();
    await space.append(OLD_EVENTS);
    const answers = await answersOf(space);
    await book.close();
    const other = (await reader({ data })).space;
    expect(await answersOf(other)).toEqual(answers);
    expect((await other.verify()).faults).toEqual([]);
  });

  it("halts a space at what is new, serves the others, and goes on once upgraded", async () => {
    const first = await newBook();
    await first.space.append(OLD_EVENTS);
    await first.space.append([NEW_EVENT]);
    await first.space.say("Ana", "After.", { id: "after" });
    await first.book.close();

    const old = await oldBook({ data: first.data });
    await expect(old.space.state()).rejects.toMatchObject(refusal("unavailable", /after seq 8.*format 2.*Upgrade/));
    await old.book.space("other").say("Bo", "Written by the old node.", { id: "old" });
    await old.book.close();

    const { book, space } = await newBook({ data: first.data });
    expect([(await space.get("after")).seq, (await book.space("other").get("old")).seq]).toEqual([10, 1]);
  });

  it("halts a space that this one has erased whole, and appends nothing to it", async () => {
    const { book, space, data } = await oldBook();
    await space.say("Ana", "First.");
    await space.say("Ana", "Second.");
    await book.close();
    const sound = scratch();
    cpSync(data, sound, { recursive: true });
    await rewriteLog(data, ([, { events }]) => (events[0].body += " "));
    rmSync(join(data, "views"), { recursive: true });
    const newer = await newBook({ data });
    expect((await newer.space.erase({ all: true })).halted).toMatch(/altered body/);
    await newer.book.close();
    // A node that read the space before the damage meets the purge as its next commit.
    const { commit } = (await withLog(data, (log) => log.read(0, 0))).at(-1);
    await withLog(sound, (log) => log.append("team", commit));

    for (const folder of [data, sound]) {
      const old = await oldBook({ data: folder });
      for (const call of [() => old.space.messages(), () => old.space.say("Bo", "Hi.")])
        await expect(call()).rejects.toMatchObject(refusal("unavailable", /format 2.*Upgrade/));
      expect((await old.book.space("other").say("Bo", "Fine.")).seq).toBe(1);
      await old.book.close();
      const upgraded = await newBook({ data: folder });
      await expect(upgraded.space.messages()).rejects.toMatchObject(refusal("not_found", /erased whole/));
      expect(filesHolding(folder, "First.")).toEqual([]);
    }
  });

  it("and this one both pass over a header that its commit's format does not have", async () => {
    const { book, space, data } = await newBook();
    await space.append([message("m", "Ana", "Hi."), message("again", "Ana", "Hi."), record("r", "Ana", "Hi.", ["m"])]);
    await book.close();
    await appendAltered(data, { type: "repeat", target: { id: "r" }, supports: [{ id: "again" }], laneId: undefined });
    for (const openBook of [oldBook, newBook]) {
      const copy = scratch();
      cpSync(data, copy, { recursive: true });
      expect(await (await openBook({ data: copy })).space.head()).toBe(3);
    }
  });

  it("refuses to read views that this release has rebuilt under it", async () => {
    const old = await oldBook();
    await old.space.append(OLD_EVENTS);
    const { space } = await newBook({ data: old.data });
    expect(await space.head()).toBe(8);
    await expect(old.space.messages({ viewer: "Cy" })).rejects.toMatchObject(refusal("unavailable", /Another release/));
  });

  it("cannot take a folder from this release by opening it", async () => {
    const { space, data } = await newBook();
    await space.append(OLD_EVENTS);
    const before = await answersOf(space);
    await oldBook({ data });
    expect(await answersOf(space)).toEqual(before);
    expect((await space.say("Ana", "Still here.")).seq).toBe(9);
  });
});
