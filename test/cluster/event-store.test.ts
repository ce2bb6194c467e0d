import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { binaryEvent, EventStoreDBClient, jsonEvent } from "@eventstore/db-client";
import { ServerCredentials } from "@grpc/grpc-js";
import { copy } from "@minutebook/engine";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { message, newBook } from "../support/books.js";
import { sampleCommit } from "../support/log-conformance.js";
import { available, scratch } from "../support/needs.js";
import { conformance, faults, nodes } from "./remote.js";
import { startEventStore } from "./support/event-store.js";
import { eventually, newHandle, newName, newNode } from "./support/nodes.js";
import { startProxy } from "./support/proxy.js";

/** Such as `esdb://localhost:2113?tls=false`. The tests leave their streams behind. */
const REAL = process.env.MINUTEBOOK_TEST_ESDB;

function checks(site) {
  const client = () => {
    const it = EventStoreDBClient.connectionString(site.server());
    onTestFinished(() => it.dispose());
    return it;
  };

  it.each([{ maxAge: 60 }, { maxCount: 1000 }, { truncateBefore: 1 }])("refuses a stream with %o", async (metadata) => {
    const name = newName();
    await client().setStreamMetadata(name, metadata);
    await expect(newNode(site.address(name))).rejects.toThrow(/not safe as a log: \$\w+ is \d+, which removes history/);
  });

  it("says what a soft delete has left", async () => {
    const name = newName();
    await (await newNode(site.address(name))).space.say("Ana", "xylophone");
    await client().deleteStream(name);
    await expect(newNode(site.address(name))).rejects.toThrow(/leaves its last commit on disk.*hard-delete/);
  });

  it("leaves someone else's stream alone", async () => {
    const name = newName();
    await client().appendToStream(name, jsonEvent({ type: "order", data: { total: 3 } }));
    await expect(newNode(site.address(name))).rejects.toMatchObject({ code: "conflict" });
  });

  it("reports a foreign event with its position, and every node skips it", async () => {
    const name = newName();
    const node = await newNode(site.address(name));
    await node.space.say("Ana", "before");
    await client().appendToStream(name, binaryEvent({ type: "junk", data: Buffer.from("junk") }));
    expect(await node.space.say("Ana", "after")).toMatchObject({ seq: 2 });
    for (const each of [node, await newNode(site.address(name))]) {
      expect(each.notices).toEqual([expect.stringContaining("offset 2 of partition 0 is skipped")]);
      expect(await each.space.digest()).toBe(await node.space.digest());
    }
  });

  it("says that it cannot forget, and serves nothing that was erased", async () => {
    const { space } = await newNode(site.address(newName()));
    await space.append([message("m1", "Ana", "xylophone")]);
    expect(await space.erase({ ids: ["m1"] })).toMatchObject({ logForgets: false });
    expect((await space.recall("xylophone")).messages).toEqual([]);
  });
}

describe("a stand-in for EventStoreDB", () => {
  const address = (port, name, parameters = "") => `esdb://127.0.0.1:${port}/${name}?tls=false&${parameters}`;
  const site = {
    ignoresLogin: true,
    server: () => `esdb://127.0.0.1:${site.store.port}?tls=false`,
    address: (name, parameters) => address(site.store.port, name, parameters),
    proxied: (name, parameters) => address(site.proxy.port, name, parameters),
    dropReply: (cuts) => site.store.dropReply(cuts),
  };
  beforeAll(async () => {
    site.store = await startEventStore();
    site.proxy = await startProxy(site.store.port);
  });
  afterAll(() => {
    site.proxy.close();
    site.store.close();
  });

  conformance(site);
  nodes(site);
  faults(site);
  checks(site);

  it.each([
    "kurrentdb://HOST?tls=false&tlsVerifyCert=false",
    "kurrentdb+discover://admin:changeit@HOST/?tls=false&nodePreference=follower&throwOnAppendFailure=true",
    "esdb://HOST,HOST?Tls=False&NodePreference=Leader&gossipTimeout=3000&defaultDeadline=1&connectionName=app",
  ])("takes %s as it is pasted", async (pasted) => {
    const { space, notices } = await newNode(pasted.replaceAll("HOST", `127.0.0.1:${site.store.port}`));
    expect([(await space.say("Ana", "hello")).status, notices]).toEqual(["accepted", []]);
  });

  it("subscribes at the node that nodePreference names, and asks the leader for all else", async () => {
    const [leader, follower] = [await startEventStore(), await startEventStore()];
    for (const { close } of [leader, follower]) onTestFinished(close);
    leader.faults.followerPort = follower.port;
    const log = await newHandle(`esdb+discover://127.0.0.1:${leader.port}?tls=false&nodePreference=Follower`);
    log.follow(() => {});
    await log.append("a", sampleCommit("a", "one"));
    await eventually(() => expect([leader.subscribers.size, follower.subscribers.size]).toEqual([0, 1]));
    expect([await log.end(0), follower.streams.size]).toEqual([1, 0]);
  });

  it.runIf(available("EventStoreDB over TLS", !spawnSync("openssl", ["version"]).error, "openssl is missing"))(
    "trusts a certificate only if its authority is named, or tlsVerifyCert is false",
    async () => {
      const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(scratch(), name));
      const request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
      execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });
      const pair = { private_key: readFileSync(key), cert_chain: readFileSync(cert) };
      const store = await startEventStore(ServerCredentials.createSsl(null, [pair]));
      onTestFinished(store.close);
      const log = `kurrentdb://admin:changeit@localhost:${store.port}/${newName()}?`;
      await expect(newNode(log)).rejects.toThrow(/certificate that is not trusted/);
      expect((await newNode(`${log}tlsCAFile=${cert}`)).notices).toEqual([]);
      const { space, notices } = await newNode(`${log}tlsVerifyCert=false`);
      expect([(await space.say("Ana", "hi")).status, notices]).toEqual([
        "accepted",
        [expect.stringMatching(/not verified/)],
      ]);
    },
  );

  it("gives discovery its time, past nodes that are silent, before it opens a log that it knows", async () => {
    const name = newName();
    const { data, book } = await newNode(site.address(name));
    await book.close();
    await (await newNode(site.address(name))).space.say("Bo", "meanwhile", { id: "m1" });
    const silent = await startProxy(site.store.port);
    silent.set("silent");
    site.store.faults.gossipMs = 3200;
    onTestFinished(() => {
      site.store.faults.gossipMs = 0;
      silent.close();
    });
    const log = `kurrentdb://127.0.0.1:${silent.port},127.0.0.1:${site.store.port}/${name}?tls=false`;
    const { space, contact } = await newNode(log, { data });
    expect([(await space.get("m1")).id, contact]).toEqual(["m1", []]);
  });

  it("halts at a damaged or missing commit, and serves those before it", async () => {
    for (const harm of [(events) => events[2].data.fill("x", 90, 91), (events) => events.splice(2, 1)]) {
      const name = newName();
      const log = await newHandle(site.address(name));
      for (const text of ["one", "two", "three"]) await log.append("a", sampleCommit("a", text));
      harm(site.store.streams.get(name));
      expect(await log.read(0, 0)).toHaveLength(1);
      await expect(log.read(0, 1)).rejects.toThrow(/halted at offset 2/);
      await expect(newNode(site.address(name))).rejects.toMatchObject({ code: "corrupt" });
    }
  });

  it("refuses a stream that was truncated, cut short or made anew", async () => {
    const name = newName();
    const node = await newNode(site.address(name));
    for (const text of ["one", "two"]) await node.space.say("Ana", text);
    const events = site.store.streams.get(name);
    const reopen = () => newNode(site.address(name), { data: node.data });
    site.store.streams.set(name, events.slice(1));
    await expect(newNode(site.address(name))).rejects.toThrow(/truncated/);
    site.store.streams.set(name, events.slice(0, 2));
    await expect(reopen()).rejects.toThrow(/cut short/);
    site.store.streams.delete(name);
    await expect(node.space.say("Ana", "three")).rejects.toThrow(/deleted or made anew/);
    const stranger = await newNode(site.address(name));
    for (const text of ["a", "b", "c"]) await stranger.space.say("Bo", text);
    await expect(reopen()).rejects.toThrow(/deleted or made anew/);
    await eventually(() => expect(node.space.head()).rejects.toThrow(/deleted or made anew/));
  });

  it("gets no erased body from a copy, even of a log that still holds it", async () => {
    const [from, to] = [newName(), newName()];
    const { space } = await newNode(site.address(from));
    await space.append([message("m1", "Ana", "xylophone"), message("m2", "Bo", "marimba")]);
    await space.erase({ ids: ["m1"] });
    const { spaces } = await copy({ from: site.address(from), to: site.address(to) });
    expect(spaces[0].digest).toBe(await space.digest());
    const holds = (name, word) => site.store.streams.get(name).some(({ data }) => data.includes(word));
    expect([holds(from, "xylophone"), holds(to, "xylophone"), holds(to, "marimba")]).toEqual([true, false, true]);
  });

  it("says at once that access is denied, without the password", async () => {
    site.store.faults.denied = true;
    onTestFinished(() => {
      site.store.faults.denied = false;
    });
    const error = await newBook({ log: site.address(newName()).replace("://", "://ana:hunter2@") }).catch((it) => it);
    expect([error.code, error.message.includes("hunter2"), error.cause]).toEqual(["forbidden", false, undefined]);
  });
});

// The same suites, once more, where a real server is named.
describe.each(REAL ? [REAL] : [])("EventStoreDB", () => {
  const [server, query = ""] = REAL.split("?");
  const site = { server: () => REAL, address: (name) => `${server.replace(/\/$/, "")}/${name}?${query}` };
  conformance(site);
  nodes(site);
  checks(site);
});
