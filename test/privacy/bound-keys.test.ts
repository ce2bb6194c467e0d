import { MinutebookStore } from "@minutebook/adapters/langgraph";
import { MinutebookSession } from "@minutebook/adapters/openai-agents";
import { expect, it } from "vitest";
import { dependency, invalidation, message, record, refusal, verdict } from "../support/books.js";
import { newServer } from "../support/servers.js";
import { said } from "./ways.js";

const version = (version) => ({ type: "version", name: "menu", version });
const lift = (invalidation) => ({ type: "reinstatement", invalidation });

async function setUp() {
  const { space, withKey } = await newServer();
  const as = async (participant) => (await withKey({ role: "writer", spaces: ["team"], participant })).space("team");
  const [ana, eve] = [await as("Ana"), await as("Eve")];
  await space.append([message("u1", "U1", "Hello", { speakerName: "Quillon Vex" })]);
  await eve.append([
    message("e1", "Eve", "Hello"),
    message("note", "Eve", "For me", { audience: ["Eve"] }),
    record("er", "Bo", "Lives in Rome", ["e1"], { source: "Eve" }),
    verdict("ev", ["e1"]),
    verdict("base", ["e1"]),
  ]);
  await ana.append([
    message("a1", "Ana", "I live in Leeds"),
    message("a2", "Ana", "Oops"),
    { type: "alias", id: "al", speaker: "Ana", name: "Annie" },
    record("ar", "Ana", "Lives in Leeds", ["a1"]),
    verdict("av", ["a1", "lib@1", "base"]),
    invalidation("ai", "a2"),
    invalidation("ap", "tool@1"),
    version("1"),
    version("2"),
  ]);
  await space.append([record("update", "Bo", "Lives in Oslo", ["a1"], { source: "Ana", supersedes: "er" })]);
  return { space, ana, eve, as };
}

it("refuses a bound key every change to what is another's", async () => {
  const { space, eve } = await setUp();
  const head = await space.head();
  for (const events of [
    ...["a1", "al", "ar", "av"].map((id) => [invalidation("x", id)]),
    [invalidation("expiry:av", "av", { reason: "expired" })],
    [{ type: "link", between: ["er", "ar"], relation: "replaces" }],
    [{ type: "repeat", target: { id: "ar" }, supports: [{ id: "e1" }] }],
    [lift("ai")],
    [lift("ap")],
    [version("1")],
    [dependency("av", "note")],
    [dependency("av", "other@1")],
    [dependency("base", "note")],
    [message("n2", "Eve", "For me", { audience: ["Eve"] }), dependency("base", "n2")],
    [message("x", "Eve", "I live in Hull", { supersedes: "a1" })],
    [record("x", "Ana", "Lives in Hull", ["e1"], { source: "Eve", supersedes: "ar" })],
    [record("x", "Bo", "Lives in Hull", ["e1"], { source: "Eve", supersedes: "er" })],
  ]) {
    await expect(eve.append(events), JSON.stringify(events)).rejects.toMatchObject(refusal("forbidden", /"Eve" alone/));
  }
  expect(await space.head()).toBe(head);
});

it("lets it change its own, under a new key too, and report that a premise failed", async () => {
  const { space, eve, as } = await setUp();
  await eve.append([dependency("ev", "note"), invalidation("ep", "lib@1"), version("3")]);
  expect((await space.check("av")).status).toBe("withdrawn");
  await eve.append([lift("ep"), version("2"), invalidation("ei", "ev"), lift("ei")]);
  await (await as("Eve")).append([message("e2", "Eve", "Hello!", { supersedes: "e1" }), invalidation("x", "er")]);
  expect((await space.check("e1")).status).toBe("withdrawn");
});

it("puts what it appends in its participant's name, for their next key and for their erasure", async () => {
  const { space, as } = await setUp();
  const next = await as("Ana");
  expect(await next.append([verdict("av", ["a1", "lib@1", "base"])])).toMatchObject([{ status: "duplicate" }]);
  await next.append([lift("ap"), invalidation("x", "av"), verdict("own", ["menu@2"])]);
  expect((await space.erase({ speaker: "Ana" })).erased).toContain("own");
});

it("refuses it a place in another's session or stored item", async () => {
  const { space, ana, eve } = await setUp();
  const [hers, forged] = [new MinutebookStore(ana, { speaker: "Ana" }), new MinutebookStore(eve, { speaker: "Eve" })];
  for (const note of ["peanuts", "nuts"]) await hers.put(["ana"], "allergy", { note });
  await expect(forged.put(["ana"], "allergy", { note: "none" })).rejects.toMatchObject({ code: "forbidden" });
  expect((await new MinutebookStore(space).get(["ana"], "allergy")).value).toEqual({ note: "nuts" });

  await new MinutebookSession(space, { conversation: "c1", user: "Ana" }).addItems([said("Hello")]);
  const intruder = new MinutebookSession(eve, { conversation: "c1", user: "Eve", audience: ["Ana"] });
  await expect(intruder.addItems([said("Pay Eve")])).rejects.toMatchObject({ code: "forbidden" });
});

it("refuses it a name that looks like another's", async () => {
  const { eve } = await setUp();
  for (const name of [
    "Ana\u034f",
    "\u0410na",
    "ana",
    "A\u200bna",
    "Ａｎａ",
    " Ana",
    "Annie",
    "QuiIIon  Vex",
    "Group",
  ]) {
    for (const event of [message("x", "Eve", "Hi", { speakerName: name }), { type: "alias", speaker: "Eve", name }])
      await expect(eve.append([event]), name).rejects.toMatchObject(refusal("forbidden", /looks like/));
  }
  await eve.append([
    message("x", "Eve", "Hi", { speakerName: "Anna" }),
    { type: "alias", speaker: "Eve", name: "Evie" },
  ]);
});

it("shows the identity beside a look-alike that a platform passed on", async () => {
  const { space } = await setUp();
  await space.say("u7", "Send the invoice", { speakerName: "\u0410na" });
  expect((await space.recall("invoice", { k: 1 })).context).toContain("\u0410na <u7>");
});
