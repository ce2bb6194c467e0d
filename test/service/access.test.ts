import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROUTES, serve } from "@minutebook/server";
import { describe, expect, it, vi } from "vitest";
import { Gate } from "../../packages/server/src/http/gate.js";
import { all, dependency, ids, invalidation, message, newBook, record, verdict } from "../support/books.js";
import { CLI } from "../support/cli.js";
import { letterEmbedder } from "../support/embedders.js";
import { newClient, newServer, PATIENT, rawSocket, request } from "../support/servers.js";

const ROLES = ["reader", "writer", "auditor", "admin"];
const ALLOWED = { reader: ROLES, writer: ["writer", "admin"], auditor: ["auditor", "admin"], admin: ["admin"] };

/** The manual's table, so that what the server enforces is checked against what its users are told. */
function documentedRoles() {
  const rows = readFileSync("docs/http.md", "utf8").matchAll(/^\| (\w+)(, all)? +\| (GET|POST|DELETE) +\| (.*)/gm);
  return new Map(
    [...rows].flatMap(([, role, everySpace, method, paths]) =>
      Array.from(paths.matchAll(/`(.*?)`/g), ([, path]) => [
        `${method} ${path.replace("…", "/v1/spaces/{space}")}`,
        { role, everySpace },
      ]),
    ),
  );
}

const fixture = (name) => JSON.parse(readFileSync(`packages/formats/fixtures/${name}.json`, "utf8"));
const MCP = {
  body: { jsonrpc: "2.0", id: 1, method: "tools/list" },
  headers: { accept: "application/json, text/event-stream" },
};

/** What makes each route succeed, where an empty request does not. */
const SAMPLES = {
  append: { body: { events: [message("m2", "Ana", "Hi")] } },
  import: { body: '{"speaker":"Ana","text":"Hi"}', headers: { "content-type": "application/x-ndjson" } },
  importFile: { body: "Ana: Hi\nBo: Hello\n", headers: { "content-type": "application/octet-stream" } },
  importLockfile: { body: { lock: fixture("lockfile") } },
  importAdvisories: { body: { advisories: fixture("advisory") } },
  recall: { body: { question: "hello" } },
  answer: { body: { question: "hello" } },
  impact: { body: { target: { id: "m1" } } },
  overrideRefusal: { body: { compressor: "truncate", reason: "So that consolidate has something to write under." } },
  diff: { query: "?from=0" },
  prove: { query: "?id=m1" },
  setPolicy: { body: { receipts: "on_request" } },
  planErasure: { body: { speaker: "Ana" } },
  erase: { body: { speaker: "Nobody" } },
  "book.restore": { body: "not a bundle", headers: { "content-type": "application/octet-stream" }, fails: true },
  changes: { query: "?view=state&follow=false" },
  "book.changes": { query: "?view=state&follow=false" },
  "keys.create": { body: { role: "reader", spaces: ["x"] } },
  "book.recall": { body: { question: "hello", spaces: ["acme"] }, namesSpace: true },
  "book.planErasure": { body: { speaker: "Ana", spaces: ["acme"] }, namesSpace: true },
  "book.erase": { body: { speaker: "Nobody", spaces: ["acme"] }, namesSpace: true },
  "book.exportPerson": { body: { speaker: "Ana", spaces: ["acme"] }, namesSpace: true },
  "retention.plan": { query: "?space=acme&days=1&at=2999-01-01", namesSpace: true },
  "retention.set": { body: { space: "acme", days: 9 }, namesSpace: true },
  "retention.hold": { body: { space: "acme", reason: "A case" }, namesSpace: true },
  "retention.apply": { body: { space: "acme" }, namesSpace: true },
  "quotas.set": { body: { space: "acme", bytes: 1e9 } },
  "conversation.memory": { body: { party: { conversation: "c1" }, question: "hello", known: [] } },
  "conversation.messages": { body: { party: { conversation: "c1" }, turns: [], served: [] } },
  "mcp.default": MCP,
  "mcp.space": MCP,
};

it("lets each role use its routes and no others, in its own spaces alone", async () => {
  const { book, url } = await newServer(
    { space: "acme" },
    {
      writer: "rules",
      chat: async () => '{"answer":null}',
      projections: [{ name: "v1", version: 1, fold: ({ id }, rows) => rows.put(id, 1) }],
    },
  );
  await book.space("acme").append([message("m1", "Ana", "hello"), verdict("v1", ["m1"])]);
  const reaches = { all: { prefixes: [""] }, own: { spaces: ["acme"] }, other: { prefixes: ["acme-", "b"] } };
  const callers = [{ reach: "none" }, { reach: "none", key: `mb_k000000000000_${"a".repeat(43)}` }];
  for (const role of ROLES) {
    for (const [reach, terms] of Object.entries(reaches)) {
      callers.push({ role, reach, key: (await book.keys.create({ role, ...terms })).secret });
    }
  }
  const revoked = await book.keys.create({ role: "admin", prefixes: [""] });
  await book.keys.revoke(revoked.id);
  callers.push({ reach: "none", key: revoked.secret }, { reach: "none", key: `${callers[2].key.slice(0, -4)}AAAA` });

  const documented = documentedRoles();
  expect([...documented.keys()].sort()).toEqual(ROUTES.map(({ method, path }) => `${method} ${path}`).sort());
  for (const { name, method, path, output, produces } of ROUTES) {
    const { role: needed, everySpace } = documented.get(`${method} ${path}`);
    const { query = "", fails, namesSpace, ...sample } = SAMPLES[name] ?? {};
    const address = url + path.replace("{space}", "acme").replace("{id}", name === "keys.revoke" ? revoked.id : "v1");
    for (const { role, reach, key } of callers) {
      const { status, json } = await request(address + query, { method, key, ...sample });
      const inSpace = path.includes("{space}") || path === "/mcp" || namesSpace;
      const mayReach = everySpace ? reach === "all" : !inSpace || reach !== "other";
      const label = `${name} as ${role} of ${reach}`;
      if (needed !== "anyone" && reach === "none") expect([status, json.code], label).toEqual([401, "forbidden"]);
      else if (needed !== "anyone" && !(mayReach && ALLOWED[needed].includes(role))) {
        expect([status, json.code], label).toEqual([403, "forbidden"]);
      } else if (status === 200)
        expect(produces ? [] : (output.safeParse(json).error?.issues ?? []), label).toEqual([]);
      else expect([name in SAMPLES && !fails, status], label).toEqual([false, expect.toBeOneOf([400, 404])]);
    }
  }
});

it("shows a key only its own spaces, and stamps its events", async () => {
  const { book, data, url } = await newServer();
  for (const name of ["acme", "acme-corp", "beta/1", "zed"]) await book.space(name).say("Ana", name);
  const { id, secret } = await book.keys.create({ role: "writer", spaces: ["acme"], prefixes: ["beta/", "minute"] });
  const client = newClient({ url, key: secret });
  expect(await client.spaces()).toEqual(["acme", "beta/1"]);
  expect(await client.access()).toMatchObject({ id, role: "writer" });
  for (const after of [undefined, 0]) {
    const changes = await all(client.changes({ view: "verbatim", after, follow: false }));
    expect(changes.flatMap(({ space }) => space ?? [])).toEqual(["acme", "beta/1"]);
  }
  await client.space("acme").say("Ana", "Hi", { id: "m2" });
  await client.space("acme").import([{ id: "m3", speaker: "Ana", text: "Hi" }]);
  expect((await all(book.space("acme").events())).map(({ key }) => key)).toEqual([undefined, id, id]);
  const files = readdirSync(data, { recursive: true }).filter((name) => name.endsWith("data.mdb"));
  const holds = (text) => files.some((name) => readFileSync(join(data, name)).includes(text));
  expect([holds(id), holds(secret.slice(-43))]).toEqual([true, false]);
});

it("takes a prefix with no separator as a whole name", async () => {
  const { book, withKey } = await newServer();
  for (const name of ["org1", "org1/a", "org12", "org1-b"]) await book.space(name).say("Ana", "Hi");
  expect(await (await withKey({ role: "reader", prefixes: ["org1"] })).spaces()).toEqual(["org1", "org1/a"]);
});

it("refuses a key that another process has revoked, even within one turn of the event loop", async () => {
  const { book, data } = await newBook();
  const { id, secret } = await book.keys.create({ role: "reader", prefixes: [""] });
  const gate = new Gate({ book, settings: { host: "127.0.0.1" } });
  const identify = () => gate.identify({ authorization: `Bearer ${secret}` });
  expect(await identify()).toMatchObject({ id });
  execFileSync(process.execPath, [CLI, "keys", "revoke", id, "--data", data]);
  await expect(identify()).rejects.toThrow(/unknown or revoked/);
});

it("ends a feed when its key is revoked elsewhere, and stays locked when the last key goes", async () => {
  const { book, data, url, space, client } = await newServer();
  const { id, secret } = await book.keys.create({ role: "reader", spaces: ["team"] });
  const feed = newClient({ url, key: secret }).space("team").changes({ view: "verbatim" });
  await feed.next();
  const elsewhere = (await newBook({ data })).book;
  await elsewhere.keys.revoke(id);
  await space.say("Ana", "Not for them");
  await expect(feed.next()).rejects.toMatchObject({ code: "forbidden" });
  const rebuilding = elsewhere.rebuild();
  await expect(client.space("team").head()).rejects.toMatchObject({ code: "forbidden" });
  await rebuilding;
  expect(await book.keys.list()).toMatchObject([{ id, revoked: true }]);
});

it("with no keys, listens on loopback only and checks Host and Origin", async () => {
  const { book, url } = await newServer();
  await expect(serve(book, { host: "0.0.0.0", port: 0 })).rejects.toMatchObject({ code: "forbidden" });
  const statusWith = async (origin) => (await request(`${url}/v1/spaces`, { headers: { origin } })).status;
  expect([await statusWith(url), await statusWith("http://localhost:1"), await statusWith("null")]).toEqual([
    200, 403, 403,
  ]);
  for (const name of ["x-forwarded-for", "forwarded", "via"])
    expect((await request(`${url}/v1/spaces`, { headers: { [name]: "proxy" } })).status).toBe(403);
  for (const [host, status] of [
    ["localhost:80", 200],
    ["127.0.0.1.example.test", 403],
    ["example.test", 403],
  ]) {
    const { socket, seen, listen } = await rawSocket(url);
    listen();
    socket.write(`GET /v1/spaces HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    await vi.waitFor(() => expect(seen.text).toContain(`HTTP/1.1 ${status}`), PATIENT);
  }
});

describe("a key bound to a participant", () => {
  const SECRET = [
    message("hidden-m", "Ana", "Zyxqwv is the surprise", { audience: ["Cy"] }),
    message("hidden-n", "Quentin", "Zyxqwv indeed", { audience: ["Cy"], replyTo: "m1" }),
    record("hidden-r", "Bo", "Zyxqwv party", ["hidden-m"], { source: "Ana" }),
    verdict("hidden-v", ["hidden-r", "m1", "lib@1"], { claim: "Zyxqwv" }),
  ];
  const setUp = async (bookOptions) => {
    const { space, withKey } = await newServer({}, bookOptions);
    await space.append([message("m1", "Ana", "The surprise is on"), verdict("v1", ["m1"]), ...SECRET]);
    await space.append([message("m2", "Ana", "Go")], { requires: ["hidden-v"] });
    await space.append([invalidation("hidden-i", "hidden-m", { note: "Zyxqwv" })]);
    const client = await withKey({ role: "writer", spaces: ["team"], participant: "Bo" });
    return { space, client, bo: client.space("team") };
  };

  it("finds no trace of what it may not see, on any read or feed", async () => {
    const write = async ({ messages: [{ id, text }] }) => (id.endsWith("fails") ? Promise.reject(new Error(text)) : []);
    const { space, client, bo } = await setUp({ writer: { name: "failing", write } });
    await space.say("Ana", "Zyxqwv again", { id: "hidden-fails", audience: ["Cy"] });
    await space.settled();
    const reads = (team, book) => [
      team.recall("the surprise Zyxqw", { explain: true }),
      team.messages({ thread: "m1" }),
      team.state({ history: true, withdrawn: true }),
      team.verdicts(),
      team.participants(),
      team.impact({ id: "m1" }),
      team.recheck(),
      team.exposure(),
      team.why("v1", { allowStale: true }),
      team.get("m2"),
      team.status(),
      all(team.events()),
      ...["verbatim", "state", "tether"].flatMap((view) =>
        [team, book].flatMap((source) =>
          [undefined, 0].map((after) => all(source.changes({ view, after, follow: false }))),
        ),
      ),
    ];
    const trace = /hidden|Zyxqwv|Quentin/;
    expect(JSON.stringify(await Promise.all(reads(space, space)))).toMatch(trace);
    expect(JSON.stringify(await Promise.all(reads(bo, client)))).not.toMatch(trace);
    expect(await bo.digest()).toBe(await space.digest({ viewer: "Bo" }));
    await expect(bo.state({ viewer: "Ana" })).rejects.toMatchObject({ code: "forbidden" });
    await expect(all(client.changes({ view: "state", viewer: "Ana" }))).rejects.toMatchObject({ code: "forbidden" });
  });

  it("gets the same error for what is hidden as for what is not there", async () => {
    const { space, bo } = await setUp();
    const probes = [
      (id) => bo.get(id),
      (id) => bo.check(id),
      (id) => bo.why(id),
      (id) => bo.impact({ id }),
      (id) => bo.recheck({ ids: [id] }),
      (id) => bo.messages({ before: id }),
      (id) => bo.say("Bo", "edit", { supersedes: id }),
      (id) => bo.import([{ speaker: "Bo", text: "edit", supersedes: id }]),
      (id) => bo.append([record("r", "Bo", "x", [id])]),
      (id) => bo.append([record("r", "Bo", "x", ["m1"], { supersedes: id })]),
      (id) => bo.append([verdict("v", [id])]),
      (id) => bo.append([verdict("v", ["m1"], { alternatives: [[{ id }]] })]),
      (id) => bo.append([verdict("v", ["m1"], { basedOn: [id] })]),
      (id) => bo.append([dependency("v1", id)]),
      (id) => bo.append([dependency(id, "m1")]),
      (id) => bo.invalidate({ id }, "retracted"),
      (id) => bo.reinstate(id),
      (id) => bo.append([], { requires: [id] }),
    ];
    for (const probe of probes) {
      const errorFor = (id) =>
        probe(id).then(
          () => expect.unreachable(String(probe)),
          ({ code, message }) => `${code} ${message.replaceAll(id, "ID")}`,
        );
      const absent = await errorFor("nothing");
      for (const id of [...ids(SECRET), "hidden-i"]) expect(await errorFor(id), String(probe)).toBe(absent);
    }
    const guess = (text) => bo.append([{ ...SECRET[3], supports: [{ id: "m1" }], claim: text }]).catch(String);
    expect(await guess("Zyxqwv")).toBe(await guess("wrong"));
    expect(await space.head()).toBe(8);
  });

  it("cannot tell from scores what was said in private", async () => {
    const { book, withKey } = await newServer({}, { embedder: letterEmbedder() });
    const client = await withKey({ role: "reader", prefixes: [""], participant: "Bo" });
    const time = "2026-03-01T10:00:00Z";
    const results = [];
    for (const text of ["The layoffs come in May", "Biscuits"]) {
      await book
        .space(text)
        .append([
          message("m1", "Bo", "Any layoffs?", { time }),
          message("h1", "Ana", text, { time, audience: ["Cy"] }),
          message("m2", "Cy", "The garden is open", { time, audience: ["Bo"] }),
          message("m3", "Cy", "Nice garden, no layoffs", { time }),
          record("h2", "Bo", text, ["h1"]),
          record("r1", "Bo", "Fears layoffs", ["m1"]),
        ]);
      await book.space(text).settled();
      const ask = (source) => source.space(text).recall("layoffs in the garden", { explain: true });
      results.push({ bound: await ask(client), all: await ask(book) });
    }
    expect(results[0].bound).toMatchObject({ embedder: "current", messages: { length: 3 } });
    expect(results[0].bound).toEqual(results[1].bound);
    expect(results[0].all).not.toEqual(results[1].all);
  });

  it("has its own private messages counted, just as public ones are", async () => {
    const { book } = await newBook();
    const scores = async (name, audience) => {
      const texts = ["layoffs", "more layoffs soon", "the garden"];
      const space = book.space(name);
      await space.append(texts.map((text, at) => message(`m${at}`, "Ana", text, at > 0 ? { audience } : {})));
      const { messages } = await space.recall("layoffs in the garden", { viewer: "Bo", signals: ["words"] });
      return messages.map(({ id, score }) => [id, score]);
    };
    const open = await scores("public");
    expect([open.length, await scores("private", ["Bo"])]).toEqual([3, open]);
  });

  it("speaks as itself alone", async () => {
    const { bo } = await setUp();
    for (const event of [
      message("x", "Ana", "forged"),
      message("x", "Bo", "forged", { speakerName: "Ana" }),
      message("x", "Bo", "forged", { actor: "Ana" }),
      record("x", "Ana", "forged", ["m1"]),
      { type: "alias", speaker: "Ana", name: "Bo" },
      { type: "alias", speaker: "Bo", name: "Ana" },
    ]) {
      await expect(bo.append([event])).rejects.toMatchObject({ code: "forbidden" });
    }
    const own = [
      message("b1", "Bo", "Mine", { audience: ["Ana"] }),
      record("b2", "Ana", "x", ["b1"], { source: "Bo" }),
    ];
    expect(await bo.append(own)).toMatchObject([{ status: "accepted" }, { status: "accepted" }]);
    expect(await bo.append(own)).toMatchObject([{ status: "duplicate" }, { status: "duplicate" }]);
  });
});
