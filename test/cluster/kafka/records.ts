import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { layOut } from "../../../packages/log/src/kafka/layout.js";
import { sampleCommit } from "../../support/log-conformance.js";
import { eventually, newHandle, newName, newNode } from "../support/nodes.js";

/** Three names: two in partition 1 and one in partition 2. */
export function spacesOf(book) {
  const names = Array.from({ length: 40 }, (_, at) => `space-${at}`);
  const [first, second] = names.filter((name) => book.locate(name).partition === 1);
  return [first, second, names.find((name) => book.locate(name).partition === 2)];
}

export function records(site) {
  /** Changes bytes on the broker's disk, in place, as a fault of the disk would. */
  const damage = (name, partition, from, to) => {
    const path = join(site.folderOf(name, partition), `${"0".repeat(20)}.log`);
    const [at, file] = [readFileSync(path).indexOf(from), openSync(path, "r+")];
    expect(at).toBeGreaterThan(0);
    writeSync(file, to, at);
    closeSync(file);
  };
  const filled = async () => {
    const name = newName();
    const { book } = await newNode(site.address(name));
    const spaces = spacesOf(book);
    await book.space(spaces[0]).say("Ana", "xylophone", { id: "needle" });
    for (const space of spaces.slice(1)) await book.space(space).say("Bo", "hello");
    await book.close();
    return { name, spaces };
  };

  describe("a record", () => {
    it("that is foreign is reported with its position, and skipped by every node", async () => {
      const name = newName();
      const node = await newNode(site.address(name));
      const { partition } = node.book.locate("team");
      await node.space.say("Ana", "before");
      const offset = await site.outsider.send(name, [{ key: "junk", value: "\xff{", partition }]);
      // Sound commits, but one is of another log, and one in the wrong partition.
      const [alien, misplaced] = [[], []];
      layOut(sampleCommit("team", "alien"), crypto.randomUUID(), alien);
      layOut(sampleCommit("other", "misplaced"), (await newHandle(site.address(name))).identity, misplaced);
      await site.outsider.send(name, [
        ...alien.map((it) => ({ ...it, partition })),
        ...misplaced.map((it) => ({ ...it, partition: 0 })),
      ]);
      expect(await node.space.say("Ana", "after")).toMatchObject({ seq: 2 });
      for (const each of [node, await newNode(site.address(name))]) {
        expect(await each.book.spaces()).toEqual(["team"]);
        expect(await each.space.digest()).toBe(await node.space.digest());
        expect(each.notices).toContainEqual(
          expect.stringContaining(`offset ${offset} of partition ${partition} is skipped`),
        );
        const { foreign } = await each.book.health();
        expect(foreign).toMatchObject([{ partition: 0 }, { partition, offset }, { partition, offset: offset + 2 }]);
      }
    });

    it("whose body is altered halts its space alone, on every node", async () => {
      const { name, spaces } = await filled();
      damage(name, 1, "xylophone", "saxophone");
      for (const { book } of [await newNode(site.address(name)), await newNode(site.address(name))]) {
        await expect(book.space(spaces[0]).head()).rejects.toThrow(/commit 2 of partition 1 has an altered body/);
        expect(await book.space(spaces[1]).head()).toBe(1);
      }
    });

    it.each([
      ["header", "needle", "noodle"],
      ["key", "c:", "x:"],
    ])("whose %s is altered halts its partition alone, on every node", async (_, from, to) => {
      const { name, spaces } = await filled();
      // Before a key stands its length, doubled.
      damage(name, 1, from === "c:" ? `0${from}` : from, from === "c:" ? `0${to}` : to);
      for (const { book, notices } of [await newNode(site.address(name)), await newNode(site.address(name))]) {
        expect(notices).toEqual([expect.stringMatching(/Partition 1 .* halted at offset 2/)]);
        await expect(book.space(spaces[1]).head()).rejects.toMatchObject({ code: "corrupt" });
        expect(await book.space(spaces[2]).say("Bo", "still here")).toMatchObject({ status: "accepted" });
        // Nobody can tell which spaces lie behind the damage.
        const [prefix, speaker] = ["space-", "Bo"];
        const refusal = { code: "corrupt", message: expect.stringMatching(/Partition 1 .* a prefix may miss spaces/) };
        await expect(book.erase({ speaker, prefix })).rejects.toMatchObject(refusal);
        await expect(book.exportPerson({ speaker, prefix })).rejects.toMatchObject(refusal);
        await expect(book.retention.plan({ prefix, days: 1 })).rejects.toMatchObject(refusal);
        const { spaces: planned } = await book.planErasure({ speaker, spaces: [spaces[2]] });
        expect(planned).toMatchObject([{ space: spaces[2] }]);
        // The views trail the acknowledgement.
        await eventually(async () =>
          expect(await book.health()).toMatchObject({
            ready: false,
            partitions: [{}, { error: notices[0] }, { lag: 0 }],
          }),
        );
      }
    });
  });
}
