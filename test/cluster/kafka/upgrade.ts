// docs/runbook.md, on a cluster, with real processes of both releases.
import { join } from "node:path";
import { copy } from "@minutebook/engine";
import { expect, it } from "vitest";
import { newBook } from "../../support/books.js";
import { scratch } from "../../support/needs.js";
import { hasRelease1, oldBook } from "../../support/release-1.js";
import { newNode, SPACES, startTraffic } from "../../support/traffic.js";
import { newName } from "../support/nodes.js";

export function upgrade(site) {
  it.runIf(hasRelease1("the upgrade of a cluster"))(
    "is upgraded from release 1 node by node under load, with nothing lost, and restored from a copy",
    { timeout: 400_000 },
    async () => {
      const log = site.address(newName());
      const { book } = await oldBook({ log });
      const { secret: key } = await book.keys.create({ role: "admin", prefixes: [""] });
      await book.close();
      const [a, b] = [scratch(), scratch()].map((data) => newNode(data, ["--log", log]));
      await Promise.all([a.restart(1, "rules"), b.restart(1, "rules")]);
      const traffic = startTraffic([a, b], key);
      await traffic.flows();

      await a.restart(2, "none");
      await traffic.flows();
      // The new node takes the old one's Writer for its own, and the old one reads what the new one appends.
      const [newer, older] = traffic.clients.map((client) => client.space(SPACES[0]));
      const [first] = await newer.messages({ after: 0, limit: 1 });
      await newer.verdict({ id: "v1", claim: "Somebody has spoken", supports: [{ id: first.id }] });
      const { asOf } = await newer.check("v1");
      expect(await older.digest({ asOf })).toBe(await newer.digest({ asOf }));
      for (const name of SPACES) await traffic.clients[1].space(name).settled();

      for (const node of [b, a]) {
        await node.restart(2, "rules");
        await traffic.flows();
      }
      await traffic.expectNothingLost();

      const [backup, restored] = [join(scratch(), "cluster"), site.address(newName())];
      await copy({ from: log, to: backup });
      await copy({ from: backup, to: restored });
      const after = (await newBook({ log: restored })).book;
      expect([await after.space(SPACES[0]).digest(), (await after.keys.list()).length]).toEqual([
        await newer.digest(),
        1,
      ]);
    },
  );
}
