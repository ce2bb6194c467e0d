import { verifyProof } from "@minutebook/engine";
import { afterEach, expect, it, vi } from "vitest";
import { filesWith } from "../cluster/support/nodes.js";
import { all, ids, invalidation, message, newBook, record, refusal, verdict } from "../support/books.js";
import { shell } from "../support/cli.js";
import { newServer, PATIENT, spawnServer } from "../support/servers.js";

const DAY_MS = 86_400_000;
const daysPass = (days) => vi.setSystemTime(Date.now() + days * DAY_MS);
const spacesOf = ({ spaces }) => spaces.map(({ space }) => space);
afterEach(() => void vi.useRealTimers());

it("erases what the plan said, and nothing until a period is set", async () => {
  const { book, data } = await newBook();
  const team = book.space("acme/team");
  await team.append([
    message("old", "Ana", "The door code is wombat."),
    invalidation("i1", "lib@1", { note: "Ana saw a wombat" }),
    verdict("fallen", ["lib@1"]),
  ]);
  await team.setPolicy({ receipts: "always" });
  await book.space("acme-corp").say("Ana", "Another tenant.");
  daysPass(20);
  await team.append([
    message("new", "Bo", "The door is blue.", { time: "2001-01-01" }),
    record("r1", "Ana", "Knows the code wombat.", ["old"]),
    verdict("v1", ["old", "new"]),
    verdict("v2", ["new"]),
  ]);
  await team.recall("door");
  const checkpoint = await team.checkpoint();
  daysPass(11);
  expect([await book.retention.plan(), (await book.retention.apply()).spaces]).toEqual([
    { spaces: [], failed: [] },
    [],
  ]);

  const supposed = await book.retention.plan({ prefix: "acme", days: 30 });
  const [plan] = supposed.spaces;
  expect(spacesOf(supposed)).toEqual(["acme/team"]);
  expect(plan).toMatchObject({ held: false, withdrawn: ["v1"] });
  expect(plan.events).toEqual({ message: 1, invalidation: 1, verdict: 2, record: 1, receipt: 1 });
  expect(plan.newer.map(({ type }) => type)).toEqual(["record", "verdict", "receipt"]);
  await book.retention.set({ prefix: "acme", days: 30 });
  expect((await book.retention.apply()).spaces).toEqual([{ space: "acme/team", erased: 6 }]);

  expect([ids(await team.messages()), ids(await team.verdicts({ status: "valid" }))]).toEqual([["new"], ["v2"]]);
  expect(filesWith(data, "wombat")).toEqual([]);
  expect((await team.receipts())[0].context).toContain("blue");
  expect((await team.verify({ checkpoint })).ok).toBe(true);
  const proof = await team.prove({ id: "old", asOf: checkpoint.size });
  expect(verifyProof(proof, { checkpoints: [checkpoint], publicKey: checkpoint.publicKey }).ok).toBe(true);
  await team.verdict({ id: "v3", claim: "It is safe", supports: [{ name: "lib", version: "1" }] });
  expect((await team.check("v3")).status).toBe("withdrawn");
  expect([await team.policy(), (await book.retention.apply()).spaces]).toEqual([{ receipts: "always" }, []]);

  // The redacted copy of the receipt is only days old, and goes when the receipt would have.
  daysPass(20);
  await book.retention.apply();
  expect(filesWith(data, "door")).toEqual([]);
  expect(await book.space("acme-corp").messages()).toHaveLength(1);
});

it("takes the names and metadata of old notices, whose effect stays", async () => {
  const { book, space, data } = await newBook();
  const version = (version, fields) => ({ type: "version", name: "menu", version, ...fields });
  await space.append([version("1", { actor: "Anaxq" }), version("2", { metadata: { by: "Anaxq" } })]);
  await book.retention.set({ space: "team", days: 1 });
  daysPass(2);
  await book.retention.apply();
  await space.append([verdict("v", ["menu@1"])]);
  expect([filesWith(data, "Anaxq"), (await space.check("v")).status]).toEqual([[], "withdrawn"]);
});

it("goes by the narrowest period, in batches, and stops under any hold", async () => {
  const { book, withKey } = await newServer();
  for (const name of ["acme/a", "acme/long", "acme/legal", "globex/a"])
    await book.space(name).say("Ana", "Hello", { id: "m" });
  await book.space("acme/a").import(Array.from({ length: 5200 }, (_, n) => ({ speaker: "Ana", text: `${n}` })));
  const acme = await withKey({ role: "admin", prefixes: ["acme/"] });
  await acme.retention.set({ prefix: "acme/", days: 1 });
  await acme.retention.set({ space: "acme/long", days: 100 });
  const own = await acme.retention.hold({ space: "acme/legal", reason: "Case 17" });
  const operators = await book.retention.hold({ prefix: "", reason: "Audit" });
  for (const reach of [{ prefix: "" }, { prefix: "acme" }, { space: "globex/a" }])
    await expect(acme.retention.set({ ...reach, days: 1 })).rejects.toMatchObject({ code: "forbidden" });
  await expect(acme.retention.release(operators.id)).rejects.toMatchObject({ code: "not_found" });
  await expect(acme.retention.remove({ space: "acme/a" })).rejects.toMatchObject({ code: "not_found" });
  daysPass(2);
  expect(await acme.retention.apply()).toMatchObject({ spaces: [], held: ["acme/a", "acme/legal"] });
  await expect(acme.space("acme/a").erase({ all: true })).rejects.toMatchObject(refusal("conflict", /hold/));

  await book.retention.release(operators.id);
  expect((await acme.retention.plan()).spaces.map(({ held }) => held)).toEqual([false, true]);
  expect(await acme.retention.apply()).toMatchObject({
    spaces: [{ space: "acme/a", erased: 5201 }],
    held: ["acme/legal"],
  });
  expect((await all(book.space("acme/a").events())).map(({ type }) => type)).toEqual(["erasure", "erasure"]);
  await acme.retention.release(own.id);
  expect(spacesOf(await acme.retention.plan())).toEqual(["acme/legal"]);
  await acme.retention.remove({ space: "acme/long" });
  expect(spacesOf(await acme.retention.apply())).toEqual(["acme/legal", "acme/long"]);
});

it("is set from the command line, which asks first, and applied by a server by itself", async () => {
  const { data, run, text } = shell();
  const { book } = await newBook({ data });
  daysPass(-1);
  for (const name of ["chat", "kept"]) await book.space(name).say("Ana", `Old words of ${name}`);
  vi.useRealTimers();
  await book.close();
  expect(await run("retention set --all-spaces --days 0.5")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("message 1"),
  });
  await text("retention hold --space kept --reason audit");
  expect(await text("retention set --all-spaces --days 0.00002 --yes")).toMatch(/every space: kept for .*\nkept: held/);
  const { client } = await spawnServer({ data });
  await vi.waitFor(async () => expect(await client.space("chat").messages()).toEqual([]), PATIENT);
  expect([(await client.space("kept").messages()).length, filesWith(data, "words of chat")]).toEqual([1, []]);
});
