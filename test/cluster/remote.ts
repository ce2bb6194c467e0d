// What holds on every remote log. A site gives `address(name, parameters)`; one whose network can fail also gives
// `proxied(name, parameters)`, `proxy` and `dropReply`.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { copy } from "@minutebook/engine";
import { describe, expect, it, onTestFinished } from "vitest";
import { all, ids, invalidation, message, newBook, verdict } from "../support/books.js";
import { CONFORMANCE, readAll, sampleCommit } from "../support/log-conformance.js";
import { scratch } from "../support/needs.js";
import { eventually, newHandle, newName, newNode } from "./support/nodes.js";

export function conformance(site) {
  const newLog = async () => {
    const name = newName();
    return () => newHandle(site.address(name));
  };
  describe("as a log", () => {
    for (const [name, run] of Object.entries(CONFORMANCE)) it(name, () => run(newLog));
  });
}

export function nodes(site) {
  describe("under several nodes", () => {
    it("accepts once each id that two nodes race for, and all reach one digest", async () => {
      const log = site.address(newName());
      const rivals = await Promise.all([newNode(log), newNode(log)]);
      const events = Array.from({ length: 60 }, (_, at) => message(`m${at}`, "Ana", `note ${at}`));
      const race = async ({ space }, size) => {
        const receipts = [];
        for (let at = 0; at < events.length; at += size)
          receipts.push(...(await space.append(events.slice(at, at + size))));
        return receipts;
      };
      const [first, second] = await Promise.all([race(rivals[0], 3), race(rivals[1], 2)]);
      expect(first.map(({ seq }) => seq)).toEqual(second.map(({ seq }) => seq));
      expect(ids([...first, ...second].filter(({ status }) => status === "accepted")).sort()).toEqual(
        ids(events).sort(),
      );

      const clash = await Promise.allSettled(rivals.map(({ space }, at) => space.say("Bo", `${at}`, { id: "clash" })));
      expect(clash.map(({ reason }) => reason?.code).sort()).toEqual(["conflict", undefined]);
      const late = await newNode(log);
      expect(await late.book.health()).toMatchObject({ ready: true, foreign: [] });
      expect(await late.space.head()).toBe(61);
      for (const { space } of rivals) expect(await space.digest()).toBe(await late.space.digest());
    });

    it("shows a node what another has just appended, and holds keys on both", async () => {
      const log = site.address(newName());
      const [one, other] = [await newNode(log), await newNode(log)];
      await one.space.append([message("m1", "Ana", "Bo is allergic to peanuts."), verdict("v1", ["m1"])]);
      await other.space.append([invalidation("i1", "m1")]);
      expect((await one.space.check("v1")).status).toBe("withdrawn");
      const { id, secret } = await one.book.keys.create({ role: "reader", prefixes: [""] });
      expect(await other.book.keys.authenticate(secret)).toMatchObject({ id });
      await one.book.keys.revoke(id);
      await eventually(async () => expect(await other.book.keys.authenticate(secret)).toBeUndefined());
    });

    it("restores an exported space with its digest, and verifies it", async () => {
      const { space } = await newBook();
      await space.append([message("m1", "Ana", "one"), message("m2", "Bo", "two"), verdict("v1", ["m1"])]);
      await space.erase({ speaker: "Ana" });
      const node = await newNode(site.address(newName()));
      const bundle = join(scratch(), "team.bundle");
      await writeFile(bundle, space.export());
      await node.book.restore(bundle);
      expect(await node.space.digest()).toBe(await space.digest());
      expect(await node.space.verify()).toMatchObject({ ok: true });
    });

    it("copies a store in and out with every byte, and resumes", async () => {
      const [log, back] = [site.address(newName()), scratch()];
      const { book, space, data } = await newBook();
      await space.append([message("m1", "Ana", "Bo is allergic to peanuts. 🥜"), verdict("v1", ["m1"])]);
      await book.space("other").say("Cy", "elsewhere");
      await book.keys.create({ role: "admin", prefixes: [""] });
      expect(await copy({ from: data, to: log })).toMatchObject({ commits: 3, halted: [], behind: false });
      await space.append([invalidation("i1", "m1")]);
      const again = await copy({ from: data, to: log });
      expect(again.commits).toBe(1);
      expect(again.spaces).toContainEqual({ name: "team", head: 3, digest: await space.digest() });

      const node = await newNode(log);
      expect(await node.space.digest()).toBe(await space.digest());
      expect(await node.book.keys.list()).toHaveLength(1);
      await copy({ from: log, to: back });
      expect(await all((await newBook({ data: back })).space.events())).toEqual(await all(space.events()));

      await node.space.say("Bo", "only here");
      await expect(copy({ from: data, to: log })).rejects.toMatchObject({ code: "conflict" });
      await expect(copy({ from: log, to: log })).rejects.toMatchObject({ code: "invalid" });
      await expect(copy({ from: site.address(newName()), to: scratch() })).rejects.toMatchObject({ code: "not_found" });
    });
  });
}

/** A short deadline keeps these tests quick. On a busy machine a healthy log may miss it, so calls to one repeat. */
const HASTY = "timeoutMs=4000";
const hastyNode = (log) => eventually(() => newNode(log));

export function faults(site) {
  describe("when the network fails", () => {
    it.each([
      ["with its connection", true],
      ["in silence", false],
    ])("loses neither a commit whose reply is dropped %s nor the different one after it", async (_, cuts) => {
      const name = newName();
      const [log, direct] = [
        await newHandle(site.proxied(name, "timeoutMs=9000")),
        await newHandle(site.address(name)),
      ];
      const commits = ["before", "dropped", "different"].map((text) => sampleCommit("a", text));
      const positions = [await log.append("a", commits[0])];
      const dropped = site.dropReply(cuts);
      const pending = log.append("a", commits[1]);
      await dropped;
      positions.push(...(await Promise.all([pending, log.append("a", commits[2])])));
      expect(await readAll(direct, "a")).toEqual(commits.map((commit, at) => ({ position: positions[at], commit })));
    });

    it("says that the outcome is unknown when it cannot learn it, and takes the same ids once", async () => {
      const { space } = await hastyNode(site.proxied(newName(), HASTY));
      onTestFinished(() => site.proxy.set("open"));
      await eventually(() => space.say("Ana", "before", { id: "m1" }));
      const dropped = site.dropReply(false);
      const pending = space.say("Ana", "in doubt", { id: "m2" });
      await dropped;
      site.proxy.set("refusing");
      await expect(pending).rejects.toMatchObject({ code: "unknown_outcome" });
      site.proxy.set("open");
      expect(await eventually(() => space.say("Bo", "different", { id: "m3" }))).toMatchObject({ seq: 3 });
      expect(await eventually(() => space.say("Ana", "in doubt", { id: "m2" }))).toEqual({
        id: "m2",
        seq: 2,
        status: "duplicate",
      });
    });

    it.each(["refusing", "silent"])("goes on reading, fails closed and recovers from a %s log", async (mode) => {
      const name = newName();
      const log = site.proxied(name, HASTY).replace("://", site.ignoresLogin ? "://ana:hunter2@" : "://");
      const node = await hastyNode(log);
      const { book, space, contact } = node;
      onTestFinished(() => site.proxy.set("open"));
      await eventually(() => space.append([message("m1", "Ana", "Bo is allergic to peanuts."), verdict("v1", ["m1"])]));
      const expiresAt = Date.now() + 3500;
      await eventually(() => space.append([verdict("v2", ["m1"], { expiresAt: new Date(expiresAt).toISOString() })]));
      await eventually(async () => expect(await space.recall("peanuts")).not.toHaveProperty("stale"));

      site.proxy.set(mode);
      // Were they to wait in turn, these would outlast the test.
      const appends = Array.from({ length: 50 }, () => space.say("Ana", "lost"));
      const closed = [...appends, space.check("v1"), space.append([message("m2", "Bo", "hi")], { requires: ["v1"] })];
      const failures = Promise.all(closed.map((each) => each.catch((error) => error)));
      expect(await space.recall("peanuts")).toMatchObject({ stale: true, messages: [{ id: "m1" }] });
      expect(new Set((await failures).map(({ code }) => code))).toEqual(new Set(["unavailable"]));
      expect((await failures)[0].message).not.toContain("hunter2");
      expect(contact.at(-1)).toContain("out of reach");
      expect(await space.check("v1", { allowStale: true })).toMatchObject({ status: "valid", stale: true });
      expect(Date.now()).toBeGreaterThan(expiresAt);
      expect(ids(await space.verdicts({ status: "valid" }))).toEqual(["v1"]);
      expect([await book.spaces(), (await book.health()).ready]).toEqual([["team"], false]);

      // A node with views opens all the same, and one without does not pretend to be empty.
      const [again, empty] = await Promise.allSettled([newNode(log, { data: node.data }), newNode(log)]);
      expect(await again.value.space.get("m1")).toMatchObject({ stale: true });
      expect(empty.reason.code).toBe("unavailable");
      await again.value.book.close();

      await (await newNode(site.address(name))).space.append([invalidation("i1", "m1")]);
      site.proxy.set("open");
      await eventually(() => expect(contact.at(-1)).toContain("in reach again"));
      expect((await eventually(() => space.check("v1"))).status).toBe("withdrawn");
      const feed = space.changes({ view: "verbatim", after: await space.head() });
      const arrival = feed.next();
      await (await newNode(site.address(name))).space.say("Bo", "back", { id: "m3" });
      expect((await arrival).value.id).toBe("m3");
    });
  });
}
