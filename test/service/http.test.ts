import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { serve } from "@minutebook/server";
import { pino } from "pino";
import { expect, it, vi } from "vitest";
import { all, ids, message } from "../support/books.js";
import { jsonLines } from "../support/cli.js";
import { metric, newClient, newProxy, newServer, PATIENT, rawSocket, request } from "../support/servers.js";

const LINES = { "content-type": "application/x-ndjson" };
const EVENTS = "/v1/spaces/team/events";
const many = (count, text = "hello") => Array.from({ length: count }, (_, n) => message(`m${n}`, "Ana", text));
const chunk = (text) => `${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n`;
const opening = (type, path = EVENTS) =>
  `POST ${path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: ${type}\r\nTransfer-Encoding: chunked\r\n\r\n`;

it("answers bad input with a problem document, stores none of it, and logs none of it", async () => {
  const logged = [];
  const logger = pino({ level: "debug" }, { write: (line) => logged.push(line) });
  const { url, book } = await newServer({ logger });
  const good = message("m1", "Ana", "Zyxqwv");
  const deep = `{"events":[{"type":"message","speaker":"A","text":"","metadata":{"a":${"[".repeat(500_000)}${"]".repeat(500_000)}}}]}`;
  const cases = [
    [400, EVENTS, { body: '{"events":[Zyxqwv' }],
    [400, EVENTS, { body: "null" }],
    [400, EVENTS, { method: "POST" }],
    [400, EVENTS, { body: [good] }],
    [400, EVENTS, { body: { events: [good], Zyxqwv: 1 } }],
    [400, EVENTS, { body: { events: [good, { ...good, id: "m2", time: "Zyxqwv" }] } }],
    [400, EVENTS, { body: Buffer.from(JSON.stringify({ events: [{ ...good, text: "é" }] }), "latin1") }],
    [400, EVENTS, { body: `${"[".repeat(1_000_000)}${"]".repeat(1_000_000)}` }],
    [400, `${EVENTS}?requires=v1`, { body: { events: [good] } }],
    [400, EVENTS, { body: `${JSON.stringify(good)}\n{Zyxqwv\n`, headers: LINES }],
    [409, EVENTS, { body: { events: [good], requires: ["v1"] } }],
    [413, EVENTS, { body: deep }],
    [413, EVENTS, { body: { events: many(10_001) } }],
    [413, EVENTS, { body: { events: many(3, "x".repeat(400_000)) } }],
    [413, EVENTS, { body: " ".repeat(8_000_000) }],
    [413, EVENTS, { body: "x".repeat(8_000_000), headers: LINES }],
    [415, EVENTS, { body: { events: [good] }, headers: { "content-type": "text/plain" } }],
    [415, EVENTS, { body: { events: [good] }, headers: { "content-type": ";;" } }],
    [415, EVENTS, { body: { events: [good] }, headers: { "content-encoding": "gzip" } }],
    [400, `${EVENTS}?limit=many`],
    [400, `${EVENTS}?asOf=9`],
    [400, `${EVENTS}?limit=1&limit=2`],
    [400, `${EVENTS}?__proto__=1`],
    [400, "/v1/spaces/%E0%A4/state"],
    [400, "/v1/spaces/team/changes?view=Zyxqwv"],
    [400, "/v1/spaces/team/changes?view=state", { headers: { "last-event-id": "Zyxqwv" } }],
    [413, `/v1/spaces/${"s".repeat(300)}/state`],
    [431, `/v1/spaces/${"s".repeat(20_000)}/state`],
    [404, "/v1/spaces/team/check/Zyxqwv"],
    [404, "/v2"],
    [405, EVENTS, { method: "DELETE" }],
    [401, EVENTS, { key: "Zyxqwv" }],
  ];
  for (const [at, [status, path, init]] of cases.entries()) {
    const reply = await request(url + path, init);
    expect(reply.json, `case ${at}`).toMatchObject({ status, code: expect.any(String), detail: expect.any(String) });
    expect([reply.status, reply.headers.get("content-type")]).toEqual([
      status,
      expect.stringContaining("problem+json"),
    ]);
  }
  const { socket, seen, listen } = await rawSocket(url);
  listen();
  socket.write("not HTTP\r\n\r\n");
  await vi.waitFor(() => expect(seen.text).toMatch(/^HTTP\/1.1 400 .*"code":"invalid"/s), PATIENT);
  expect(await book.spaces()).toEqual([]);

  const { id, secret } = await book.keys.create({ role: "writer", spaces: ["team"] });
  const metadata = JSON.parse('{"__proto__":{"a":1}}');
  expect((await request(url + EVENTS, { key: secret, body: { events: [{ ...good, metadata }] } })).status).toBe(200);
  expect((await request(url + EVENTS, { key: secret })).text).toContain('"metadata":{"__proto__":{"a":1}}');
  expect(logged.join("")).toContain(id);
  expect(logged.join("")).not.toMatch(new RegExp(`Zyxqwv|${secret.slice(-43)}`));
});

it("gives up on a body that stalls, and refuses one with no end", async () => {
  const { url } = await newServer({ bodyTimeoutMs: 1500 });
  for (const [body, status] of [
    ['{"events":', 408],
    [" ".repeat(4_100_000), 413],
  ]) {
    const { socket, seen, listen } = await rawSocket(url);
    listen();
    socket.write(opening("application/json") + chunk(body));
    await vi.waitFor(() => expect(seen.text).toContain(`HTTP/1.1 ${status}`), PATIENT);
  }
});

it("tells a key that is too fast to wait, without slowing another, and the client waits", async () => {
  const { url, book, withKey } = await newServer({ requestsPerSecond: 3 });
  const { secret: key } = await book.keys.create({ role: "writer", spaces: ["team"] });
  const replies = await Promise.all(many(40).map((event) => request(url + EVENTS, { key, body: { events: [event] } })));
  const refused = replies.filter(({ status }) => status === 429);
  expect(refused[0].headers.get("retry-after")).toBe("1");
  const team = (await withKey({ role: "writer", spaces: ["team"] })).space("team");
  expect(await team.head()).toBe(40 - refused.length);
  await Promise.all(many(5).map(() => team.say("Bo", "ok")));
  expect(await book.space("team").head()).toBe(45 - refused.length);
});

it("ingests JSON Lines as commits, and says how far a failed stream came", async () => {
  const { url, space } = await newServer();
  const events = [...many(2500), ...many(4, "x".repeat(490_000)).map((event, n) => ({ ...event, id: `big${n}` }))];
  const body = `\uFEFF${jsonLines(events).replaceAll("\n", "\r\n\n").trimEnd()}`;
  const sent = (text) => request(url + EVENTS, { body: text, headers: LINES });
  expect((await sent(body)).json).toEqual({ accepted: 2504, duplicates: 0, head: 2504 });
  const { json } = await sent(jsonLines(events.with(2200, message("m1", "Ana", "other"))));
  expect(json).toMatchObject({ status: 409, index: 2200, detail: expect.stringContaining("Event 2201") });
  expect(json.stored).toBeGreaterThan(1200);
  expect(ids((await request(url + EVENTS)).json)).toEqual(ids(events));
  expect(await space.head()).toBe(2504);
});

it("stores a trickle as it comes, and stops it when the server drains", async () => {
  const { url, space, server } = await newServer();
  const { socket, seen, listen } = await rawSocket(url);
  listen();
  socket.write(opening(LINES["content-type"]) + chunk(jsonLines(many(2))));
  await space.get("m1", { minSeq: 2, waitMs: 30_000 });
  await server.close();
  await vi.waitFor(() => expect(seen.text).toMatch(/^HTTP\/1.1 503 .*"stored":2/s), PATIENT);
});

it("reads a stream no faster than it can store it", async () => {
  const { url, space } = await newServer();
  const { socket } = await rawSocket(url);
  socket.write(opening(LINES["content-type"]));
  const line = (n) => chunk(jsonLines([message(`m${n}`, "Ana", "x".repeat(100_000), { kind: "tool_result" })]));
  let ahead = 0;
  for (let sent = 1; sent <= 400; sent++) {
    if (!socket.write(line(sent))) await new Promise((resolve) => socket.once("drain", resolve));
    ahead = Math.max(ahead, sent - (await space.head()));
  }
  // What the two sockets' buffers can hold.
  expect(ahead).toBeLessThan(200);
});

it("sends heartbeats, resumes from Last-Event-ID, and limits subscribers", async () => {
  const { url, space } = await newServer({ heartbeatMs: 30, maxSubscribers: 1 });
  await space.append(many(3));
  const [first] = await all(space.changes({ view: "verbatim", after: 0, follow: false }));
  const { socket, seen, listen } = await rawSocket(url);
  listen();
  const feed = "/v1/spaces/team/changes?view=verbatim&after=0";
  socket.write(`GET ${feed} HTTP/1.1\r\nHost: localhost\r\nLast-Event-ID: ${first.cursor}\r\n\r\n`);
  await vi.waitFor(() => expect(seen.text).toContain(": heartbeat"), PATIENT);
  expect(Array.from(seen.text.matchAll(/^data: (.*)/gm), ([, json]) => JSON.parse(json).id)).toEqual(["m1", "m2"]);
  expect((await request(url + feed)).status).toBe(429);
  socket.destroy();
  await vi.waitFor(async () => expect(await metric(url, "subscribers")).toBe(0), PATIENT);
});

it("reads no further for a subscriber that has stopped, and holds up nobody, not even a shutdown", async () => {
  const { url, space, client, server } = await newServer({ drainMs: 600_000 });
  const { socket } = await rawSocket(url);
  socket.write("GET /v1/spaces/team/changes?view=verbatim&after=0 HTTP/1.1\r\nHost: localhost\r\n\r\n");
  for (const event of many(100, "x".repeat(400_000))) await space.append([{ ...event, kind: "tool_result" }]);
  expect(await all(client.space("team").changes({ view: "verbatim", after: 0, follow: false }))).toHaveLength(100);
  await sleep(100);
  const toStopped = (await metric(url, "changes_sent_total")) - 100;
  expect([toStopped > 0, toStopped < 50, await metric(url, "subscribers")]).toEqual([true, true, 1]);
  await server.close();
});

it("repeats an append whose reply was lost, storing it once, and never repeats the making of a key", async () => {
  const { url, space, book } = await newServer();
  let drops = 2;
  const client = newClient({ url: await newProxy(url, () => (drops-- > 0 ? 0 : Infinity)) });
  expect(await client.space("team").say("Ana", "Once")).toMatchObject({ seq: 1, status: "accepted" });
  expect([drops < 0, await space.head()]).toEqual([true, 1]);
  drops = 1;
  await expect(client.keys.create({ role: "reader", spaces: ["x"] })).rejects.toMatchObject({
    code: "unknown_outcome",
  });
  expect(await book.keys.list()).toHaveLength(1);
});

it("tells an absent server from a lost reply, and reconnects a feed that has gone silent", async () => {
  const { url, server, space } = await newServer();
  const onRetry = vi.fn();
  const next = newClient({ url, timeoutMs: 500, onRetry }).space("team").changes({ view: "verbatim", after: 0 }).next();
  await vi.waitFor(() => expect(onRetry).toHaveBeenCalled(), PATIENT);
  await space.append(many(1));
  expect((await next).value.id).toBe("m0");
  await server.close();
  const team = newClient({ url, retries: 1 }).space("team");
  await expect(team.head()).rejects.toMatchObject({ code: "unavailable" });
  await expect(team.say("Ana", "Hi")).rejects.toMatchObject({ code: "unavailable" });
  await expect(all(team.changes({ view: "state" }))).rejects.toMatchObject({ code: "unavailable" });
});

it("stops a feed also after a garbage collection", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const { client, space } = await newServer();
  await space.append(many(1));
  const feed = client.space("team").changes({ view: "verbatim", after: 0 });
  expect((await feed.next()).value.id).toBe("m0");
  const waiting = feed.next();
  for (let round = 0; round < 3; round++) await setImmediate().then(() => collect());
  await feed.return();
  expect(await waiting).toMatchObject({ done: true });
});

it("reports health, latency and lag", async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = () => resolve([]);
  });
  const { url, client, book } = await newServer({}, { writer: { name: "held", write: () => held } });
  const team = client.space("team");
  await team.append(many(3));
  await team.recall("hello");
  const names = [
    "append_seconds_count",
    "recall_seconds_count",
    "writer_lag_messages",
    'view_lag_commits{view="state"}',
  ];
  expect(await Promise.all(names.map((name) => metric(url, name)))).toEqual([1, 1, 3, 0]);
  release();
  await team.settled();
  expect(await metric(url, "writer_lag_messages")).toBe(0);
  const statuses = () =>
    Promise.all(["healthz", "readyz"].map(async (path) => (await request(`${url}/${path}`)).status));
  expect(await statuses()).toEqual([200, 200]);
  await expect(serve(book, { port: Number(new URL(url).port) })).rejects.toThrow(/--port/);
  await book.close();
  expect(await statuses()).toEqual([200, 503]);
});
