// The erasure of a space that cannot be read.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { copy, verifyStore } from "@minutebook/engine";
import { EmbeddedLog } from "@minutebook/log";
import { Vectors } from "@minutebook/views";
import { expect, it, onTestFinished, vi } from "vitest";
import { tetherProjection } from "../../packages/views/src/tether/project.js";
import { all, ids, message, newBook, refusal } from "../support/books.js";
import { scratch } from "../support/needs.js";
import { filesHolding } from "../support/traces.js";
import { rewriteLog } from "./tamper.js";

const embedder = { model: "toy", embed: async (texts) => texts.map(({ length }) => Float32Array.of(length, 1)) };

/** Each stops "acme/a" at its second commit. */
const HALTS = {
  "a fold that fails"() {
    const { fold } = tetherProjection;
    const spy = vi.spyOn(tetherProjection, "fold").mockImplementation((accepted, changes) => {
      if (accepted.entry.id === "m2") throw new RangeError("Invalid array length");
      fold(accepted, changes);
    });
    onTestFinished(() => spy.mockRestore());
  },
  "an altered body": (data) => rewriteLog(data, ([, { events }]) => (events[0].body += " ")),
  "a missing body": (data) => rewriteLog(data, ([, { events }]) => (events[0].body = null)),
};

async function haltedBy(halt) {
  const { book, data } = await newBook({ embedder });
  for (const id of ["m1", "m2", "m3"]) await book.space("acme/a").append([message(id, "Ana", `Zyxqwv ${id}`)]);
  await book.space("acme/b").append([message("a", "Ana", "Hello"), message("b", "Bo", "Qwvzyx")]);
  await book.space("acme/a").settled();
  await book.close();
  await halt(data);
  rmSync(join(data, "views"), { recursive: true });
  const again = await newBook({ data });
  return { ...again, space: again.book.space("acme/a") };
}

it.each(Object.keys(HALTS))("erases a space whole after %s, and then the person from the rest", async (name) => {
  const { book, space, data } = await haltedBy(HALTS[name]);
  const ana = { speaker: "Ana", prefix: "acme/" };
  await expect(space.erase({ speaker: "Ana" })).rejects.toThrow(/only be erased whole/);
  await expect(book.erase(ana)).rejects.toThrow(/"acme\/a".*only be erased whole/);
  const { failed } = await book.retention.plan({ prefix: "acme/", days: 1 });
  expect(failed).toMatchObject([{ space: "acme/a" }]);
  const hold = await book.retention.hold({ space: "acme/a", reason: "Case 17" });
  await expect(space.erase({ all: true })).rejects.toMatchObject(refusal("conflict", /hold/));
  await book.retention.release(hold.id);

  const plan = await space.planErasure({ all: true });
  expect([plan.halted, ids(plan.events)]).toEqual([
    expect.stringMatching(/halted|damaged/),
    expect.arrayContaining(["m1", "m3"]),
  ]);
  const changes = (after) => all(book.changes({ view: "verbatim", after, follow: false }));
  const { cursor } = (await changes(0)).at(-1);
  expect((await space.erase({ all: true })).erased).toEqual(ids(plan.events));
  expect(await changes(cursor)).toContainEqual(expect.objectContaining({ space: "acme/a", id: "m1", op: "erase" }));
  expect(filesHolding(data, "Zyxqwv")).toEqual([]);
  expect((await book.erase(ana)).spaces).toMatchObject([{ space: "acme/b", erased: ["a"] }]);
  expect((await space.erase({ all: true })).erased).toEqual([]);
  await book.close();
  const log = new EmbeddedLog(join(data, "log"));
  const vectors = new Vectors(join(data, "vectors"), log.identity);
  expect(vectors.progress({ model: "toy", space: "acme/a" }).rows.message).toBe(0);
  await Promise.all([vectors.close(), log.close()]);

  vi.restoreAllMocks();
  expect((await verifyStore({ data })).faults).toEqual([]);
  const to = scratch();
  expect(await copy({ from: data, to })).toMatchObject({ halted: [], spaces: [{ name: "acme/b" }] });
  const fresh = (await newBook({ data: to })).book;
  await expect(fresh.space("acme/a").say("Bo", "Hi")).rejects.toMatchObject(refusal("not_found", /erased whole/));
  const feed = await all(fresh.changes({ view: "verbatim", after: 0, follow: false }));
  expect([await fresh.spaces(), feed.flatMap(({ row }) => row?.text ?? [])]).toEqual([["acme/b"], ["Qwvzyx"]]);
});

it("keeps the words out of the views and of a copy, on a log that cannot forget", async () => {
  const { forget } = EmbeddedLog.prototype;
  onTestFinished(() => void Object.assign(EmbeddedLog.prototype, { forget }));
  EmbeddedLog.prototype.forget = undefined;
  const { space, data } = await haltedBy(HALTS["an altered body"]);
  expect((await space.erase({ all: true })).logForgets).toBe(false);
  const to = scratch();
  await copy({ from: data, to });
  expect([filesHolding(join(data, "views"), "Zyxqwv"), filesHolding(to, "Zyxqwv")]).toEqual([[], []]);
});

it("leaves a space that a newer release has written to for that release", async () => {
  const newer = ([, commit]) => (commit.head = JSON.stringify({ ...JSON.parse(commit.head), rules: 99 }));
  const { space, data } = await haltedBy((data) => rewriteLog(data, newer));
  await expect(space.erase({ all: true })).rejects.toMatchObject(refusal("unavailable", /Upgrade/));
  expect(filesHolding(data, "Zyxqwv m3")).not.toEqual([]);
});
