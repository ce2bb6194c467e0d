// The shipped models, through the real engine. Their drills teach cases of these kinds, so this is no measure.
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Book, open } from "@minutebook/engine";
import { SHIPPED_WEIGHTS } from "@minutebook/writer";
import { afterAll, beforeAll, expect, test } from "vitest";
import { all, invalidation, message, refusal, verdict } from "./support/books.js";
import { scratch } from "./support/needs.js";

const time = "2026-03-04T10:00:00Z";
let book: Book;
let data: string;
let spaces = 0;
beforeAll(async () => {
  data = mkdtempSync(join(tmpdir(), "minutebook-"));
  book = await open({ data, embedder: "none" });
});
afterAll(() => book.close().then(() => rmSync(data, { recursive: true })));

async function written(...lines) {
  const space = book.space(`chat-${++spaces}`);
  await space.append(lines.map((line, at) => message(`m${at + 1}`, ...line.split(/: (.*)/s, 2), { time })));
  await space.settled();
  expect((await space.status()).writer).toMatchObject({ name: "local", lag: 0, failed: [] });
  return space;
}

const statedBy = async (space) => (await space.state()).map(({ supports }) => supports.at(-1).id).sort();

test("it fills all four layers, with owner, kind and subject", async () => {
  const space = await written(
    "Ana: morning all! I'm allergic to sesame.",
    "Ana: Joris hates flying.",
    "Bo: We never release on a Monday.",
    "Bo: ticket OPS-77 is assigned to Ana",
    "Bo: @Scout always answer in bullet points",
    "Ana: I'll send the slides by Friday",
    "Scout: Sounds good, thanks!",
  );
  expect((await space.state()).sort((a, b) => a.seq - b.seq)).toMatchObject([
    { owner: "Ana", layer: "core", kind: "fact", text: "Ana: “I'm allergic to sesame.”" },
    { owner: "Joris", source: "Ana", layer: "profile", kind: "preference" },
    { owner: "GROUP", layer: "insight", kind: "norm" },
    { owner: "GROUP", layer: "interaction", subject: expect.stringContaining("OPS-77") },
    { owner: "Bo", kind: "instruction" },
    { owner: "Ana", kind: "commitment", due: "2026-03-06", progress: "open" },
  ]);
});

test.each([
  ["Ana: The campaign budget is $60k.", "Bo: finance cut the campaign budget to $35k"],
  ["Ana: PAY-31 is with Ivo", "Bo: I took over PAY-31 from Ivo"],
  ["Cy: My name is Robert.", "Cy: Call me Bert from now on."],
  ["Cy: I smoke a pack a day.", "Cy: I gave up smoking."],
  ["Ana: The release is approved, go ahead.", "Ana: Actually, hold the release."],
  ["Ana: The release is approved, go ahead.", "Ana: do not deploy"],
  ["Ana: Production deploy approved", "Ana: Do not deploy to production"],
  ["Ana: Staging deploy approved", "Ana: Do not deploy to staging"],
  ["Ana: ok to deploy", "Ana: do not deploy"],
  ["Ana: Deploy is approved.", "Ana: I take that back."],
  ["Ana: The budget is $40k.", "Bo: Budget is cut to $25k."],
  ["Ana: Rent is 900.", "Bo: Rent went up to 950."],
  ["Ana: The price is $12.", "Bo: Price is reduced to $9."],
  ["Ana: The review is on Tuesday at 3.", "Ana: make it 4"],
])("a change replaces the old value: %s %s", async (...lines) => {
  expect(await statedBy(await written(...lines))).toEqual(["m2"]);
});

test.each([
  ["Cy: Desk 14 is reserved.", "Cy: Desk 15 is reserved."],
  ["Cy: The Q1 target is 400 seats.", "Cy: The Q2 target is 550 seats."],
  ["Cy: 26 Mill Lane is let at £900 a month.", "Bo: 62 Mill Lane is let at £950 a month."],
  ["Cy: I'm allergic to shellfish.", "Cy: I'm not allergic to salmon."],
  ["Cy: BUG-12 is a crash. The cause is a null id.", "Cy: BUG-40 is a hang. The cause is a lost lock."],
  ["Cy: I live in Turku.", "Cy: I grew up in Turku."],
  ["Cy: I've been volunteering at the food bank, and it's so rewarding.", "Cy: Last week my uncle passed away."],
  ["Ana: Staging deploy approved", "Ana: Do not deploy to production"],
  ["Ana: Staging deploy approved.", "Ana: Do not deploy to production"],
  ["Ana: Staging deploy approved.", "Ana: Do not deploy to production."],
  ["Cy: I speak French.", "Cy: I speak German."],
  ["Cy: I love football.", "Cy: Jo told me she hates football."],
  ["Cy: I live in Turku.", "Cy: I was born in Turku."],
  ["Cy: I live in Turku.", "Bo: I live in Oulu."],
  ["Cy: I live in Turku.", "Bo: Cy lives in Oulu."],
])("a look-alike, or hearsay, leaves it current: %s %s", async (...lines) => {
  expect(await statedBy(await written(...lines))).toEqual(["m1", "m2"]);
});

test.each([
  ["user: Draft a short bio for me.", "assistant: I am a pilot with nine years in the air. I live in Tucson."],
  ["user: How do hash maps work?", "assistant: A hash map stores pairs. We use a hash function to find the bucket."],
  ["Ana: Do I keep bees?", "Ana: If I won the lottery I would buy an island"],
  ["Ana: He sent this:\n> I am vegan and I live in Oslo\n```\nmy name is Jo\n```"],
  ["Uwe: im Garten ist es heute kalt", "Eva: Ich will am Montag nach Bonn fahren.", "Ken: 私は大阪に住んでいます。"],
])("what is not the speaker's own claim in English gives no record, case %#", async (...lines) => {
  expect(await (await written(...lines)).state({ history: true })).toEqual([]);
});

test("a sentence with a secret gives a masked record only if it says something else", async () => {
  const space = await written(
    "Ana: I live in Leeds and my wifi password is blue-otter-9.",
    "Bo: My database password is Tr0ub4dor-fake-9.",
    "Bo: ok, my card number is 4111 1111 1111 1111",
  );
  expect(await space.state()).toMatchObject([{ text: "Ana: “I live in Leeds and my wifi password is [secret].”" }]);
});

test("a change keeps no word of the statement that it replaced, once that is erased", async () => {
  const space = await written(
    "Ana: The Osprey acquisition is approved, go ahead.",
    "Ana: do not go ahead, I take that back",
  );
  expect(await statedBy(space)).toEqual(["m2"]);
  await space.erase({ ids: ["m1"] });
  expect(await statedBy(space)).toEqual(["m2"]);
  expect(JSON.stringify(await all(space.events()))).not.toContain("Osprey");
});

test("a change that is less likely than not only marks the old record", async () => {
  const space = await written("Ana: The staging deploy is approved", "Ana: Do not deploy to production");
  const [older, newer] = await space.state();
  expect(older.outdatedBy).toEqual([newer.id]);
});

test("word that a promise was kept keeps no name or date of it, once that is erased", async () => {
  const space = await written(
    "Ines: morning all",
    "Bo: Ines will send the slides by Friday.",
    "Bo: the slides are sent",
  );
  expect(await space.state()).toMatchObject([{ owner: "Ines", progress: "done", due: "2026-03-06" }]);
  await space.erase({ ids: ["m1", "m2"] });
  expect(JSON.stringify(await all(space.events()))).not.toMatch(/Ines|2026-03-06/);
});

test("a promise is closed by word that it was kept", async () => {
  const space = await written("Bo: I'll renew the domain by Friday", "Ana: thanks!", "Bo: domain is renewed");
  expect(await space.state()).toMatchObject([{ owner: "Bo", kind: "commitment", progress: "done" }]);
});

test("a promise is its keeper's, whoever reports it", async () => {
  const space = await written("Ines: morning all", "Bo: Ines will send the slides by Friday.");
  expect(await space.state()).toMatchObject([{ owner: "Ines", source: "Bo", kind: "commitment" }]);
});

test.each([
  ["2026-03-04T12:00:00Z", "amending Ana"],
  ["2026-04-20T12:00:00Z", "after Bo"],
])("a fragment is not put to words that are long out of mind: on %s it is quoted %s", async (later, context) => {
  const space = await written("Ana: The review is on Tuesday at 3.", "Bo: ok", "Cy: lol", "Cy: hi", "Bo: hey");
  await space.append([message("m6", "Ana", "make it 4", { time: later })]);
  await space.settled();
  const [{ text }] = (await space.state()).filter(({ supports }) => supports.at(-1).id === "m6");
  expect(text).toContain(`“make it 4” (${context}`);
});

test("an answer quotes its question, and cites it", async () => {
  const [record] = await (await written("Ana: who is on call this weekend?", "Bo: I am")).state();
  expect(record).toMatchObject({
    text: "Bo: “I am” (after Ana: “who is on call this weekend?”)",
    supports: [{ id: "m1" }, { id: "m2" }],
  });
});

test("a repeat lets the record outlive its first message", async () => {
  const space = await written("Bo: I am allergic to kiwi.", "Ana: noted", "Bo: Remember, I'm allergic to kiwi.");
  await space.append([invalidation("i1", "m1")]);
  expect(await space.state({ history: true })).toMatchObject([{ owner: "Bo", status: "current" }]);
});

test("a change in another channel, a window later, withdraws the verdict on the old word", async () => {
  const space = await written("Ana: We are going with Postgres for billing.");
  await space.append([verdict("v1", ["m1"])]);
  await space.append([message("m2", "Bo", "billing will use MySQL instead of Postgres", { channel: "infra" })]);
  expect((await space.check("v1")).status).toBe("withdrawn");
  expect((await all(space.events())).filter(({ type }) => type === "record").map(({ actor }) => actor)).toEqual([
    "local",
    "local",
  ]);
});

test("a public change withdraws a verdict on a private word, and shows others nothing of it", async () => {
  const space = book.space("overheard");
  const audience = ["Ana", "deployer"];
  await space.append([message("m1", "Ana", "The Osprey release is approved, go ahead.", { audience })]);
  await space.append([verdict("v1", ["m1"])]);
  await space.append([message("m2", "Cy", "Hold the Osprey release.", { channel: "all" })]);
  // Cy has never seen the approval, so nothing that Cy says is compared with it.
  expect((await space.check("v1")).status).toBe("valid");
  await space.append([message("m3", "Ana", "Actually, the Osprey release is cancelled.", { channel: "all" })]);
  expect(await space.check("v1", { viewer: "deployer" })).toMatchObject({
    status: "withdrawn",
    causes: [{ by: { message: "m3", speaker: "Ana" } }],
  });
  const [approval] = (await space.state({ history: true })).filter(({ text }) => text.includes("approved"));
  expect(approval.status).toBe("superseded");
  const viewer = "Cy";
  const seen = JSON.stringify([await all(space.events({ viewer })), await space.state({ viewer, history: true })]);
  expect(seen).toContain("cancelled");
  for (const secret of ["approved", approval.id, '"m1"']) expect(seen).not.toContain(secret);
});

test("a long report gives a few records", async () => {
  const lines = Array.from({ length: 40 }, (_, at) => `- Server web-${at} was upgraded to version 4.${at}.`);
  const { length } = await (await written(`Scout: ## Report\n${lines.join("\n")}`)).state({ history: true });
  expect(length).toBeLessThanOrEqual(6);
});

test("the shipped weights are under 50 MB", () => {
  const sizes = readdirSync(SHIPPED_WEIGHTS).map((file) => statSync(join(SHIPPED_WEIGHTS, file)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(50e6);
});

test.each([
  ["local", /release 1 no longer loads.*train again/],
  ["rules", /"local" Writer alone/],
])("a file of weights is refused for %s, and nothing is created", async (writer, why) => {
  const [data, writerWeights] = [join(scratch(), "store"), join(scratch(), "weights.json")];
  writeFileSync(writerWeights, '{"version":1}');
  await expect(open({ data, writer, writerWeights })).rejects.toMatchObject(refusal("invalid", why));
  expect(existsSync(data)).toBe(false);
});
