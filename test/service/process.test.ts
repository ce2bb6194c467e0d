import { readdirSync } from "node:fs";
import { join } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { expect, it, vi } from "vitest";
import { all, ids, invalidation, message, newBook, record, verdict } from "../support/books.js";
import { runNode, shell } from "../support/cli.js";
import { mirror } from "../support/feeds.js";
import { scratch } from "../support/needs.js";
import { newClient, newProxy, PATIENT, rawSocket, request, spawnServer } from "../support/servers.js";

const range = (count, from = 0) => Array.from({ length: count }, (_, n) => from + n);
const said = (n) => message(`m${n}`, "Ana", `Message ${n}`);

it("scenario 9: stores once what was acknowledged just before a kill, and sent again", async () => {
  const first = await spawnServer();
  const team = newClient({ url: first.url, retries: 0 }).space("team");
  const [sent, acknowledged] = [[], []];
  const write = async () => {
    for (;;) {
      const event = said(sent.length);
      sent.push(event);
      if (acknowledged.push(...(await team.append([event]))) === 100) void first.kill();
    }
  };
  await Promise.allSettled(range(16).map(write));
  await first.kill();

  const again = (await spawnServer({ data: first.data })).client.space("team");
  const receipts = await again.append(sent);
  expect(acknowledged.length).toBeGreaterThanOrEqual(100);
  expect(receipts).toEqual(
    expect.arrayContaining(acknowledged.map((receipt) => ({ ...receipt, status: "duplicate" }))),
  );
  expect(ids(await all(again.events())).sort()).toEqual(ids(sent).sort());
});

it("scenario 12: keeps a subscriber's copy equal to a replay, through a bulk load, cut connections and a killed server", async () => {
  const server = await spawnServer();
  const onRetry = vi.fn();
  const flaky = newClient({ url: await newProxy(server.url, (_, passed) => 25_000 - passed), onRetry, retries: 50 });
  const team = newClient({ url: server.url, retries: 50 }).space("team");
  const load = (n) => [
    said(n),
    record(`r${n}`, "Bo", `Fact ${n}`, [`m${n}`], n % 10 ? { supersedes: `r${n - 1}` } : {}),
    verdict(`v${n}`, ["lib@1", ...(n % 3 ? [] : [`r${n}`])]),
    ...(n % 7 ? [] : [invalidation(`i${n}`, `m${n}`)]),
  ];
  await team.append(range(100).flatMap(load));
  const feeds = ["verbatim", "state", "tether"].flatMap((view) => [
    { view, source: flaky.space("team") },
    { view, source: flaky },
  ]);
  const copies = feeds.map(async ({ view, source }) => {
    const changes = [];
    for await (const change of source.changes({ view })) {
      changes.push(change);
      if (change.op === "snapshot_end" ? changes.at(-2)?.id.endsWith("999") : change.id.endsWith("999")) return changes;
    }
  });
  for (const batch of range(4, 1)) {
    if (batch === 3) await server.kill().then(() => spawnServer({ data: server.data, port: server.port }));
    await team.append(range(100, 100 * batch).flatMap(load));
  }
  await team.append([invalidation("all", "lib@1")]);
  await team.append([said(999), record("r999", "Bo", "Last", ["m999"]), verdict("v999", ["m999"])]);
  const received = await Promise.all(copies);
  expect(onRetry.mock.calls.length).toBeGreaterThan(30);

  const { space } = await newBook({ data: server.data, rebuild: true });
  const replayed = {
    verbatim: await space.messages({ limit: 1000 }),
    state: await space.state(),
    tether: await space.verdicts(),
  };
  for (const [at, changes] of received.entries()) {
    expect(Object.values(mirror(changes)).sort((a, b) => a.seq - b.seq)).toEqual(replayed[feeds[at].view]);
    expect(new Set(changes.map(({ cursor }) => cursor)).size).toBe(changes.length);
  }
});

it("scenario 13: gives a late subscriber a snapshot, then changes, with no gap", async () => {
  const team = (await spawnServer()).client.space("team");
  await team.append(range(1000).map(said));
  const seen = [];
  const writes = [];
  for await (const { op, seq } of team.changes({ view: "verbatim" })) {
    if (seen.push(op === "upsert" ? seq : op) % 20 === 1 && writes.length < 50) {
      writes.push(team.append([said(1000 + writes.length)]));
    }
    if (seq === 1050) break;
  }
  await Promise.all(writes);
  expect(seen).toEqual([...range(1000, 1), "snapshot_end", ...range(50, 1001)]);
});

it("drains on SIGTERM: the request under way is answered, and feeds end", async () => {
  const { url, data, kill, output } = await spawnServer();
  const body = JSON.stringify({ events: [said(1)] });
  const [feed, post] = [await rawSocket(url), await rawSocket(url)];
  for (const { listen } of [feed, post]) listen();
  feed.socket.write("GET /v1/spaces/team/changes?view=state HTTP/1.1\r\nHost: localhost\r\n\r\n");
  const headers = `Host: localhost\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\nExpect: 100-continue`;
  post.socket.write(`POST /v1/spaces/team/events HTTP/1.1\r\n${headers}\r\n\r\n`);
  await vi.waitFor(() => expect(feed.seen.text + post.seen.text).toMatch(/snapshot_end.*100 Continue/s), PATIENT);
  const exited = kill("SIGTERM");
  await vi.waitFor(() => expect(feed.socket.closed).toBe(true), PATIENT);
  post.socket.write(body);
  expect(await exited).toBe(0);
  await vi.waitFor(() => expect(post.seen.text).toContain('"status":"accepted"'), PATIENT);
  expect(JSON.parse(output.stderr)).toMatchObject({ msg: "draining" });
  expect(await (await newBook({ data })).space.head()).toBe(1);
});

it("makes, lists and revokes keys that a running server honours, and watches a feed", async () => {
  const cli = shell();
  expect(await cli.run("serve --host 0.0.0.0 --port 0")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("loopback only"),
  });
  const { url, client } = await spawnServer({ data: cli.data });
  await client.space("team").append([said(1), message("m2", "Cy", "Red \u001b[31m"), invalidation("i1", "m1")]);
  const { id, secret } = await cli.json("keys create --role reader --space team --participant Bo");
  await expect(client.spaces()).rejects.toMatchObject({ code: "forbidden" });
  const env = { MINUTEBOOK_KEY: secret };
  const remote = await cli.text(`watch --url ${url} --space team --after 0 --no-follow`, { env });
  expect(remote).toMatch(
    /^1 {2}upsert .*\n2 {2}upsert .*Red \\u001b.*\n3 {2}delete {2}\[m1\] {2}\(m1: retracted by i1\)\n$/,
  );

  const onSpawn = (child) => child.stdout.once("data", () => child.kill("SIGINT"));
  const watched = await cli.run(["watch", "--prefix", "", "--json"], { onSpawn });
  expect([watched.status, JSON.parse(watched.stdout.split("\n")[0]).id]).toEqual([0, "m2"]);

  await cli.text(`keys revoke ${id}`);
  expect(await cli.text("keys list")).toBe(`${id}: reader of team as Bo REVOKED\n`);
  expect((await request(`${url}/v1/spaces`, { key: secret })).status).toBe(401);
});

it("npm start serves the example, and each command that it suggests works", async () => {
  const TMPDIR = scratch();
  const { url, output, kill } = await spawnServer({ script: "dist/start.js", env: { TMPDIR, MINUTEBOOK_PORT: "0" } });
  await vi.waitFor(() => expect(output.stdout.at(-1)).toContain("Ctrl-C"), PATIENT);
  const replies = [];
  for (const line of output.stdout.filter((each) => each.startsWith("  curl"))) {
    const [, address, body] = /(http:[^ ']+)(?:.* -d '(.*)')?/.exec(line);
    const reply = await request(address + (line.includes(" -N ") ? "&follow=false" : ""), { body });
    replies.push(reply.status === 200 && reply.text);
  }
  const expected = ["Leeds|Glasgow|live", '"owner":"Bo"', '"status":"valid"', '"accepted"', '"status":"withdrawn"'];
  expect(replies).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect((await request(`${url}/openapi.json`)).json.openapi).toBe("3.1.0");
  expect((await request(`${url}/`)).text).toContain("console/main.js");
  expect([await kill("SIGINT"), readdirSync(TMPDIR)]).toEqual([0, []]);
});

it("runs the SQLite example, which goes on from its own cursor", async () => {
  const { url, client } = await spawnServer();
  const file = join(scratch(), "state.db");
  const sync = async () => {
    expect(await runNode(["examples/mirror-sqlite.mjs", url, file, "--once"])).toMatchObject({ status: 0, stderr: "" });
    const db = new sqlite.Database(file);
    const rows = db.all("SELECT space, id, text FROM records ORDER BY space, id");
    db.close();
    return rows.map((row) => Object.values(row).join(" "));
  };
  for (const name of ["a", "b"]) await client.space(name).append([said(1), record("r1", "Bo", "It's'); --", ["m1"])]);
  expect(await sync()).toEqual(["a r1 It's'); --", "b r1 It's'); --"]);
  await client.space("a").append([record("r2", "Bo", "Moved", ["m1"], { supersedes: "r1" })]);
  await client.space("b").invalidate({ id: "m1" }, "retracted");
  expect(await sync()).toEqual(["a r2 Moved"]);
});

it("loads only what an entry point needs", async () => {
  const { build } = await import("esbuild");
  const importsOf = async (entry) => {
    const { metafile } = await build({
      entryPoints: [entry],
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      write: false,
      metafile: true,
    });
    const reached = new Set([entry]);
    for (const file of reached) {
      for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
        if (kind !== "dynamic-import") reached.add(path);
    }
    return [...reached].join(" ");
  };
  expect(await importsOf("dist/start.js")).toMatch(/lmdb.*fastify|fastify.*lmdb/);
  expect(await importsOf("dist/start.js")).not.toContain("modelcontextprotocol");
  expect(await importsOf("dist/index.js")).not.toMatch(/fastify|prom-client/);
  for (const entry of ["dist/client.js", "dist/cli.js"]) expect(await importsOf(entry)).not.toMatch(/lmdb|fastify/);
});
