import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { ids, invalidation, message, record, verdict } from "../../support/books.js";
import { readAll } from "../../support/log-conformance.js";
import { eventually, filesWith, newHandle, newName, newNode } from "../support/nodes.js";

const QUICK = "compactionLagMs=300";

export function compaction(site) {
  const onBroker = (name, text) => [0, 1, 2].flatMap((partition) => filesWith(site.folderOf(name, partition), text));

  describe("once compaction has run", () => {
    it("an erased person's words are gone from the log's topic, the views' topics and every node", async () => {
      const name = newName();
      const log = site.address(name, QUICK);
      const [one, other, asleep] = [await newNode(log), await newNode(log), await newNode(log)];
      const publishers = await other.book.publish(log, ["verbatim", "state"]);
      await one.space.append([
        message("m1", "Ana", "I play the xylophone."),
        message("m2", "Bo", "I play the marimba."),
        record("r1", "Ana", "Ana plays the xylophone.", ["m1"]),
      ]);
      expect(await asleep.space.head()).toBe(3);
      await asleep.book.close();
      const topics = [name, `${name}.verbatim`, `${name}.state`];
      await eventually(() => expect(publishers.map((each) => each.status().rows)).toEqual([2, 1]));
      for (const topic of topics) expect(onBroker(topic, "xylophone")).not.toEqual([]);

      expect(await one.space.erase({ speaker: "Ana" })).toMatchObject({ logForgets: true });
      // Nobody appends from here on: the nodes must see to it that Kafka closes the segments.
      await eventually(() => expect(topics.flatMap((topic) => onBroker(topic, "xylophone"))).toEqual([]));
      for (const topic of topics.slice(0, 2)) expect(onBroker(topic, "marimba")).not.toEqual([]);
      for (const node of [one, other, await newNode(log, { data: asleep.data }), await newNode(log)]) {
        await eventually(() => expect(filesWith(node.data, "xylophone")).toEqual([]));
        expect(ids((await node.space.recall("who plays the xylophone or the marimba?")).messages)).toEqual(["m2"]);
        expect(await node.space.digest()).toBe(await one.space.digest());
        expect(node.notices).toEqual([]);
        expect(await node.space.verify()).toMatchObject({ ok: true });
      }
    });

    it.each([
      ["from its cursor", true],
      ["on a new disk", false],
    ])("a projector that missed an erasure clears its topics when it starts again %s", async (_, keepsDisk) => {
      const name = newName();
      const log = site.address(name, QUICK);
      const views = ["verbatim", "state", "tether"];
      const topics = views.map((view) => `${name}.${view}`);
      const [{ space }, projector] = [await newNode(log), await newNode(log)];
      await projector.book.publish(log, views);
      await space.append([
        message("m1", "Ana", "I play the xylophone."),
        message("m2", "Ana", "I play the bass xylophone.", { supersedes: "m1" }),
        record("r1", "Ana", "Ana plays the xylophone.", ["m1"]),
        record("r2", "Ana", "Ana plays the bass xylophone.", ["m2"], { supersedes: "r1" }),
        verdict("v1", ["r2"]),
      ]);
      await space.append([invalidation("i1", "m2"), message("m3", "Bo", "I play the marimba.")]);
      await eventually(() => {
        expect(onBroker(topics[0], "marimba")).not.toEqual([]);
        expect(onBroker(topics[1], "xylophone")).not.toEqual([]);
      });
      await projector.book.close();

      await space.erase({ speaker: "Ana" });
      await eventually(() => expect(onBroker(name, "xylophone")).toEqual([]));
      await (await newNode(log, keepsDisk ? { data: projector.data } : {})).book.publish(log, views);
      await eventually(() => expect(topics.flatMap((topic) => onBroker(topic, "xylophone"))).toEqual([]));
      expect(onBroker(topics[0], "marimba")).not.toEqual([]);
    });

    it("a tombstone takes effect although a nudge landed just behind it, and then the nudging stops", async () => {
      const name = newName();
      const log = site.address(name, "compactionLagMs=1000");
      const handle = await newHandle(log);
      await site.outsider.send(name, [{ key: "junk", value: "xylophone", partition: 1 }]);
      await sleep(1100);
      // Stamped alike, so that they share a segment however slow this machine is.
      const timestamp = String(Date.now());
      for (const key of ["junk", "nudge"])
        await site.outsider.send(name, [{ key, value: null, partition: 1, timestamp }]);
      expect(onBroker(name, "xylophone")).not.toEqual([]);
      handle.follow(() => {});
      await eventually(() => expect(onBroker(name, "xylophone")).toEqual([]));
      const end = await handle.end(1);
      await sleep(2000);
      expect(await handle.end(1)).toBe(end);
    });

    it("a loser's bodies are gone, and a commit that landed twice has kept its own", async () => {
      const name = newName();
      const log = site.address(name, QUICK);
      const node = await newNode(log);
      await node.space.say("Ana", "first");
      const handle = await newHandle(site.address(name));
      const [{ commit }] = await readAll(handle, "team");
      await handle.append("team", commit);
      const loser = {
        ...commit,
        events: commit.events.map((it) => ({ ...it, body: it.body.replace("first", "xylophone") })),
      };
      await handle.append("team", loser);
      await eventually(async () => {
        const bodies = (await readAll(handle, "team")).map((entry) => entry.commit.events[0].body);
        expect(bodies).toEqual([commit.events[0].body, null, null]);
      });
      await node.book.close();
      for (const options of [{}, { data: node.data }]) {
        const { space } = await newNode(log, options);
        expect(await space.messages()).toMatchObject([{ text: "first" }]);
        expect(await space.verify()).toMatchObject({ ok: true, rejected: 2 });
      }
    });

    it("a node reopens whose checkpoint sat on a record that has gone", async () => {
      const name = newName();
      const log = site.address(name, QUICK);
      const [node, keeper] = [await newNode(log), await newNode(log)];
      const { partition } = node.book.locate("team");
      await node.space.say("Ana", "first");
      await site.outsider.send(name, [{ key: "junk", value: "xylophone", partition }]);
      await node.space.head();
      await node.book.close();
      await site.outsider.send(name, [{ key: "junk", value: "later", partition }]);
      await eventually(() => expect(onBroker(name, "xylophone")).toEqual([]));
      await keeper.space.say("Ana", "second");
      expect(await (await newNode(log, { data: node.data })).space.digest()).toBe(await keeper.space.digest());
    });

    it("a missing body that no erasure names is damage", async () => {
      const name = newName();
      const log = site.address(name, QUICK);
      const { space } = await newNode(log);
      await space.say("Ana", "xylophone");
      const handle = await newHandle(log);
      await handle.discard((await readAll(handle, "team"))[0].position);
      await eventually(() => expect(onBroker(name, "xylophone")).toEqual([]));
      await expect((await newNode(log)).space.messages()).rejects.toThrow(/commit 2 .* missing body/);
    });
  });

  it("takes once a commit whose first copy arrives after its second", async () => {
    const name = newName();
    const { space } = await newNode(site.proxied(name));
    await space.say("Ana", "first");
    const delayed = site.proxy.delayRequest();
    expect(await space.say("Ana", "second")).toMatchObject({ seq: 2, status: "accepted" });
    (await delayed)();
    const handle = await newHandle(site.address(name));
    await eventually(async () => expect(await readAll(handle, "team")).toHaveLength(3));
    expect(await space.say("Ana", "third")).toMatchObject({ seq: 3 });
  });
}
