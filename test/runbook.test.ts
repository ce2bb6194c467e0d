// docs/runbook.md, on one store, with real processes of both releases.
import { join } from "node:path";
import { expect, it } from "vitest";
import { runNode } from "./support/cli.js";
import { scratch } from "./support/needs.js";
import { hasRelease1, oldBook } from "./support/release-1.js";
import { cliOf, newNode, SPACES, startTraffic } from "./support/traffic.js";

it.runIf(hasRelease1("the runbook"))(
  "backs up, upgrades, rolls back and upgrades again under load, with nothing lost",
  { timeout: 300_000 },
  async () => {
    const [data, backup] = [scratch(), join(scratch(), "monday")];
    const { book } = await oldBook({ data });
    const { secret: key } = await book.keys.create({ role: "admin", prefixes: [""] });
    await book.close();
    const node = newNode(data);
    await node.restart(1, "rules");
    const traffic = startTraffic([node], key);
    await traffic.flows();
    const [client] = traffic.clients;
    for (const name of SPACES) await client.space(name).settled();
    const space = client.space(SPACES[0]);
    const checkpoint = await space.checkpoint();
    const digest = await space.digest({ asOf: checkpoint.size });
    expect(await runNode([await cliOf(1), "backup", backup, "--data", data])).toMatchObject({ status: 0 });

    for (const [release, writer] of [
      [2, "none"],
      [1, "rules"],
      [2, "rules"],
    ]) {
      await node.restart(release, writer);
      await traffic.flows();
      expect((await space.verify({ checkpoint })).faults).toEqual([]);
      expect(await space.digest({ asOf: checkpoint.size })).toBe(digest);
    }
    await traffic.expectNothingLost();

    const restored = (await oldBook({ data: backup })).book.space(SPACES[0]);
    expect([(await restored.verify({ checkpoint })).faults, await restored.digest({ asOf: checkpoint.size })]).toEqual([
      [],
      digest,
    ]);
  },
);
