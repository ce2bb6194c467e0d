// Keys that expire, quotas, and what an operator sees of each space.
import { afterEach, expect, it, vi } from "vitest";
import { all, message, newBook, refusal, verdict } from "../support/books.js";
import { shell } from "../support/cli.js";
import { newClient, newServer, request, spawnServer } from "../support/servers.js";

const secondsPass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
const long = (id) => message(id, "Ana", "x".repeat(1000));
afterEach(() => void vi.useRealTimers());

it("lets a key expire, also in the middle of a feed, and rotates one with an overlap", async () => {
  const { book, url, space, withKey } = await newServer();
  const operator = await withKey({ role: "admin", prefixes: [""] });
  const terms = { role: "writer", spaces: ["team"], participant: "Ana" };
  const old = await operator.keys.create({ ...terms, expiresAt: new Date(Date.now() + 1_000_000).toISOString() });
  const teamOf = ({ secret }) => newClient({ url, key: secret }).space("team");
  const feed = teamOf(old).changes({ view: "verbatim" });
  await feed.next();
  secondsPass(500);
  const next = await operator.keys.rotate(old.id, { overlapSeconds: 60 });
  expect(next).toMatchObject(terms);
  await expect(operator.keys.rotate(old.id)).rejects.toMatchObject(refusal("conflict", next.id));
  expect([await teamOf(old).head(), await teamOf(next).head()]).toEqual([0, 0]);

  secondsPass(61);
  await space.say("Ana", "Too late for the old key.");
  await expect(feed.next()).rejects.toMatchObject({ code: "forbidden" });
  await expect(teamOf(old).head()).rejects.toMatchObject(refusal("forbidden", `expired.*${next.id}`));
  secondsPass(800);
  expect(await teamOf(next).head()).toBe(1);
  secondsPass(200);
  await expect(teamOf(next).head()).rejects.toMatchObject(refusal("forbidden", /expired/));
  // An overlap does not bring an expired key back.
  expect(await teamOf(await book.keys.rotate(next.id)).head()).toBe(1);
  await expect(teamOf(next).head()).rejects.toMatchObject({ code: "forbidden" });
  await expect(book.keys.create({ ...terms, expiresAt: "2001-01-01" })).rejects.toMatchObject({ field: "expiresAt" });
  expect((await book.keys.list()).map(({ replacedBy }) => replacedBy)).toEqual([
    undefined,
    next.id,
    expect.any(String),
    undefined,
  ]);
});

it("refuses new words past a tenant's bytes, and still repeats, withdraws, erases and reads", async () => {
  const { book, url } = await newServer();
  const { secret: key } = await book.keys.create({ role: "admin", prefixes: ["acme/", "globex/"] });
  const retried = [];
  const client = newClient({ url, key, onRetry: (error) => retried.push(error) });
  const [a, b] = [client.space("acme/a"), client.space("acme/b")];
  await a.append([long("m1"), verdict("v1", ["m1"])]);
  await book.quotas.set({ prefix: "acme/", bytes: 2800 });
  await b.append([long("m2")]);
  const full = { code: "unavailable", retryAfter: 300, message: expect.stringMatching(/quota of the prefix "acme\/"/) };
  await expect(b.append([long("m3")])).rejects.toMatchObject(full);
  await expect(b.import([long("m3")])).rejects.toMatchObject(full);
  const lines = { body: JSON.stringify(long("m3")), headers: { "content-type": "application/x-ndjson" } };
  for (const sent of [{ body: { events: [long("m3")] } }, lines]) {
    const { status, headers } = await request(`${url}/v1/spaces/acme%2Fc/events`, { key, ...sent });
    expect([status, headers.get("retry-after")]).toEqual([429, "300"]);
  }
  const elsewhere = (await newBook()).book.space("acme/moved");
  await elsewhere.append([long("m1")]);
  await expect(client.restore(await all(elsewhere.export()))).rejects.toMatchObject(full);
  await expect(client.quotas.remove({ prefix: "acme/" })).rejects.toMatchObject({ code: "forbidden" });
  expect(retried).toEqual([]);

  await client.space("globex/a").append([long("m1")]);
  expect(await b.append([long("m2")])).toMatchObject([{ status: "duplicate" }]);
  await a.invalidate({ id: "m1" }, "retracted", { note: "y".repeat(1000) });
  expect((await a.check("v1")).status).toBe("withdrawn");
  await expect(b.invalidate({ id: "m2" }, "retracted", { note: "y".repeat(3000) })).rejects.toMatchObject(full);
  await a.erase({ ids: ["m1"] });
  await b.append([long("m3")]);
  const used = (await client.usage({ prefix: "acme/" })).reduce((sum, { bytes }) => sum + bytes, 0);
  expect(await client.quotas.list()).toMatchObject([{ prefix: "acme/", bytes: 2800, usedBytes: used }]);
});

it("shares a tenant's rate among its keys and spaces, and the client waits as long as it is told", async () => {
  const { data, text } = shell();
  const make = async () =>
    (await text("keys create --role writer --prefix acme/ --prefix globex/ --expires-at 2999-01-01")).trim();
  const key = await make();
  const { url } = await spawnServer({ data });
  const [id] = /k[0-9a-f]{12}/.exec(key);
  const successor = (await text(`keys rotate ${id}`)).trim();
  expect(await text("quotas set --prefix acme/ --rate 0.01 --bytes 1.5MB")).toBe(
    "prefix acme/: 0 B of 1.5 MB in use, 0.01 requests a second\n",
  );
  const hasty = newClient({ url, key: successor });
  await hasty.space("globex/a").head();
  await newClient({ url, key }).recall("anything", { spaces: ["acme/a", "acme/b"] });
  const refused = await hasty
    .space("acme/c")
    .head()
    .catch((error) => error);
  expect([refused.cause.status, refused.retryAfter > 60]).toEqual([429, true]);
  for (let n = 0; n < 5; n++) await hasty.space("globex/a").head();

  await text("quotas set --prefix globex/ --rate 1");
  await hasty.space("globex/a").head();
  const waits = [];
  const patient = newClient({ url, key, retries: 1, onRetry: ({ retryAfter }) => waits.push(retryAfter) });
  // One retry is enough only if it comes no sooner than it was asked to.
  while (waits.length === 0) await patient.space("globex/a").say("Ana", "Hello");
  expect(waits).toEqual([1]);
});

it("shows each space's size, lag and failures, and puts no space in a metric", async () => {
  const write = () => Promise.reject(new Error("The model is down"));
  const { book, data, url, client } = await newServer({}, { writer: { name: "broken", write }, writerPauseMs: 1e6 });
  await book.space("acme/failing").say("Ana", "Hello");
  await book.space("acme/failing").settled();
  await book.space("acme/big").append([long("m1")]);
  await book.space("acme/behind").append([message("m1", "Ana", "One"), message("m2", "Ana", "Two")]);
  const top = async (sort) => (await client.usage({ sort, limit: 1 }))[0];
  expect(await top("bytes")).toMatchObject({ space: "acme/big", events: 1, bytes: expect.closeTo(1100, -3) });
  expect(await top("lag")).toMatchObject({ space: "acme/behind", writerLag: 2 });
  expect(await top("failures")).toMatchObject({
    space: "acme/failing",
    failedWindows: 1,
    errors: [expect.stringMatching(/down/)],
  });
  expect(await client.usage({ after: "acme/behind", limit: 1 })).toMatchObject([{ space: "acme/big" }]);
  expect((await request(`${url}/metrics`)).text).not.toContain("acme");
  expect(await shell().text(`usage --data ${data} --sort failures`)).toMatch(
    /^acme\/failing: 2 events, .*1 failed window\n/,
  );
});
