import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { verifyBundle, verifyStore } from "@minutebook/engine";
import { EmbeddedLog } from "@minutebook/log";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { all, ids, message, newBook } from "../support/books.js";
import { scratch } from "../support/needs.js";
import { smallStore } from "./tamper.js";

const bytesOf = async (space) => Buffer.concat(await all(space.export()));

async function exported() {
  const { data, checkpoint } = await smallStore();
  const made = await newBook({ data });
  await made.book.space("other").say("Cy", "Elsewhere");
  return { ...made, checkpoint, bytes: await bytesOf(made.space) };
}

/** Line 0 is the bundle's head. The header of seq 5 is line 11, and its body line 12. */
function edited(bytes, edit) {
  const lines = bytes.toString().split("\n");
  edit(lines);
  return [Buffer.from(lines.join("\n"))];
}

describe("a bundle", () => {
  it("verifies with no store, and says whether its signer was pinned", async () => {
    const { bytes, checkpoint } = await exported();
    const file = join(scratch(), "team.bundle");
    writeFileSync(file, bytes);
    const { publicKey } = checkpoint;
    expect(bytes.includes("Elsewhere")).toBe(false);
    expect(await verifyBundle(file)).toMatchObject({ ok: true, checkpoint: { pinned: false } });
    expect(await verifyBundle(file, { checkpoint, publicKey })).toMatchObject({
      ok: true,
      checkpoint: { pinned: true },
    });
    expect((await verifyBundle(file, { publicKey: "0".repeat(64) })).ok).toBe(false);
    await expect(verifyBundle(file, { checkpoint })).rejects.toMatchObject({ code: "invalid" });
  });

  it.each([
    ["a changed body", 5, (lines) => lines.splice(12, 1, lines[12].replace("glaze", "slate"))],
    ["a changed header", 5, (lines) => lines.splice(11, 1, lines[11].replace("m5", "m0"))],
    ["a garbled header", 5, (lines) => lines.splice(11, 1, lines[11].slice(1))],
    ["a removed body", 5, (lines) => lines.splice(12, 1, "")],
    ["a dropped event", 5, (lines) => lines.splice(11, 2)],
    ["two swapped events", 5, (lines) => lines.splice(13, 0, ...lines.splice(11, 2))],
    ["a cut inside a commit", 5, (lines) => lines.splice(11)],
    ["a cut between commits", 7, (lines) => lines.splice(15)],
    ["a repeated commit", 13, (lines) => lines.splice(-1, 0, ...lines.slice(1, 8))],
    ["another digest", undefined, (lines) => lines.splice(0, 1, lines[0].replace('"digest":"', '"digest":"0'))],
  ])("with %s fails at the event, and restores nothing", async (_, seq, edit) => {
    const damaged = edited((await exported()).bytes, edit);
    const { ok, faults } = await verifyBundle(damaged);
    expect([ok, faults[0].seq, faults[0].through]).toEqual([false, seq, undefined]);
    const { book } = await newBook();
    await expect(book.restore(damaged)).rejects.toMatchObject({ code: "corrupt" });
    expect(await book.spaces()).toEqual([]);
  });

  it("is told from other input", async () => {
    for (const source of [[], [Buffer.from("null\n")], [Buffer.alloc(3_000_000, 120)], scratch(), 7])
      await expect(verifyBundle(source)).rejects.toMatchObject({ code: "invalid" });
    const asText = Buffer.from((await exported()).bytes.toString().replaceAll("\n", "\r\n"));
    await expect(verifyBundle([asText])).rejects.toThrow("CRLF");
    await expect(verifyBundle(join(scratch(), "none"))).rejects.toMatchObject({ code: "not_found" });
  });

  it("restores with the same digest, proofs and duplicates, erasure included, while a Writer runs", async () => {
    const { space, checkpoint } = await exported();
    const chat = [{ speaker: "Bo", text: "I live in Oslo. 你好\u2028\n" }];
    await space.import(chat);
    await space.erase({ speaker: "Ana" });
    const bytes = await bytesOf(space);
    expect(bytes.toString()).not.toMatch(/Crate|"Ana"/);
    const copy = await newBook({ writer: "rules", writerPauseMs: 0 });
    const head = await space.head();
    expect(await copy.book.restore([bytes])).toEqual({
      space: "team",
      head,
      restored: head,
      digest: await space.digest(),
    });
    expect((await copy.space.verify({ checkpoint, publicKey: checkpoint.publicKey })).faults).toEqual([]);
    expect(await copy.space.import(chat)).toMatchObject({ imported: 0, duplicates: 1 });
    const commitsOf = (each) => each.subarray(each.indexOf("\n")).toString();
    expect(commitsOf(await bytesOf(copy.space)).startsWith(commitsOf(bytes))).toBe(true);
  });

  it("of a large store is made and verified on the worker for tasks, and not finished after an erasure", async () => {
    const [from, to] = [await exported(), await newBook()];
    for (let n = 0; n < 16; n++) await from.space.say("Bo", `${n} ${"x".repeat(450_000)}`, { id: `long${n}` });
    const [exporting, restoring] = [from, to].map(({ book }) => vi.spyOn(book.withGrant().services.tasks, "run"));
    const tasksOf = (spy) => [...new Set(spy.mock.calls.map(([, task]) => task?.operation))];
    expect(await to.book.restore(from.space.export())).toMatchObject({ restored: 28 });
    expect(tasksOf(exporting)).toEqual(["bundleHead", "bundlePage"]);
    expect(tasksOf(restoring)).toEqual(["bytesToRestore"]);
    const begun = from.space.export();
    await begun.next();
    await from.space.erase({ ids: ["m1"] });
    await expect(all(begun)).rejects.toThrow(/Event 1 has lost its body/);
  });

  it("goes on after an interrupted restore, and refuses a space with another history", async () => {
    const { space } = await exported();
    await space.erase({ ids: ["m1"] });
    const bytes = await bytesOf(space);
    const { book } = await newBook();
    const { append } = EmbeddedLog.prototype;
    let appends = 0;
    const spy = vi.spyOn(EmbeddedLog.prototype, "append").mockImplementation(function (...args) {
      return ++appends > 2 ? Promise.reject(new Error("broker down")) : append.apply(this, args);
    });
    onTestFinished(() => spy.mockRestore());
    await expect(book.restore([bytes])).rejects.toThrow("broker down");
    await Promise.allSettled(spy.mock.results.map(({ value }) => value));
    spy.mockRestore();
    expect(await book.spaces()).toEqual(["team"]);
    expect(await book.restore([bytes])).toMatchObject({ restored: 7, digest: await space.digest() });
    expect(await book.restore([bytes])).toMatchObject({ restored: 0 });
    const other = await newBook();
    await other.space.say("Cy", "Mine");
    await expect(other.book.restore([bytes])).rejects.toMatchObject({ code: "conflict" });
    expect(await other.space.head()).toBe(1);
  });
});

describe("a backup", () => {
  it("of a store that is being written to opens as a whole prefix of it", async () => {
    const { book, space, checkpoint } = await exported();
    const text = "long ".repeat(40_000);
    for (let n = 0; n < 12; n++)
      await book
        .space("bulk")
        .say("Bo", `${n}`, { metadata: {}, attachments: Array(12).fill({ uri: text.slice(0, 16_000) }) });
    let isDone = false;
    const writing = (async () => {
      for (let n = 0; !isDone; n++) await space.append([message(`a${n}`, "Bo", "One"), message(`b${n}`, "Bo", "Two")]);
    })();
    const { folder } = await book.backup(join(scratch(), "new", "copy"));
    isDone = true;
    await writing;
    const copy = await newBook({ data: folder });
    const head = await copy.space.head();
    expect([head % 2, await copy.space.digest()]).toEqual([0, await space.digest({ asOf: head })]);
    expect(ids(await copy.book.space("bulk").messages())).toHaveLength(12);
    expect((await verifyStore({ data: folder, checkpoint })).faults).toEqual([]);
  });

  it("overwrites nothing, and stays out of the store", async () => {
    const { book, data } = await exported();
    const folder = scratch();
    writeFileSync(join(folder, "mine"), "");
    await expect(book.backup(folder)).rejects.toMatchObject({ code: "conflict" });
    await expect(book.backup(join(data, "copy"))).rejects.toMatchObject({ code: "invalid" });
    expect(readdirSync(folder)).toEqual(["mine"]);
  });
});
