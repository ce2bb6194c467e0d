// One person, erased and exported across a tenant's spaces.
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Views } from "@minutebook/views";
import { expect, it, onTestFinished, vi } from "vitest";
import { filesWith } from "../cluster/support/nodes.js";
import { all, ids, message, newBook, refusal, verdict } from "../support/books.js";
import { runNode, shell } from "../support/cli.js";
import { scratch } from "../support/needs.js";
import { newServer } from "../support/servers.js";

const names = ["acme/a", "acme/b", "acme/c"];
const ana = { speaker: "u-ana", prefix: "acme/" };

async function filled(book) {
  for (const name of [...names, "globex/a"]) {
    await book
      .space(name)
      .append([
        message("m1", "u-ana", `My locker code in ${name} is quokka${name[0]}.`, { speakerName: "Ana" }),
        message("m2", "Bo", "Ana is late."),
        message("m3", "Bo", "Ana will not be promoted.", { audience: ["Bo", "Cy"] }),
        verdict("v1", ["m1"]),
      ]);
  }
  await book.space("acme/quiet").say("Bo", "Nobody else is here.");
  return book;
}

it("plans, erases with one copy of the store, and reports once, within the key's reach", async () => {
  const { book, data, withKey } = await newServer();
  await filled(book);
  const admin = await withKey({ role: "admin", prefixes: ["acme/"] });
  const checkpoint = await book.space("acme/a").checkpoint();
  const plan = await admin.planErasure({ speaker: "Ana", prefix: "" });
  expect(plan).toMatchObject({
    speaker: "u-ana",
    searched: 4,
    spaces: names.map((space) => ({ space, withdrawn: ["v1"] })),
  });
  expect(await book.space("acme/a").head()).toBe(4);

  const cleanups = vi.spyOn(Views.prototype, "replaceInSteps");
  onTestFinished(() => cleanups.mockRestore());
  let isErasing = true;
  const reading = (async () => {
    while (isErasing) await admin.space("acme/a").messages();
  })();
  const result = await admin.erase({ speaker: "Ana", prefix: "", note: "Ana asked" });
  isErasing = false;
  await reading;
  expect(cleanups).toHaveBeenCalledTimes(1);
  expect(result.spaces.map(({ space, erased, mentions }) => [space, erased, ids(mentions)])).toEqual(
    names.map((space) => [space, ["m1", "v1"], ["m2", "m3"]]),
  );
  expect([filesWith(data, "quokkaa"), filesWith(data, "Ana asked")]).toEqual([[], []]);
  expect(ids(await book.space("globex/a").messages())).toContain("m1");
  expect((await book.space("acme/a").verify({ checkpoint })).ok).toBe(true);
  await expect(admin.erase({ speaker: "u-ana", spaces: ["globex/a"] })).rejects.toMatchObject({ code: "forbidden" });
  expect((await admin.erase(ana)).spaces.flatMap(({ erased }) => erased)).toEqual([]);
});

it("copies a large store once too, on the worker for tasks", async () => {
  const { book, data } = await newBook();
  await filled(book);
  for (let n = 0; n < 3; n++) await book.space("other").say("Bo", "x".repeat(450_000));
  expect(book.withGrant().services.tasks.isStoreLarge).toBe(true);
  const generation = () => Math.max(...readdirSync(join(data, "log")).map((name) => Number(name.replace(/\D/g, ""))));
  const before = generation();
  let isErasing = true;
  const reading = (async () => {
    while (isErasing) await Promise.all([book.space("acme/a").messages(), setTimeout(10)]);
  })();
  const { spaces } = await book.erase(ana);
  isErasing = false;
  await reading;
  expect([spaces.length, generation() - before, filesWith(data, "quokkaa")]).toEqual([3, 1, []]);
  expect(ids(await book.space("acme/c").messages())).toEqual(["m2", "m3"]);
  await expect(book.erase({ ...ana, speaker: "" })).rejects.toMatchObject({ code: "invalid", field: "speaker" });
});

it("changes nothing where it cannot be sure whom or where is meant, or under a hold", async () => {
  const book = await filled((await newBook()).book);
  await book.space("acme/d").say("u-other", "Hello.", { speakerName: "Ana" });
  await book.space("acme/e").say("u-mimic", "Hello.", { speakerName: "u-ana" });
  await book.space("acme-corp/a").say("u-ana", "Hello.");
  await expect(book.erase({ ...ana, speaker: "Ana" })).rejects.toMatchObject(
    refusal("invalid", /"u-ana" in .*"u-other"/),
  );
  await expect(book.erase({ ...ana, prefix: "acme" })).rejects.toMatchObject(refusal("invalid", /acme-corp/));
  await expect(book.erase({ speaker: "u-ana" })).rejects.toMatchObject(refusal("invalid", /"prefix" or "spaces"/));
  const hold = await book.retention.hold({ space: "acme/c", reason: "Case 17" });
  await expect(book.erase(ana)).rejects.toMatchObject(refusal("conflict", /"acme\/c" is under a hold/));
  expect(await book.space("acme/a").head()).toBe(4);
  await book.retention.release(hold.id);
  expect(await book.erase(ana)).toMatchObject({ namesakes: ["acme/e"], spaces: names.map((space) => ({ space })) });
});

it("is finished by the next process after a kill, which spares what was said since", async () => {
  const first = await newBook();
  await filled(first.book);
  await first.book.close();
  const { status } = await runNode([join(import.meta.dirname, "erase-and-die.mjs"), first.data]);
  expect([status, filesWith(first.data, "in acme/c is").length > 0]).toEqual([null, true]);
  const { book } = await newBook({ data: first.data });
  const left = await Promise.all(names.map(async (name) => ids(await book.space(name).messages({ speaker: "u-ana" }))));
  expect(left).toEqual([["since"], [], []]);
  expect([filesWith(first.data, "quokkaa"), filesWith(first.data, '"acme/a\\",')]).toEqual([[], []]);
});

it("removes the views of other shards that a killed process had folded, and not those in use", async () => {
  const data = scratch();
  const [dead, live] = [`${process.pid}-1-0`, `${process.pid}-${Date.now()}-0`];
  for (const name of [dead, live]) mkdirSync(join(data, "visits", name, "views"), { recursive: true });
  await newBook({ data });
  expect(readdirSync(join(data, "visits"))).toEqual([live]);
});

it("exports what an erasure would take or list, and sets apart what the person may not see", async () => {
  const { book, withKey } = await newServer();
  await filled(book);
  await book.space("acme/a").recall("locker code", { receipt: true, reader: "Bo" });
  const held = await (await withKey({ role: "auditor", prefixes: ["acme/"] })).exportPerson({ ...ana, prefix: "" });
  expect(held.spaces.map(({ space, events, mentions }) => [space, ids(events), ids(mentions)])).toEqual(
    names.map((space) => [space, ["m1", "v1"], ["m2"]]),
  );
  expect(held.spaces[0].events[0]).toEqual((await all(book.space("acme/a").events()))[0]);
  expect(held.spaces[0].confidential.map(({ type }) => type)).toEqual(["receipt", "message"]);
});

it("recalls, exports and erases from the command line", async () => {
  const { data, cwd, run, text, json } = shell();
  await filled((await newBook({ data })).book);
  expect(await text("recall locker --spaces acme/a,globex/a")).toMatch(/(?=.*acme\/a#m1)(?=.*globex\/a#m1)/s);
  expect(await text("export ana.json --speaker Ana --prefix acme/")).toContain("found something in 3");
  expect(readFileSync(join(cwd, "ana.json"), "utf8")).toContain("in acme/c is quokka");
  expect(await run("erase --speaker Ana --prefix acme/")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("acme/b:"),
  });
  expect((await json("erase --speaker Ana --prefix acme/ --yes")).spaces).toHaveLength(3);
});
