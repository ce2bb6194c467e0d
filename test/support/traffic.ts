// Clients that keep appending while servers of two releases come and go.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { all, message } from "./books.js";
import { CLI } from "./cli.js";
import { release1 } from "./release-1.js";
import { newClient, spawnServer } from "./servers.js";

export const SPACES = ["acme/a", "acme/b", "globex/a"];
const CITIES = ["Lisbon", "Porto", "Leeds"];

export const cliOf = async (release) => (release === 1 ? join(await release1(), "cli.js") : CLI);

/** One node, which keeps its folder and its port from release to release. */
export function newNode(data, args = []) {
  const node = {
    running: undefined,
    async restart(release, writer) {
      const { running } = node;
      if (running) expect(await running.kill("SIGTERM")).toBe(0);
      const cli = await cliOf(release);
      node.running = await spawnServer({ data, cli, port: running?.port, args: [...args, "--writer", writer] });
    },
  };
  return node;
}

/** Each append goes to the next node, and is sent again with the same id until one acknowledges it. */
export function startTraffic(nodes, key) {
  const clients = nodes.map(({ running: { url } }) => newClient({ url, key, retries: 0 }));
  const [acknowledged, faults] = [[], []];
  let [next, isOn] = [0, true];
  const loop = async (space) => {
    while (isOn) {
      const n = next++;
      const event = message(`m${n}`, `Person${n % 5}`, `I live in ${CITIES[(n % 7) % 3]}.`);
      for (let attempt = n; isOn; attempt++) {
        const node = attempt % clients.length;
        try {
          const [receipt] = await clients[node].space(space).append([event]);
          acknowledged.push({ space, node, id: event.id, seq: receipt.seq, text: event.text });
          break;
        } catch (error) {
          if (!/^No answer|shutting down/.test(error.message)) faults.push(error.message);
        }
        await sleep(40);
      }
      await sleep(40);
    }
  };
  const loops = Promise.all(SPACES.map(loop));
  const stop = () => {
    isOn = false;
    return loops;
  };
  onTestFinished(stop);
  return {
    clients,
    /** Resolves when every node has taken more for every space. */
    async flows() {
      const since = acknowledged.length;
      await vi.waitFor(
        () => {
          const served = new Set(acknowledged.slice(since).map(({ node, space }) => `${node} ${space}`));
          expect({ served: served.size, faults }).toEqual({ served: nodes.length * SPACES.length, faults: [] });
        },
        { timeout: 90_000, interval: 50 },
      );
    },
    /** Ends it. Every node must hold all that was acknowledged, where it was, and no message unread. */
    async expectNothingLost() {
      await stop();
      expect(faults).toEqual([]);
      for (const name of SPACES) {
        const spaces = clients.map((client) => client.space(name));
        for (const space of spaces) await space.settled();
        const events = await all(spaces[0].events());
        const promised = acknowledged
          .filter(({ space }) => space === name)
          .map(({ id, seq, text }) => ({ id, seq, text }));
        expect(promised.map(({ seq }) => events[seq - 1])).toMatchObject(promised);
        expect((await spaces[0].status()).writer).toMatchObject({ lag: 0, failed: [] });
        // Only this release's records have a kind.
        const records = events.filter(({ type }) => type === "record");
        expect(new Set(records.map(({ kind }) => kind !== undefined))).toEqual(new Set([true, false]));
        const digests = await Promise.all(spaces.map((space) => space.digest({ asOf: events.length })));
        expect(new Set(digests).size).toBe(1);
      }
    },
  };
}
