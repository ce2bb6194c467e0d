import { copy } from "@minutebook/engine";
import { describe, expect, it } from "vitest";
import { newBook } from "../../support/books.js";
import { scratch } from "../../support/needs.js";
import { eventually, newName, newNode } from "../support/nodes.js";

const SAFE = { "cleanup.policy": "compact", "max.compaction.lag.ms": 86_400_000 };

export function topics(site) {
  const settingsOf = (name) =>
    site.outsider.admin(async (admin) => {
      const { resources } = await admin.describeConfigs({ resources: [{ type: 2, name }] });
      return Object.fromEntries(resources[0].configEntries.map((each) => [each.configName, each.configValue]));
    });
  const made = async (settings, partitions) => {
    const name = newName();
    await site.outsider.createTopic(name, settings, partitions);
    await eventually(() => settingsOf(name));
    return name;
  };

  describe("its topic", () => {
    it("is made once by nodes that race to, with settings that keep history", async () => {
      const name = newName();
      await expect(newNode(site.address(name), { create: false })).rejects.toMatchObject({ code: "not_found" });
      const rivals = await Promise.all([1, 2, 3].map(() => newNode(site.address(name))));
      const receipts = await Promise.all(rivals.map(({ space }) => space.say("Ana", "hello")));
      expect(receipts.map(({ seq }) => seq).sort()).toEqual([1, 2, 3]);
      expect(rivals.flatMap(({ notices }) => notices)).toEqual([]);
      expect(await settingsOf(name)).toMatchObject({
        "cleanup.policy": "compact",
        "retention.ms": "-1",
        "unclean.leader.election.enable": "false",
        "max.compaction.lag.ms": "86400000",
        "flush.messages": "1",
      });
    });

    it.runIf(site.hasPolicy)("is made without the settings that a managed service keeps to itself", async () => {
      const name = `managed${newName()}`;
      await expect(newNode(site.address(name, "compactionLagMs=1000"))).rejects.toThrow(
        /POLICY_VIOLATION.*compactionLagMs/,
      );
      const { space, notices } = await newNode(site.address(name));
      expect([(await space.say("Ana", "hello")).seq, notices]).toEqual([1, []]);
      expect(await settingsOf(name)).toMatchObject({
        "cleanup.policy": "compact",
        "max.compaction.lag.ms": "86400000",
      });
    });

    it.each([
      [{}, /retention.ms is 604800000 and must be -1/],
      [{ "cleanup.policy": "compact,delete", "retention.ms": -1, "retention.bytes": 5e9 }, /retention.bytes/],
      [{ ...SAFE, "unclean.leader.election.enable": true }, /unclean.leader.election.enable is true/],
      [{ ...SAFE, "compression.type": "zstd" }, /compression.type is zstd/],
      [{ ...SAFE, "max.message.bytes": 50_000 }, /max.message.bytes/],
    ])("is refused with %o", async (settings, fault) => {
      await expect(newNode(site.address(await made(settings)))).rejects.toThrow(fault);
    });

    it("may be an operator's own, with Kafka's limit on size, and says if it cannot forget", async () => {
      const { space, notices } = await newNode(site.address(await made({ "retention.ms": -1 })));
      expect(notices).toEqual([expect.stringContaining("What is erased will stay")]);
      const many = Array.from({ length: 3000 }, (_, at) => ({
        type: "version",
        id: `${at}`,
        name: "a".repeat(40),
        version: `${at}`,
      }));
      expect(await space.append(many)).toHaveLength(3000);
      await space.say("Ana", "hello", { id: "m1" });
      expect(await space.erase({ ids: ["m1"] })).toMatchObject({ logForgets: false });
    });

    it("is left alone if it is someone else's", async () => {
      const name = await made(SAFE, 2);
      await site.outsider.send(name, [{ key: "order", value: "3", partition: 1 }]);
      await expect(newNode(site.address(name))).rejects.toThrow(/someone else's/);
      const offsets = await site.outsider.admin((admin) => admin.fetchTopicOffsets(name));
      expect(offsets.map(({ high }) => high).sort()).toEqual(["0", "1"]);
    });

    it("is refused once it has more partitions, and can still be copied", async () => {
      const name = newName();
      const { space, data } = await newNode(site.address(name));
      await space.say("Ana", "hello");
      const digest = await space.digest();
      await site.outsider.admin((admin) => admin.createPartitions({ topicPartitions: [{ topic: name, count: 5 }] }));
      await eventually(() => expect(newNode(site.address(name), { data })).rejects.toThrow(/made with 3 .* now has 5/));
      const { spaces } = await copy({ from: site.address(name), to: site.address(newName()) });
      expect(spaces).toEqual([{ name: "team", head: 1, digest }]);
    });

    it("is refused once truncated, by a node that runs and by a new one", async () => {
      const name = await made({ "cleanup.policy": "delete", "retention.ms": -1 }, 2);
      const { space } = await newNode(site.address(name));
      await space.say("Ana", "hello");
      const partitions = [{ partition: 1, offset: "2" }];
      await site.outsider.admin(async (admin) => {
        await admin.fetchTopicOffsets(name);
        await admin.deleteTopicRecords({ topic: name, partitions });
      });
      await expect(newNode(site.address(name))).rejects.toThrow(/Partition 1 .* was truncated/);
      await expect(space.say("Ana", "again")).rejects.toThrow(/was truncated/);
      await expect(space.head()).rejects.toMatchObject({ code: "corrupt" });
    });

    it("is refused once made anew, and is never made anew by a node that knew it", async () => {
      const log = site.address(newName());
      const name = /\/(\w+)\?/.exec(log)[1];
      const old = await newNode(log);
      await old.space.say("Ana", "hello");
      await site.outsider.admin((admin) => admin.deleteTopics({ topics: [name] }));
      await eventually(() => expect(newNode(log, { data: old.data })).rejects.toThrow(/deleted or made anew/));
      const stranger = await newNode(log);
      for (const text of ["one", "two"]) await stranger.space.say("Bo", text);
      await expect(newNode(log, { data: old.data })).rejects.toThrow(/deleted or made anew/);
      await expect(old.space.say("Ana", "again")).rejects.toThrow(/deleted or made anew/);
      await old.book.close();
      expect(await (await newNode(log, { data: old.data, rebuild: true })).space.head()).toBe(2);
    });

    it("is not mixed up with an embedded log", async () => {
      const [log, data] = [site.address(newName()), scratch()];
      await expect(newNode(log, { data: (await newBook()).data })).rejects.toThrow(/minutebook copy/);
      await newNode(log, { data });
      await expect(newBook({ data })).rejects.toThrow(/follows a remote log/);
    });
  });
}
