import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { all, dependency, ids, invalidation, message, record, refusal, verdict } from "../support/books.js";
import { CLI, runNode } from "../support/cli.js";
import { ROOT, scratch } from "../support/needs.js";
import { plantedChat } from "../support/planted.js";
import { newServer, request } from "../support/servers.js";

it("serves the page with no key, under a policy that allows nothing inline or from elsewhere", async () => {
  const { url, book } = await newServer({ consoleFolder: join(ROOT, "dist/console") });
  await book.keys.create({ role: "admin", prefixes: [""] });
  const { status, headers } = await request(`${url}/`);
  const sources = headers
    .get("content-security-policy")
    .split("; ")
    .flatMap((rule) => rule.split(" ").slice(1));
  expect([status, headers.get("content-security-policy")]).toEqual([200, expect.stringMatching(/^default-src 'none'/)]);
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "'script'"]));
  expect((await request(`${url}/console/licenses.txt`)).text).toMatch(/^preact$/m);
  expect((await request(`${url}/console/cli.js`)).status).toBe(404);
  const unbuilt = await newServer({ consoleFolder: scratch() });
  expect((await request(`${unbuilt.url}/`)).json.detail).toContain("npm run build");
});

it("marks updates, withdrawals, certificates and erasures, for those who may see them", async () => {
  const { space, client, data } = await newServer();
  await space.append([
    message("m1", "Ana", "One"),
    message("m2", "Ana", "Two", { supersedes: "m1" }),
    record("r1", "Ana", "Two", ["m2"]),
    message("m3", "Ana", "Three", { supersedes: "m2" }),
    message("p1", "Ana", "Secret", { audience: ["Cy"] }),
    message("p2", "Ana", "Secret too", { audience: ["Cy"] }),
    invalidation("i1", "p1"),
    invalidation("i2", "p1"),
  ]);
  await space.erase({ ids: ["p2"] });
  const { seq } = await space.certify({ compressors: ["truncate"], publicOnly: true });
  const marks = async (options) =>
    (await client.space("team").marks(options)).map((mark) => `${mark.seq} ${mark.kind}`);
  expect(await marks()).toEqual(["2 update", "4 withdrawal", "7 withdrawal", "9 erasure", `${seq} certificate`]);
  expect(await marks({ viewer: "Bo" })).toEqual(["2 update", "4 withdrawal", `${seq} certificate`]);
  expect([await marks({ asOf: 3 }), await marks({ after: 2, limit: 1 })]).toEqual([["2 update"], ["4 withdrawal"]]);
  const { stdout } = await runNode([CLI, "marks", "--data", data, "--space", "team", "--as-of", "4"]);
  expect(stdout).toBe("2  update\n4  withdrawal\n");
});

it("follows a matter through its links, and lists what is in doubt, for those who may see it", async () => {
  const { space, client } = await newServer();
  const said = (day, audience) => [
    message(`m${day}`, "Ana", `Room ${day}`, { time: `2026-03-0${day}T10:00Z`, audience }),
    record(`r${day}`, "Ana", `Room ${day}`, [`m${day}`], day === 2 ? { supersedes: "r1" } : {}),
  ];
  const link = (relation, ...between) => ({ type: "link", between, relation });
  await space.append([1, 2, 3, 4].flatMap((day) => said(day)));
  await space.append([...said(5, ["Bo", "Cy"]), link("replaces", "r2", "r3"), link("outdates", "r3", "r4")]);
  await space.append([link("replaces", "r4", "r5"), record("both", "Ana", "Rooms", ["m4", "m5"])]);
  const team = client.space("team");
  const related = async (id, options) => ids(await team.state({ related: id, history: true, ...options }));
  expect([await related("r1"), await related("r3")]).toEqual(Array(2).fill(["r1", "r2", "r3"]));
  expect(await related("r1", { until: "2026-03-02T12:00Z", newestFirst: true })).toEqual(["r2", "r1"]);
  expect([await related("r4"), await related("r4", { viewer: "Di" })]).toEqual([["r4", "r5"], ["r4"]]);
  expect(await related("r5", { viewer: "Di" })).toEqual([]);
  expect(ids(await team.state({ doubted: true }))).toEqual(["r3", "r4"]);
  expect(ids(await team.state({ doubted: true, viewer: "Di" }))).toEqual(["r3"]);
  const newest = await team.state({ owner: "Ana", newestFirst: true, limit: 3 });
  expect(newest.map(({ audience }) => audience?.join())).toEqual(["Ana,Bo,Cy", "Ana,Bo,Cy", undefined]);
  expect(ids(await team.state({ newestFirst: true, after: newest[1].seq, limit: 2 }))).toEqual(["r4", "r3"]);
  expect(await team.marks()).toMatchObject([
    { record: "r2", time: "2026-03-02T10:00:00.000Z" },
    { record: "r3", time: "2026-03-03T10:00:00.000Z" },
  ]);
  expect(await all(team.events({ type: "link", viewer: "Di" }))).toHaveLength(2);

  await space.rejectLink("r2", "r3");
  await space.rejectLink("r3", "r4");
  expect([await related("r1"), ids(await team.state({ doubted: true }))]).toEqual([["r1", "r2"], ["r4"]]);
  await space.append(["Ship it", "Hold it", "SHIP that"].map((claim, at) => verdict(`v${at}`, ["m4"], { claim })));
  expect(ids(await team.verdicts({ search: "ship", newestFirst: true }))).toEqual(["v2", "v0"]);
  expect(ids(await team.verdicts({ search: "it ship" }))).toEqual(["v0"]);
});

it("describes events with words in place of ids, and never with words that are hidden or erased", async () => {
  const { space, client } = await newServer();
  await space.append([
    message("m1", "Ana", "Ship\nit \u202eon Friday"),
    message("p1", "Ana", "A secret", { audience: ["Cy"] }),
    verdict("v", ["m1"], { claim: "It may ship" }),
    invalidation("i1", "m1"),
    invalidation("i2", "p1"),
    { type: "reinstatement", id: "lift", invalidation: "i1" },
    dependency("v", "zip@1"),
  ]);
  const team = client.space("team");
  const described = async (options) =>
    (await all(team.events({ describe: true, after: 3, ...options }))).map((each) => [each.description, each.private]);
  const retraction = "Ana: “Ship it \\u202eon Friday” retracted";
  const open = [retraction, `lifts ${retraction}`, "“It may ship” rests on zip@1"].map((text) => [text, undefined]);
  expect(await described()).toEqual(open.toSpliced(1, 0, ["Ana: “A secret” retracted", true]));
  expect(await described({ viewer: "Bo" })).toEqual(open);
  expect(await team.get("p1", { describe: true })).toMatchObject({ description: "A secret", private: true });
  expect(await team.get("p1")).not.toHaveProperty("description");
  await space.erase({ ids: ["m1"] });
  expect(JSON.stringify(await described())).not.toContain("Friday");
});

it("explains to a depth, through cycles, and within 1,000 nodes", async () => {
  const { space, client } = await newServer();
  const wide = Array.from({ length: 1100 }, (_, at) => `leaf@${at}`);
  await space.append([
    dependency("a@1", "b@1"),
    dependency("b@1", "a@1", "c@1"),
    dependency("c@1", ...wide),
    verdict("v", ["a@1"]),
  ]);
  const sizes = [undefined, 2, 3, 9].map(
    async (depth) => (await client.space("team").why("v", { depth })).nodes.length,
  );
  expect(await Promise.all(sizes)).toEqual([2, 3, 4, 1000]);
});

it("logs the mean loss of each round with a certificate", async () => {
  const forgetful = {
    name: "forgetful",
    version: "1",
    compress: (text) => (text.endsWith("!") ? "" : `${text.slice(0, -1)}!`),
  };
  const { space } = await newServer({}, { compressors: [forgetful] });
  await space.append(plantedChat(2));
  const { id } = await space.certify({ compressors: ["forgetful"], rounds: 2 });
  expect((await space.get(id)).measurements[0].meanLosses.identifier).toEqual([0, 10_000]);
});

it("imports a file once, stores nothing of a bad one, and leaves no copy", async () => {
  const { client, space } = await newServer({ uploadBytes: 1000 });
  const spool = scratch();
  vi.stubEnv("TMPDIR", spool);
  onTestFinished(() => vi.unstubAllEnvs());
  const send = (text, options) => client.space("team").importFile(new Blob([text]), { name: "chat.jsonl", ...options });
  const line = (id, text) => `${JSON.stringify({ id, speaker: "Ana", text })}\n`;
  const good = line("m1", "Hi") + line("m2", "Bye");
  expect(await send(good, { dryRun: true })).toMatchObject({ head: 0, chats: [{ format: "json", messages: 2 }] });
  expect([await send(good), await send(good)]).toMatchObject([{ imported: 2 }, { imported: 0, duplicates: 2 }]);
  expect(await send(good + line("m3", "New"), { dryRun: true })).toMatchObject({ duplicates: 2, head: 2 });
  await expect(send(`${line("m3", "New")}{"speaker"`)).rejects.toMatchObject(refusal("invalid", /^chat.jsonl, line 2/));
  await expect(send(line("m3", "New") + line("m1", "Other"))).rejects.toMatchObject(refusal("conflict", /line 2/));
  await expect(send(good, { timezone: "Nowhere" })).rejects.toMatchObject(refusal("invalid", /Nowhere/));
  await expect(send(good.repeat(20))).rejects.toMatchObject(refusal("too_large", /1000 bytes/));
  expect([await space.head(), readdirSync(spool)]).toEqual([2, []]);
});
