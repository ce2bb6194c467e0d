import { readdirSync } from "node:fs";
import { join } from "node:path";
import { verifyStore } from "@minutebook/engine";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { tetherProjection } from "../../../packages/views/src/tether/project.js";
import { all, message } from "../../support/books.js";
import { runNode } from "../../support/cli.js";
import { newServer } from "../../support/servers.js";
import { eventually, filesWith, newName, newNode } from "../support/nodes.js";
import { spacesOf } from "./records.js";

export function shards(site) {
  describe("split between nodes", () => {
    it("gives each its own spaces, says where the others are, and holds keys on both", async () => {
      const log = site.address(newName());
      const peers = { "http://a.example:7410": [1], "http://b.example:7410": [2] };
      const [a, b] = [await newNode(log, { partitions: [1], peers }), await newNode(log, { partitions: [2] })];
      const [ours, , theirs] = spacesOf(a.book);
      await a.book.space(ours).say("Ana", "xylophone");
      await b.book.space(theirs).say("Bo", "marimba");
      expect([await a.book.spaces(), await b.book.spaces()]).toEqual([[ours], [theirs]]);
      expect(await verifyStore({ data: a.data, log })).toMatchObject({ ok: true, spaces: [{ space: ours }] });
      expect(filesWith(a.data, "marimba")).toEqual([]);
      const feed = await all(b.book.changes({ view: "verbatim", after: 0, follow: false }));
      expect(feed.map(({ space }) => space)).toEqual([theirs]);

      expect(a.book.locate(theirs)).toEqual({ partition: 2, here: false, node: "http://b.example:7410" });
      const away = a.book.space(theirs);
      for (const call of [
        () => away.say("Bo", "hi"),
        () => away.recall("marimba", { allowStale: true }),
        () => away.head(),
      ]) {
        await expect(call()).rejects.toThrow(/partition 2, which this node does not hold. Ask http:\/\/b.example:7410/);
      }
      const { id, secret } = await a.book.keys.create({ role: "reader", prefixes: [""] });
      expect(await b.book.keys.authenticate(secret)).toMatchObject({ id });
      await expect(newNode(log, { partitions: [3] })).rejects.toThrow(/no partition 3/);
    });

    it("holds a tenant's settings on both, and reaches its spaces on both from either", async () => {
      const log = site.address(newName());
      const [a, b] = [await newNode(log, { partitions: [1] }), await newNode(log, { partitions: [2] })];
      const [first, second, theirs] = spacesOf(a.book);
      for (const name of [first, second]) await a.book.space(name).say("Ana", "xylophone");
      await b.book.space(theirs).say("Ana", "xylophone");
      const request = { speaker: "Ana", prefix: "space-" };
      const hold = await b.book.retention.hold({ prefix: "space-", reason: "Case 17" });
      await expect(a.book.erase(request)).rejects.toMatchObject({ code: "conflict" });
      await a.book.retention.release(hold.id);
      const reached = ({ spaces }) => spaces.map(({ space }) => space).sort();
      expect(reached(await a.book.exportPerson({ speaker: "Ana", spaces: [theirs] }))).toEqual([theirs]);
      expect(reached(await a.book.erase(request))).toEqual([first, second, theirs].sort());
      expect(await b.book.space(theirs).messages()).toEqual([]);
      expect([filesWith(a.data, "xylophone"), filesWith(b.data, "xylophone")]).toEqual([[], []]);
      await b.book.space(theirs).say("Bo", "marimba");
      const plan = await a.book.retention.plan({ prefix: "space-", days: 1, at: "2999-01-01" });
      expect([reached(plan), filesWith(a.data, "marimba")]).toEqual([[theirs], []]);
      expect(await a.book.quotas.set({ space: theirs, bytes: 0 })).toMatchObject([{ partial: true }]);
      await eventually(() => expect(b.book.space(theirs).say("Bo", "hi")).rejects.toMatchObject({ retryAfter: 300 }));
    });

    it("finishes on both an erasure whose process was killed as soon as it had logged anything", async () => {
      const log = site.address(newName());
      const [a, b] = [await newNode(log, { partitions: [1] }), await newNode(log, { partitions: [2] })];
      const [ours, , theirs] = spacesOf(a.book);
      await a.book.space(ours).say("Ana", "xylophone");
      await b.book.space(theirs).say("Ana", "xylophone");
      await Promise.all([a.book.close(), b.book.close()]);
      const { status } = await runNode([join(import.meta.dirname, "erase-and-die.mjs"), a.data, log]);
      expect([status, readdirSync(join(a.data, "visits")).length]).toEqual([null, 1]);
      for (const [{ data }, name] of [
        [b, theirs],
        [a, ours],
      ]) {
        const { book } = await newNode(log, { data });
        expect([await book.space(name).messages(), filesWith(data, "xylophone")]).toEqual([[], []]);
      }
    });

    it("erases a halted space whole, also for a node that comes later", async () => {
      const log = site.address(newName());
      const first = await newNode(log);
      await first.book.space("team").append([message("m1", "Ana", "xylophone")]);
      await first.book.close();
      const fold = vi.spyOn(tetherProjection, "fold").mockImplementation(() => {
        throw new RangeError("Invalid array length");
      });
      onTestFinished(() => fold.mockRestore());
      const halted = await newNode(log);
      expect(await halted.space.erase({ all: true })).toMatchObject({ erased: ["m1"], logForgets: true });
      await halted.book.close();
      fold.mockRestore();
      for (const data of [undefined, first.data]) {
        const node = await newNode(log, { data });
        await expect(node.space.messages()).rejects.toThrow(/erased whole/);
        expect(filesWith(node.data, "xylophone")).toEqual([]);
      }
    });

    it("answers 421 over HTTP for a space held elsewhere, and marks what it serves while the log is down", async () => {
      const log = site.proxied(newName(), "timeoutMs=4000");
      const peers = { "http://b.example:7410": [2] };
      const { url, book, client } = await eventually(() => newServer({}, { log, partitions: [1], peers }));
      const [ours, , theirs] = spacesOf(book);
      await eventually(() => book.space(ours).append([message("m1", "Ana", "hello")]));
      const get = (space, path) => fetch(`${url}/v1/spaces/${space}/${path}`);
      const misdirected = await get(theirs, "state");
      expect(await misdirected.json()).toMatchObject({ status: 421, partition: 2, node: "http://b.example:7410" });
      await expect(client.space(theirs).state()).rejects.toThrow(/Ask http/);
      await eventually(async () => expect((await get(ours, "state")).headers.has("minutebook-stale")).toBe(false));

      site.proxy.set("refusing");
      onTestFinished(() => site.proxy.set("open"));
      const answers = await Promise.all([
        ...["state", "events", "check/m1"].map((path) => get(ours, path)),
        fetch(`${url}/readyz`),
      ]);
      expect(answers.map(({ status, headers }) => [status, headers.get("minutebook-stale")])).toEqual([
        [200, "true"],
        [200, "true"],
        [503, null],
        [503, null],
      ]);
    });

    it("remembers a folder's shard, and drops the rows of a partition that it gives up", async () => {
      const log = site.address(newName());
      const { book, data } = await newNode(log);
      const [ours, , theirs] = spacesOf(book);
      await book.space(ours).say("Ana", "xylophone");
      await book.space(theirs).say("Bo", "marimba");
      await book.close();
      for (const [partitions, spaces] of [
        [[1], [ours]],
        [undefined, [ours]],
        ["all", [ours, theirs].sort()],
      ]) {
        const node = await newNode(log, { data, partitions });
        expect(await node.book.spaces()).toEqual(spaces);
        expect(filesWith(data, "marimba").length > 0).toBe(partitions === "all");
        await node.book.close();
      }
    });
  });
}
